--- Which recipe serves which config. Those for images are rows in image/classes/, and the other
--- built-in ones are modules in recipes/. A preset's takes no config.
local config_files = require "tensa.internal.preprocess.config_files"
local errors = require "tensa.internal.errors"

---@class tensa.internal.Family
---@field name string as the option `family` spells it
---@field recipe tensa.preprocess.Recipe
---@field models string the values of `model_type` that imply it
---@field class? string of a built-in image processor, without "ImageProcessor"
---@field note? string
---@field is_video? boolean
---@field key? string its name without case or underscores

local RECIPES = "tensa.internal.preprocess.recipes."

---@param name string
---@param models string
---@return tensa.internal.Family
local function family(name, models)
  local function recipe(...) return require(RECIPES .. name)(...) end
  return { name = name, recipe = recipe, models = models }
end

---@param model string
---@return tensa.internal.Family
local function video_family(model)
  local function recipe(...) return require "tensa.internal.preprocess.video"[model](...) end
  return { name = model .. "video", recipe = recipe, models = "", is_video = true }
end

local families = {}

local known = {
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
  video_family "qwen2vl",
  video_family "videomae",
}

local PRESETS = { "imagenet", "yolo", "caffe" }

local has_images = false

--- The image classes are loaded on first use, since a preset needs none of them.
---@return tensa.internal.Family[]
function families.all()
  if not has_images then
    local images = require "tensa.internal.preprocess.image.classes"
    table.move(images, 1, #images, #known + 1, known)
    has_images = true
  end
  return known
end

---@param value any
---@param matches fun(row: tensa.internal.Family): boolean
---@return tensa.internal.Family|nil
local function find(value, matches)
  for _, row in ipairs(type(value) == "string" and families.all() or {}) do
    if matches(row) then
      return row
    end
  end
  return nil
end

---@param what string
---@param value any
---@return tensa.internal.Family
local function unsupported(what, value)
  local message = "the %s %s is not supported; preprocess.register adds a family of your own"
  error(message:format(what, errors.show(value)), 0)
end

---@param model_type any
---@return tensa.internal.Family|nil
local function serving(model_type)
  return find(model_type, function(row)
    return (" " .. row.models .. " "):find(" " .. model_type:lower() .. " ", 1, true) ~= nil
  end)
end

--- So that "Qwen2VLImageProcessorFast" and "qwen2_vl" are the same.
---@param name string
---@return string
local function plain(name)
  name = name:gsub("Fast$", ""):gsub("Pil$", "")
  name = name:gsub("ImageProcessor$", ""):gsub("FeatureExtractor$", ""):gsub("Processor$", "")
  return (name:lower():gsub("[_-]", ""))
end

---@param name any
---@param is_audio? boolean some models have an image class and an audio class under one name
---@return tensa.internal.Family|nil
local function called(name, is_audio)
  local wanted = type(name) == "string" and plain(name)
  return find(name, function(row)
    row.key = row.key or plain(row.name)
    return row.key == wanted and not (is_audio and row.class)
  end)
end

--- The latest of a name wins, so a built-in family can be replaced.
---@param name string
---@param recipe tensa.preprocess.Recipe
function families.register(name, recipe)
  local row = called(name)
  if row then
    row.recipe, row.class = recipe, nil
  else
    known[#known + 1] = { name = name, recipe = recipe, models = name:lower() }
  end
end

--- By its name, or by a model type such as "dinov2".
---@param name any
---@return tensa.internal.Family
function families.named(name)
  return called(name) or serving(name) or unsupported("family", name)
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
    or config:get "video_processor_type"
  class = class or config_files.is_timm(config.values) and "TimmWrapperImageProcessor"
  local model = class and {} or config:of_model()
  class = class or model.image_processor_type
  if class then
    local is_audio = config.values.sampling_rate and not config:get "image_processor_type"
    return called(class, is_audio) or unsupported("class", class)
  elseif not model.model_type then
    errors.fail "neither it nor a config.json beside it names a class or a model_type"
  end
  return serving(model.model_type) or unsupported("model_type", model.model_type)
end

--- Of an image family whose models take video too.
---@param name string
---@return tensa.internal.Family|nil
function families.for_video(name)
  return find(name, function(row) return row.name == name .. "video" end)
end

---@param name any
---@return fun(options: tensa.preprocess.RecipeOptions): tensa.preprocess.Pipeline
function families.preset(name)
  for _, preset in ipairs(PRESETS) do
    if preset == name then
      return (require(RECIPES .. name))
    end
  end
  local message = "unknown preset %s; the presets are %s"
  error(message:format(errors.show(name), table.concat(PRESETS, ", ")), 0)
end

return families
