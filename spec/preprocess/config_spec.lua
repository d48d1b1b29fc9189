local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local build = require "tensa.internal.preprocess.build"
local signal = require "spec.media.signal"
local tensa = require "tensa"

describe("preprocess.from_config", function()
  local folder
  before_each(function() folder = fixtures.make() end)
  after_each(function() folder:remove() end)

  local function write(text) return folder:write("preprocessor_config.json", text) end

  local function family_of(path, options)
    return tostring(preprocess.from_config(path, options)):match "^processor (%w+) on cpu$"
  end

  it("takes the family from the class, new spelling first", function()
    assert.equal("clip", family_of(write '{"feature_extractor_type": "CLIPFeatureExtractor"}'))
    assert.equal("detr", family_of(write '{"image_processor_type": "DetrImageProcessorFast"}'))
    assert.equal("bit", family_of(write [[{"image_processor_type": "BitImageProcessor",
      "feature_extractor_type": "ViTFeatureExtractor"}]]))
  end)

  it("falls back on the model's type", function()
    local path = write '{"image_processor_type": null}'
    fixtures.raises({ path, "names a class or a model_type" }, family_of, path)
    folder:write("config.json", '{"model_type": "resnet"}')
    assert.equal("convnext", family_of(path))
    assert.equal("convnext", family_of(folder.folder .. "/"))
    folder:write("config.json", '{"model_type": "vitpose"}')
    fixtures.raises({ 'model_type "vitpose" is not supported' }, family_of, path)
  end)

  it("lets the caller name the family", function()
    local path = write '{"image_processor_type": "NewImageProcessor"}'
    fixtures.raises({ 'class "NewImageProcessor" is not supported', "preprocess.register" },
      family_of, path)
    assert.equal("vit", family_of(path, { family = "ViT" }))
    assert.equal("bit", family_of(path, { family = "dinov2" }))
    fixtures.raises({ 'family "new" is not supported' }, family_of, path, { family = "new" })
  end)

  it("refuses a model's own Python code", function()
    local path = write [[{"image_processor_type": "CLIPImageProcessor",
      "auto_map": {"AutoImageProcessor": "mine.CLIPImageProcessor"}}]]
    fixtures.raises({ "auto_map" }, family_of, path)
  end)

  it("prefers the settings inside a folder's processor_config.json", function()
    local plain = write '{"image_processor_type": "ViTImageProcessor"}'
    folder:write("processor_config.json", '{"processor_class": "CLIPProcessor"}')
    assert.equal("vit", family_of(folder.folder))
    local nested = folder:write("processor_config.json",
      '{"image_processor": {"image_processor_type": "CLIPImageProcessor"}}')
    assert.equal("clip", family_of(folder.folder))
    assert.equal("clip", family_of(nested))
    assert.equal("vit", family_of(plain))
  end)

  it("reads a file as Notepad saves it, and ignores what has no effect", function()
    assert.equal("vit", family_of(write('\u{FEFF}{\r\n"image_processor_type": "ViTImageProcessor",'
      .. '"processor_class": "X", "do_reduce_labels": false, "size_divisor": null}\r\n')))
  end)

  it("reads a timm model's config.json, new or old", function()
    local settings = '"input_size": [3, 8, 8], "crop_pct": 0.5, "mean": [0, 0, 0], "std": [1, 1, 1]'
    local img = fixtures.noise(16, 19) -- 11 spare columns: 5.5 rounds to 6
    for _, form in ipairs { '{"pretrained_cfg": {%s}}', '{"architecture": "resnet18", %s}' } do
      local path = folder:write("config.json", form:format(settings))
      for _, given in ipairs { path, folder.folder } do
        fixtures.assert_same(img[{ { 5, 12 }, { 7, 14 } }]:permute(3, 1, 2) / 255,
          preprocess.from_config(given)(img).pixel_values[1])
      end
    end
  end)

  it("takes images or audio where the config is for both", function()
    local images = '"image_processor_type": "Qwen2VLImageProcessor", "do_resize": true'
    local audio = '"feature_extractor_type": "WhisperFeatureExtractor", "sampling_rate": 16000'
    local samples, img = tensa.zeros { 800 }, fixtures.noise(56, 84)
    local clip = folder:write("clip.wav", signal.wav(signal.window(800, 0.5), 16000))
    for _, form in ipairs { "{%s, %s}", '{"image_processor": {%s}, "feature_extractor": {%s}}' } do
      local path = write(form:format(images, audio))
      local both = preprocess.from_config(path, { backend = "torchvision", long = "truncate" })
      assert.same({ { 1, 4, 6 }, { 1, 4, 6 } }, both { img, img }.image_grid_thw:to_table())
      assert.same({ 1, 80, 3000 }, both(samples, 16000).input_features.shape)
      assert.same({ 1, 80, 3000 }, both { clip }.input_features.shape)
      assert.equal("whisper", family_of(path, { family = "whisper" }))
    end
    local unknown = audio:gsub("Whisper", "X")
    local both = preprocess.from_config(write(("{%s, %s}"):format(images, unknown)))
    assert.same({ 24, 1176 }, both(img).pixel_values.shape)
    fixtures.raises({ 'class "XFeatureExtractor" is not supported' }, both, samples, 16000)
  end)

  it("does not take an audio class for the image class of the same name", function()
    local path = write [[{"feature_extractor_type": "Phi4MultimodalFeatureExtractor",
      "sampling_rate": 16000}]]
    fixtures.raises({ "is not supported" }, family_of, path)
  end)

  it("has only the backends that transformers has, and tells their jobs apart", function()
    local path = write '{"image_processor_type": "Sam2ImageProcessorFast"}'
    fixtures.raises({ "only the backend torchvision for Sam2" },
      family_of, path, { backend = "pil" })
    fixtures.raises({ "backend must be" }, family_of, path, { backend = "fast" })
    write '{"image_processor_type": "ViTImageProcessor", "size": 9, "resample": 3}'
    local seen, img = {}, fixtures.noise(90, 20)
    for _, backend in ipairs { "pil", "pil13", "torchvision" } do
      local vit = preprocess.from_config(path, { backend = backend })
      for _, text in ipairs { build.describe(vit), vit(img).pixel_values:to_bytes() } do
        assert.is_nil(seen[text])
        seen[text] = true
      end
    end
  end)

  it("names a file that it cannot use", function()
    local empty = folder.folder
    fixtures.raises({ empty .. " has no preprocessor_config.json" }, family_of, empty)
    fixtures.raises({ "absent.json: no such file" }, family_of, folder:path "absent.json")
    fixtures.raises({ "preprocessor_config.json: invalid JSON at line 2" }, family_of, write "{\n,")
    fixtures.raises({ "must be a JSON object" }, family_of, write "[1]")
    fixtures.raises({ "the path must be a string" }, family_of, 3)
  end)

  it("describes the settings, however they are spelled", function()
    local function describe(text)
      return build.describe(preprocess.from_config(write(text), { family = "vit" }))
    end
    assert.equal('vit {normalize={mean={1=0.5, 2=0.5, 3=0.5}, std={1=0.5, 2=0.5, 3=0.5}}, '
      .. 'rescale=0.0039215686274509803, '
      .. 'resize={filter="bilinear", fit="stretch", height=224, width=224}}', describe "{}")
    assert.equal(describe "{}", describe '{"size": 224.0, "image_mean": [0.5, 0.5, 0.5]}')
    assert.not_equal(describe "{}", describe '{"image_mean": 0.5000001}')
  end)
end)
