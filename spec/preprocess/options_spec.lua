local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local scratch = require "spec.files.scratch"
local session = require "spec.repl.session"
local tensa = require "tensa"

local fails = scratch.fails

describe("a processor's options", function()
  local at = scratch.each(before_each, after_each)

  local function from(text, options)
    return preprocess.from_config(at:write("preprocessor_config.json", text), options)
  end

  it("choose between a photo's stored and upright orientation", function()
    at:python [[
from PIL import Image
turned = Image.Exif()
turned[0x0112] = 6
Image.new("RGB", (3, 2)).save("turned.jpg", exif=turned)]]
    local config = '{"image_processor_type": "ViTImageProcessor", "do_resize": false}'
    assert.same({ 1, 3, 3, 2 }, from(config)(at "turned.jpg").pixel_values.shape)
    assert.same({ 1, 3, 2, 3 }, from(config, { exif = false })(at "turned.jpg").pixel_values.shape)
    fails("max_pixels", from(config, { max_pixels = 5 }), at "turned.jpg")
    fails("long is only for audio", from, config, { long = "chunk" })
  end)

  it("cannot force a family onto settings that it would ignore", function()
    fails("patch_size = 14 is not supported", from,
      '{"image_processor_type": "OtherImageProcessor", "patch_size": 14}', { family = "convnext" })
    fails("input_size", from, '{"input_size": [3, 160, 160]}', { family = "convnext" })
    fails("frame_length", from, '{"frame_length": 25}', { family = "wav2vec2" })
  end)

  it("reach a registered recipe, which must read every step", function()
    preprocess.register("My_Rows", function(config, options)
      config:fixed { do_flip = true }
      local step = config:count "step"
      return {
        sample = function(img)
          return { rows = img:reverse(1):slice({ 1, -1, step }, 1, 1), exif = options.exif }
        end,
        collate = { rows = "concat" },
      }
    end)
    local config = '{"image_processor_type": "MyRowsImageProcessorFast", "step": 2%s}'
    local img = tensa.range(1, 5):cast "uint8":reshape(5, 1, 1)
    local outputs = from(config:format "") { img, img:slice { 1, 2 } }
    assert.same({ { 5, 3, 1, 2 }, { true, true } },
      { outputs.rows:to_table(), outputs.exif:to_table() })
    fails("do_flip must be true", from, config:format ', "do_flip": false')
    fails("do_blur = true is not supported", from, config:format ', "do_blur": true')
    preprocess.register("my_rows", function() return { collate = {} } end)
    fails("the recipe: sample must be a function", from, config:format "")
  end)

  it("let a recipe resize files and tensors before its sample", function()
    local image, pipeline = require "tensa.image", { sample = function(img) return { x = img } end }
    local config = '{"image_processor_type": "SmallImageProcessor"}'
    local path = at:write("photo.jpg", image.encode(fixtures.noise(40, 90), "jpeg"))
    preprocess.register("small", function() return pipeline end)
    pipeline.resize = { shortest_edge = 12, crop = { 8, 8 } }
    local expected = image.resize(image.load(path), pipeline.resize):to_table()
    assert.same({ expected, expected }, from(config) { path, image.load(path) }.x:to_table())
    pipeline.media = "video"
    fails('media must be "image" if there is a resize', from, config)
    pipeline.resize = 12
    fails("resize must be a table", from, config)
  end)
end)

describe("the README's first example", function()
  local at = scratch.each(before_each, after_each)

  it("equals the preset when it is pasted into the REPL", function()
    at:shell "mkdir -p photos/a photos/b"
    require "tensa.image".save(at "photos/a/1.png", fixtures.noise(301, 263))
    require "tensa.image".save(at "photos/b/2.jpg", fixtures.noise(100, 157))
    local example = require "pl.file".read "README.md":match "```lua\n(.-)```"
    local output, errors = session.pipe(at, example .. [[
      expected = preprocess.preset "imagenet" { "photos/a/1.png", "photos/b/2.jpg" }.pixel_values
      for batch in loader:epoch() do print(batch.pixels:to_bytes() == expected:to_bytes()) end
    ]])
    assert.equal("", errors)
    assert.matches("{2, 3, 224, 224}.*\ntrue\n$", output)
  end)
end)
