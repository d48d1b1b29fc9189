--- Finds the settings of a model's processors, wherever transformers and timm keep them.
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local model_files = require "tensa.internal.model_files"

local MOST_BYTES = 100000000

-- Where a processor_config.json keeps the config of its images or audio.
local NESTED_KEYS = { "image_processor", "feature_extractor", "audio_processor" }

local IMAGE_KEYS = { "image_processor_type", "do_convert_rgb", "do_rescale", "do_resize" }

---@param text string
---@return table
local function decode(text)
  local json = features.load "json"
  -- A null must not look like a missing key: it switches a step off, where that takes the default.
  local values = json.decode(text, true)
  if not text:find "^%s*{" then
    errors.fail "a config must be a JSON object"
  end
  return values
end

---@param path string
---@return table|nil values nil if there is no such file, or if it is a folder
---@return boolean|nil is_folder
local function read_json(path)
  local text, is_folder = model_files.read(path, "a config", MOST_BYTES)
  return text and errors.within(path, decode, text), is_folder
end

---@param values table|nil
---@param first? integer of the keys to try
---@return table|nil
local function nested(values, first)
  for _, key in ipairs { table.unpack(NESTED_KEYS, first or 1) } do
    if values and type(values[key]) == "table" then
      return values[key]
    end
  end
  return nil
end

--- timm keeps its settings in the model's own config.json.
---@param values table|nil
---@return boolean
local function is_timm(values)
  return values and (values.pretrained_cfg or values.architecture and values.input_size) and true
    or false
end

---@param folder string
---@return table values
---@return string path
local function read_folder(folder)
  local path = folder .. "/processor_config.json"
  local values = read_json(path)
  if not nested(values) then
    path = folder .. "/preprocessor_config.json"
    values = read_json(path)
  end
  if not values then
    path = folder .. "/video_preprocessor_config.json"
    values = read_json(path)
  end
  if not values then
    path = folder .. "/config.json"
    values = read_json(path)
    if not is_timm(values) then
      errors.fail("%s has no preprocessor_config.json", folder)
    end
  end
  return values --[[@as table]], path
end

--- The settings for audio, of a model that takes images too. Some files mix the two.
---@param values table
---@return table|nil
local function audio_part(values)
  if nested(values) then
    return nested(values) == values.image_processor and nested(values, 2) or nil
  elseif not (values.image_processor_type and values.feature_extractor_type)
    or not values.sampling_rate then
    return nil
  end
  local part = {}
  for key, value in pairs(values) do
    part[key] = value
  end
  for _, key in ipairs(IMAGE_KEYS) do
    part[key] = nil
  end
  return part
end

---@param path string a config file, or a model's folder
---@return table values
---@return string file
---@return table|nil for_audio if the first are for images
local function find(path)
  local values, is_folder = read_json(path)
  if is_folder then
    values, path = read_folder((path:gsub("/+$", "")))
  elseif not values then
    errors.fail("%s: no such file or folder", path)
  end
  ---@cast values table
  return nested(values) or values, path, audio_part(values)
end

---@param file string as `find` gave it
---@return table|nil
local function of_model(file)
  return (read_json((file:match "^.*/" or "") .. "config.json"))
end

---@param file string as `find` gave it
---@return any values nil if the model has none for video
---@return string file
local function of_video(file)
  local folder, name = file:match "^(.-)([^/]*)$"
  local found = nil
  if name == "processor_config.json" then
    found = (read_json(file) or {}).video_processor
  end
  if not found and (name == "processor_config.json" or name == "preprocessor_config.json") then
    file = folder .. "video_preprocessor_config.json"
    found = read_json(file)
  end
  return found, file
end

return { find = find, is_timm = is_timm, of_model = of_model, of_video = of_video }
