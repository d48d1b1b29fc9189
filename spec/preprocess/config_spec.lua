local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local build = require "tensa.internal.preprocess.build"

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
    folder:write("config.json", '{"model_type": "beit"}')
    fixtures.raises({ 'model_type "beit" is not supported' }, family_of, path)
  end)

  it("lets the caller name the family", function()
    local path = write '{"image_processor_type": "DeiTImageProcessor"}'
    fixtures.raises({ 'class "DeiTImageProcessor" is not supported', "vit, " }, family_of, path)
    assert.equal("vit", family_of(path, { family = "ViT" }))
    assert.equal("bit", family_of(path, { family = "dinov2" }))
    fixtures.raises({ 'family "sam" is not supported' }, family_of, path, { family = "sam" })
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
