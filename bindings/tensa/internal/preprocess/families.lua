--- Which recipe serves which config. A recipe is a module that returns a function from a
--- `tensa.internal.Config` to a `tensa.internal.Pipeline`; a preset's takes no config.
local errors = require "tensa.internal.errors"

---@class tensa.internal.Family
---@field name string as the option `family` spells it
---@field recipe string
---@field class string its name in transformers, without ImageProcessor or FeatureExtractor
---@field models string the values of `model_type` that imply it

local RECIPES = "tensa.internal.preprocess.recipes."

---@param class string
---@param models string
---@return tensa.internal.Family
local function family(class, models)
  local name = class:lower()
  return { name = name, recipe = RECIPES .. name, class = class, models = models }
end

local families = {}

families.known = {
  family("ViT", "vit vit_mae vit_msn clipseg dinat ijepa swiftformer swin swinv2 trocr"),
  family("ConvNext", "convnext convnextv2 cvt regnet resnet"),
  family("CLIP", "clip aimv2 altclip git groupvit metaclip_2 mlcd xclip"),
  family("Siglip", "siglip paligemma"),
  family("Bit", "bit dinov2 focalnet hiera"),
  family("Detr", "detr table-transformer"),
  family("Whisper", "whisper"),
  family("Wav2Vec2", "wav2vec2 wav2vec2-conformer data2vec-audio hubert sew sew-d unispeech "
    .. "unispeech-sat wavlm"),
}

local PRESETS = { "imagenet", "yolo", "caffe" }

---@param what string
---@param value any
---@param matches fun(row: tensa.internal.Family): boolean
---@return tensa.internal.Family
local function find(what, value, matches)
  local names = {}
  for position, row in ipairs(families.known) do
    if type(value) == "string" and matches(row) then
      return row
    end
    names[position] = row.name
  end
  local message = "the %s %s is not supported; the families are %s"
  error(message:format(what, errors.show(value), table.concat(names, ", ")), 0)
end

---@param row tensa.internal.Family
---@param model_type string
---@return boolean
local function serves(row, model_type)
  for model in row.models:gmatch "%S+" do
    if model == model_type then
      return true
    end
  end
  return false
end

--- By its name, or by a model type such as "dinov2".
---@param name any
---@return tensa.internal.Family
function families.named(name)
  return find("family", name, function(row)
    return row.name == name:lower() or serves(row, name:lower())
  end)
end

---@param class any
---@return tensa.internal.Family
local function of_class(class)
  return find("class", class, function(row)
    local plain = class:gsub("Fast$", ""):gsub("Pil$", "")
    return plain == row.class .. "ImageProcessor" or plain == row.class .. "FeatureExtractor"
  end)
end

--- Looks where transformers does, in the same order.
---@param config tensa.internal.Config
---@return tensa.internal.Family
function families.of_config(config)
  local custom = config:get "auto_map"
  if type(custom) == "table" and (custom.AutoImageProcessor or custom.AutoFeatureExtractor) then
    errors.fail "auto_map names the model's own Python code, which is not supported"
  end
  local class = config:get "image_processor_type" or config:get "feature_extractor_type"
  local model = class and {} or config:of_model()
  class = class or model.image_processor_type
  if class then
    return of_class(class)
  elseif not model.model_type then
    errors.fail "neither it nor a config.json beside it names a family; give the option family"
  end
  return find("model_type", model.model_type, function(row)
    return serves(row, model.model_type)
  end)
end

---@param name any
---@return string recipe
function families.preset(name)
  for _, preset in ipairs(PRESETS) do
    if preset == name then
      return RECIPES .. name
    end
  end
  local message = "unknown preset %s; the presets are %s"
  error(message:format(errors.show(name), table.concat(PRESETS, ", ")), 0)
end

return families
