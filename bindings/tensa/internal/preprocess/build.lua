--- Makes a processor: checks the options, runs the recipe, and checks what that returns.
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local configs = require "tensa.internal.preprocess.config"
local errors = require "tensa.internal.errors"
local families = require "tensa.internal.preprocess.families"
local locale = require "tensa.internal.locale"
local media = require "tensa.internal.preprocess.media"
local processor = require "tensa.internal.preprocess.processor"
local types = require "tensa.internal.types"

local build = {}

local PRESET_OPTIONS = { "device", "exif", "max_pixels" }
local CONFIG_OPTIONS = {
  "family", "backend", "device", "exif", "max_pixels", "long", "independent", "frames", "fps",
}
local DEFAULTS = { device = "cpu", exif = true, long = "keep", independent = false }
local LONG = { keep = true, chunk = true, truncate = true }
local BACKENDS = { pil = true, pil13 = true, torchvision = true }
local PIPELINE_FIELDS = {
  "sample", "collate", "finish", "media", "mode", "resize", "rate", "settings",
}

---@param given any
---@param names string[]
---@return tensa.preprocess.RecipeOptions
local function read_options(given, names)
  local options = checks.options(given, names, DEFAULTS)
  options.device = types.device_id(options.device)
  for _, flag in ipairs { "exif", "independent" } do
    checks.expect(type(options[flag]) == "boolean", flag, "true or false", options[flag])
  end
  checks.expect(LONG[options.long], "long", '"keep", "chunk" or "truncate"', options.long)
  checks.expect(options.backend == nil or BACKENDS[options.backend], "backend",
    '"pil", "pil13" or "torchvision"', options.backend)
  if options.max_pixels ~= nil then
    checks.positive_integer(options.max_pixels, "max_pixels")
  end
  if options.frames ~= nil then
    checks.positive_integer(options.frames, "frames")
    checks.expect(options.fps == nil, "fps", "left out if frames is given", options.fps)
  elseif options.fps ~= nil then
    checks.expect(type(options.fps) == "number" and options.fps > 0, "fps", "positive", options.fps)
  end
  return options
end

---@param result any
---@return tensa.preprocess.Pipeline
local function read_pipeline(result)
  result = type(result) == "function" and { sample = result } or result
  checks.expect(type(result) == "table", "its result", "a function or a table", result)
  local pipeline = checks.options(result, PIPELINE_FIELDS, { media = "image" })
  checks.expect(type(pipeline.sample) == "function", "sample", "a function", pipeline.sample)
  checks.expect(pipeline.finish == nil or type(pipeline.finish) == "function", "finish",
    "a function", pipeline.finish)
  checks.expect(media.known[pipeline.media], "media", '"image", "audio" or "video"',
    pipeline.media)
  if pipeline.resize ~= nil then
    checks.expect(type(pipeline.resize) == "table", "resize", "a table", pipeline.resize)
    checks.expect(pipeline.media == "image", "media", '"image" if there is a resize',
      pipeline.media)
  elseif pipeline.media == "audio" then
    pipeline.rate = checks.positive_integer(pipeline.rate, "rate")
  end
  return pipeline
end

---@param name string
---@param result any the recipe's
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Processor
local function new(name, result, options)
  local pipeline = errors.within("the recipe", read_pipeline, result)
  local medium = media.known[pipeline.media]
  for _, other in pairs(media.known) do
    for _, option in ipairs(other ~= medium and other.options or {}) do
      if rawget(options, option) ~= nil then
        errors.fail("%s is only for %s, but %s takes %s", option, other.noun, name, medium.noun)
      end
    end
  end
  local rules = errors.within("the recipe", collate.rules, pipeline.collate)
  return setmetatable({
    name = name, pipeline = pipeline, rules = rules, medium = medium, options = options,
  }, processor.metatable)
end

---@param config tensa.preprocess.Config
---@param chosen? tensa.internal.Family
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Processor
local function follow_config(config, chosen, options)
  local is_known, own = pcall(families.of_config, config)
  local family = chosen or is_known and own or error(own, 0)
  local self = new(family.name, family.recipe(config, options), options)
  config:reject_the_rest(family ~= own)
  self.pipeline.settings = self.pipeline.settings or config.values
  return self
end

--- A model's images work even if its audio is not supported.
---@param for_images tensa.preprocess.Config
---@param for_audio tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Processor
local function follow_both(for_images, for_audio, options)
  local audio_options =
    read_options({ device = options.device, long = options.long }, CONFIG_OPTIONS)
  options.long = nil
  local self = errors.within(for_images.path, follow_config, for_images, nil, options)
  self.for_audio =
    select(2, pcall(errors.within, for_audio.path, follow_config, for_audio, nil, audio_options))
  return self
end

--- The options `frames` and `fps` are for the video, and `exif` and `max_pixels` for the images.
---@param config tensa.preprocess.Config
---@param family tensa.internal.Family for video
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Processor
local function follow_with_video(config, family, options)
  local video_options = read_options(
    { device = options.device, frames = options.frames, fps = options.fps }, CONFIG_OPTIONS)
  local is_read, for_video = pcall(config.of_video, config, family.name)
  options.frames, options.fps = nil, nil
  local self = errors.within(config.path, follow_config, config, nil, options)
  self.for_video = not is_read and for_video
    or select(2, pcall(errors.within, for_video.path, follow_config, for_video, nil, video_options))
  return self
end

---@param path any
---@param given any
---@return tensa.internal.Processor
function build.from_config(path, given)
  local options = read_options(given, CONFIG_OPTIONS)
  local family = options.family ~= nil and families.named(options.family) or nil
  local config, for_audio = configs.read(path)
  local is_known, own = pcall(families.of_config, config)
  local for_video = not family and is_known and families.for_video(own.name)
  if family and family.is_video then
    config = config:of_video(is_known and (families.for_video(own.name) or own).name or family.name)
  elseif for_video and not for_audio and not options.independent then
    return follow_with_video(config, for_video, options)
  elseif for_audio and family then
    config = family == select(2, pcall(families.of_config, for_audio)) and for_audio or config
  elseif for_audio and not options.independent then
    return follow_both(config, for_audio, options)
  end
  return errors.within(config.path, follow_config, config, family, options)
end

---@param name any
---@param given any
---@return tensa.internal.Processor
function build.preset(name, given)
  local options = read_options(given, PRESET_OPTIONS)
  return new(name, families.preset(name)(options), options)
end

--- With keys in order and numbers in full.
---@param value any
---@return string
local function spell(value)
  if type(value) == "number" then
    return locale.format_float("%.17g", value)
  elseif type(value) ~= "table" then
    return errors.show(value)
  end
  local entries = {}
  for key, entry in pairs(value) do
    entries[#entries + 1] = key .. "=" .. spell(entry)
  end
  table.sort(entries, types.precedes)
  return "{" .. table.concat(entries, ", ") .. "}"
end

--- One line that changes when the results do. It leaves out the device, and how the config was
--- spelled. Job folders hold it, so for the same results it must stay the same in every release.
---@param self tensa.internal.Processor
---@return string
function build.describe(self)
  local orientation = self.options.exif and "" or " exif=false"
  local backend = (self.options.backend or "pil") == "pil" and "" or " " .. self.options.backend
  local long = self.options.long == "keep" and "" or " long=" .. self.options.long
  local frames, fps = self.options.frames, self.options.fps
  local sampling = (frames or fps) and " " .. spell { frames = frames, fps = fps } or ""
  return self.name .. " " .. spell(self.pipeline.settings) .. orientation .. backend .. long
    .. sampling
end

return build
