--- Which recipe serves which config. A built-in recipe is a module in recipes/; a preset's takes no
--- config.
local errors = require "tensa.internal.errors"

---@class tensa.internal.Family
---@field name string as the option `family` spells it
---@field recipe tensa.preprocess.Recipe
---@field models string the values of `model_type` that imply it

local RECIPES = "tensa.internal.preprocess.recipes."

---@param name string
---@param models string
---@return tensa.internal.Family
local function family(name, models)
  local function recipe(...) return require(RECIPES .. name)(...) end
  return { name = name, recipe = recipe, models = models }
end

local families = {}

local known = {
  family("vit", "vit vit_mae vit_msn clipseg dinat ijepa swiftformer swin swinv2 trocr"),
  family("convnext", "convnext convnextv2 cvt regnet resnet"),
  family("clip", "clip aimv2 altclip git groupvit metaclip_2 mlcd xclip"),
  family("siglip", "siglip paligemma"),
  family("bit", "bit dinov2 focalnet hiera"),
  family("detr", "detr table-transformer"),
  family("ast", "audio-spectrogram-transformer"),
  family("clap", "clap"),
  family("clvp", "clvp"),
  family("dac", "dac higgs_audio_v2_tokenizer xcodec"),
  family("dia", "dia"),
  family("encodec", "csm encodec mimi moshi musicgen"),
  family("parakeet", "canary parakeet_ctc parakeet_encoder parakeet_rnnt parakeet_tdt"),
  family("seamlessm4t", "seamless_m4t seamless_m4t_v2"),
  family("speech2text", "speech_to_text"),
  family("speecht5", "speecht5"),
  family("whisper", "whisper"),
  family("wav2vec2", "wav2vec2 wav2vec2-conformer data2vec-audio hubert sew sew-d unispeech "
    .. "unispeech-sat wavlm"),
}

local PRESETS = { "imagenet", "yolo", "caffe" }

---@param what string
---@param value any
---@param matches fun(row: tensa.internal.Family): boolean
---@return tensa.internal.Family
local function find(what, value, matches)
  local names = {}
  for position, row in ipairs(known) do
    if type(value) == "string" and matches(row) then
      return row
    end
    names[position] = row.name
  end
  local message = "the %s %s is not supported; the families are %s, and preprocess.register adds "
    .. "your own"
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

--- So that "Qwen2VLImageProcessorFast" and "qwen2_vl" are the same.
---@param name string
---@return string
local function plain(name)
  name = name:gsub("Fast$", ""):gsub("Pil$", "")
  name = name:gsub("ImageProcessor$", ""):gsub("FeatureExtractor$", "")
  return (name:lower():gsub("[_-]", ""))
end

--- The latest of a name wins, so a built-in family can be replaced.
---@param name string
---@param recipe tensa.preprocess.Recipe
function families.register(name, recipe)
  for _, row in ipairs(known) do
    if plain(row.name) == plain(name) then
      row.recipe = recipe
      return
    end
  end
  known[#known + 1] = { name = name, recipe = recipe, models = name }
end

--- By its name, or by a model type such as "dinov2".
---@param name any
---@return tensa.internal.Family
function families.named(name)
  return find("family", name, function(row)
    return plain(row.name) == plain(name) or serves(row, name:lower())
  end)
end

---@param class any
---@return tensa.internal.Family
local function of_class(class)
  return find("class", class, function(row) return plain(row.name) == plain(class) end)
end

--- Looks where transformers does, in the same order.
---@param config tensa.preprocess.Config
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
    errors.fail "neither it nor a config.json beside it names a class or a model_type"
  end
  return find("model_type", model.model_type, function(row)
    return serves(row, model.model_type)
  end)
end

---@param name any
---@return fun(options: tensa.preprocess.RecipeOptions): tensa.preprocess.Pipeline
function families.preset(name)
  for _, preset in ipairs(PRESETS) do
    if preset == name then
      return require(RECIPES .. name)
    end
  end
  local message = "unknown preset %s; the presets are %s"
  error(message:format(errors.show(name), table.concat(PRESETS, ", ")), 0)
end

return families
