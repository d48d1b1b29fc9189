local fixtures = require "spec.preprocess.fixtures"
local image = require "tensa.image"
local preprocess = require "tensa.preprocess"
local tensa = require "tensa"

local noise, resized, normalized = fixtures.noise, fixtures.resized, fixtures.normalized
local assert_same = fixtures.assert_same

local HALF = { 0.5, 0.5, 0.5 }
local IMAGENET_MEAN, IMAGENET_STD = { 0.485, 0.456, 0.406 }, { 0.229, 0.224, 0.225 }
local CLIP_MEAN = { 0.48145466, 0.4578275, 0.40821073 }
local CLIP_STD = { 0.26862954, 0.26130258, 0.27577711 }

describe("the recipe", function()
  local folder
  local img = noise(20, 31)
  setup(function() folder = fixtures.make() end)
  teardown(function() folder:remove() end)

  local function processor(family, settings)
    local path = folder:write("settings.json", "{" .. (settings or "") .. "}")
    return preprocess.from_config(path, { family = family })
  end

  local function pixels(family, settings, input)
    return processor(family, settings)(input or img).pixel_values
  end

  local function shape_of(family, settings, height, width)
    local blank = tensa.zeros({ 1, 1, 3 }, "uint8"):broadcast_to(height, width, 3)
    return { table.unpack(pixels(family, settings, blank).shape, 3) }
  end

  it("for ViT stretches to a square", function()
    local expected = normalized(resized(img, 9, 9, "bilinear"), HALF, HALF)
    assert_same(expected, pixels("vit", '"size": 9'))
    assert.same({ 224, 224 }, shape_of("vit", "", 20, 31))
  end)

  it("for SigLIP reads an integer as the shortest edge", function()
    local expected = normalized(resized(img, 9, 13, "bicubic"), HALF, HALF)
    assert_same(expected, pixels("siglip", '"size": 9'))
    assert.same({ 224, 224 }, shape_of("siglip", "", 20, 31))
  end)

  for _, family in ipairs { "clip", "bit" } do
    it("for " .. family .. " crops the middle, rounding down", function()
      local cropped = resized(img, 10, 15, "bicubic")[{ { 2, 9 }, { 4, 11 } }]
      local got = pixels(family, '"size": 10, "crop_size": 8')
      assert_same(normalized(cropped, CLIP_MEAN, CLIP_STD), got)
      assert.same({ 224, 224 }, shape_of(family, "", 20, 31))
      assert.same({ 224, 347 }, shape_of(family, '"do_center_crop": null', 20, 31))
    end)
  end

  it("for CLIP gives a JPEG's file what it gives its pixels", function()
    for _, size in ipairs { { 90, 201 }, { 201, 90 } } do
      local path = folder:write("photo.jpg", image.encode(noise(size[1], size[2]), "jpeg"))
      local got = pixels("clip", '"size": 30, "crop_size": 20', path)
      assert_same(pixels("clip", '"size": 30, "crop_size": 20', image.load(path)), got)
    end
  end)

  it("for CLIP pads a large crop before it normalises", function()
    local kept = resized(img, 10, 15, "bicubic")[{ {}, { 2, 14 } }]
    local expected = normalized(kept:pad { { 2, 1 }, { 0, 0 }, { 0, 0 } }, CLIP_MEAN, CLIP_STD)
    assert_same(expected, pixels("clip", '"size": 10, "crop_size": 13'))
  end)

  it("for CLIP follows use_square_size", function()
    local settings = '"size": 10, "use_square_size": true, "do_center_crop": false'
    assert.same({ 224, 224 }, shape_of("clip", settings, 20, 31))
  end)

  it("for ConvNext crops by crop_pct below 384, and stretches from there", function()
    local cropped = resized(img, 11, 17, "bicubic")[{ { 1, 10 }, { 4, 13 } }]
    assert_same(normalized(cropped, HALF, HALF), pixels("convnext", '"size": 10'))
    local stretched = image.resize(img, { height = 384, width = 384, filter = "bicubic" })
    assert_same(normalized(stretched, HALF, HALF), pixels("convnext", '"crop_pct": 0.5'))
  end)

  it("for DETR sizes an image as transformers does", function()
    assert.same({ 800, 1066 }, shape_of("detr", "", 480, 640))
    assert.same({ 1333, 750 }, shape_of("detr", '"size": 800', 1920, 1080))
    assert.same({ 512, 1332 }, shape_of("detr", '"size": null', 1499, 3900))
    assert.same({ 1338, 116 }, shape_of("detr", "", 1338, 116))
    fixtures.raises({ "would become 0 x 1333" }, shape_of, "detr", "", 1, 4000)
  end)

  it("for DETR pads with zeros after it normalises, and masks the padding", function()
    local tall = noise(30, 20)
    local outputs = processor("detr", '"size": 10, "max_size": 16') { img, tall }
    local expected, mask = tensa.zeros { 2, 3, 15, 15 }, tensa.zeros({ 2, 15, 15 }, "int64")
    local parts = { resized(img, 10, 15, "bilinear"), resized(tall, 15, 10, "bilinear") }
    for row, part in ipairs(parts) do
      local rows, columns = { 1, part.shape[1] }, { 1, part.shape[2] }
      expected[{ row, {}, rows, columns }] = normalized(part, IMAGENET_MEAN, IMAGENET_STD)
      mask[{ row, rows, columns }] = 1
    end
    assert_same(expected, outputs.pixel_values)
    assert_same(mask, outputs.pixel_mask)
  end)

  it("for DETR follows pad_size, and the old name of do_pad", function()
    local padded = processor("detr", '"size": 10, "pad_size": {"height": 12, "width": 16}')
    local mask = padded(img).pixel_mask
    assert.same({ { 1, 12, 16 }, 150 }, { mask.shape, mask:sum() })
    fixtures.raises({ "at 15 x 10, it is too large to pad to 12 x 16" }, padded, noise(30, 20))
    local unpadded = processor("detr", '"size": 10, "pad_and_return_pixel_mask": false')
    assert.is_nil(unpadded(img).pixel_mask)
  end)

  it("of any family follows the shared settings", function()
    local settings = '"size": [5, 7], "resample": 1, "rescale_factor": 0.1, "image_std": [1, 2, 3]'
    local expected = normalized(resized(img, 5, 7, "lanczos"), HALF, { 1, 2, 3 }, 0.1)
    assert_same(expected, pixels("vit", settings))
    local unscaled = pixels("vit", '"do_resize": false, "do_rescale": null')
    assert_same(normalized(img, HALF, HALF, 1), unscaled)
    local untouched = pixels("vit", '"do_resize": null, "do_rescale": null, "do_normalize": null')
    assert_same(img:permute(3, 1, 2):expand_dims(1), untouched)
    assert.same({ 6, 10 }, shape_of("vit", '"size": {"max_height": 9, "max_width": 10}', 20, 31))
    assert.same({ 9, 13 }, shape_of("vit", '"size": 9, "default_to_square": false', 20, 31))
  end)

  for _, case in ipairs {
    { "vit", '"resample": null', "resample must be from 0 to 5, got null" },
    { "vit", '"size": {"longest_edge": 9}', "size must be", "{longest_edge = 9}" },
    { "vit", '"size": 0', "size must be made of positive integers, got 0" },
    { "vit", '"do_center_crop": true', "crop_size must be" },
    { "vit", '"do_resize": "no"', 'do_resize must be true or false, got "no"' },
    { "vit", '"image_mean": [0.5]', "image_mean must be", "{0.5}" },
    { "vit", '"image_std": 0', "image_std must be other than zero" },
    { "vit", '"do_flip_channel_order": true', "do_flip_channel_order = true is not supported" },
    { "vit", '"size_divisor": 32', "size_divisor = 32 is not supported" },
    { "vit", '"data_format": "channels_last"', "data_format" },
    { "convnext", '"size": {"height": 9, "width": 9}', "size must be a shortest edge" },
    { "convnext", '"size": 9, "crop_pct": null', "crop_pct must be" },
    { "convnext", '"size": 9, "do_center_crop": true, "crop_size": 5', "a second crop" },
    { "detr", '"size": {"shortest_edge": 9}', "longest_edge" },
  } do
    it("refuses " .. case[2], function()
      local fragments = { "preprocess.from_config: ", "settings.json: ", table.unpack(case, 3) }
      fixtures.raises(fragments, processor, case[1], case[2])
    end)
  end
end)

describe("the preset", function()
  it("imagenet rounds its crop to even", function()
    local img = noise(256, 259) -- 35 spare columns: 17.5 rounds to 18
    local expected = normalized(img[{ { 17, 240 }, { 19, 242 } }], IMAGENET_MEAN, IMAGENET_STD)
    assert_same(expected, preprocess.preset "imagenet"(img).pixel_values)
  end)

  it("yolo is a letterbox over 255", function()
    local img = noise(30, 47)
    local expected = image.letterbox(img, 640, 640):permute(3, 1, 2):expand_dims(1) / 255
    assert_same(expected, preprocess.preset "yolo"(img).pixel_values)
  end)

  it("caffe is BGR less the mean, with channels last", function()
    local img = noise(30, 47)
    local expected = resized(img, 224, 224, "nearest"):reverse(3) - { 103.939, 116.779, 123.68 }
    assert_same(expected:expand_dims(1), preprocess.preset "caffe"(img).pixel_values)
  end)

  it("must be one of those", function()
    fixtures.raises({ 'preset: unknown preset "vgg"', "imagenet, yolo" }, preprocess.preset, "vgg")
    fixtures.raises({ 'unknown option "family"' }, preprocess.preset, "yolo", { family = "vit" })
    fixtures.raises({ 'unknown device "gpu"' }, preprocess.preset, "yolo", { device = "gpu" })
  end)
end)
