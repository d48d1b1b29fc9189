--- Finds a model's preprocessing config, and hands out its settings with their types checked.
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local model_files = require "tensa.internal.model_files"
local types = require "tensa.internal.types"

---@class tensa.preprocess.Config
---@field path string
---@field values table
---@field private was_read table<string, true>
local Config = {}
Config.__index = Config

local MOST_BYTES = 100000000
local MOST_SHOWN = 8 -- entries of a list or an object, and half as many at each level below

-- Where a processor_config.json keeps the config of its images or audio.
local NESTED_KEYS = { "image_processor", "feature_extractor", "audio_processor" }

local IMAGE_KEYS = { "image_processor_type", "do_convert_rgb", "do_rescale", "do_resize" }

local DESCRIPTIVE_KEYS = {
  "auto_map", "feature_extractor_type", "image_processor_type", "processor_class",
  "tokenizer_class", "transformers_version", "video_processor_type",
}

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

---@param path any a config file, or a model's folder
---@return tensa.preprocess.Config
---@return tensa.preprocess.Config|nil for_audio if the first is for images
local function read(path)
  if type(path) ~= "string" or path:find "\0" then
    errors.fail("the path must be a string without a zero byte, got %s", errors.show(path))
  end
  local values, is_folder = read_json(path)
  if is_folder then
    values, path = read_folder((path:gsub("/+$", "")))
  elseif not values then
    errors.fail("%s: no such file or folder", path)
  end
  local function new(part)
    return part and setmetatable({ path = path, values = part, was_read = {} }, Config)
  end
  return new(nested(values) or values), new(audio_part(values --[[@as table]]))
end

--- The model's own config.json, beside this file. Empty if there is none.
---@return table
function Config:of_model()
  return read_json((self.path:match "^.*/" or "") .. "config.json") or {}
end

--- The same model's settings for video, from where transformers looks, or else a copy of these.
---@param class string if they name none
---@return tensa.preprocess.Config
function Config:of_video(class)
  local folder, name = self.path:match "^(.-)([^/]*)$"
  local path, found = self.path, nil
  if name == "processor_config.json" then
    found = (read_json(path) or {}).video_processor
  end
  if not found and (name == "processor_config.json" or name == "preprocessor_config.json") then
    path = folder .. "video_preprocessor_config.json"
    found = read_json(path)
  end
  local values = { video_processor_type = class }
  for key, value in pairs(type(found) == "table" and found or self.values) do
    values[key] = value
  end
  values.image_processor_type, values.feature_extractor_type = nil, nil
  path = found and path or self.path
  return setmetatable({ path = path, values = values, was_read = {} }, Config)
end

--- Fills in the keys that are missing, though not those that are null.
---@param defaults table<string, any>
function Config:default(defaults)
  for key, value in pairs(defaults) do
    if self.values[key] == nil then
      self.values[key] = value
    end
  end
end

--- For rewriting a legacy spelling.
---@param key string
---@param value any
function Config:set(key, value)
  self.values[key] = value
end

--- Unchecked. A null reads as false.
---@param key string
---@return any
function Config:get(key)
  self.was_read[key] = true
  return self.values[key]
end

---@param key string
---@return string
local function show_key(key)
  return errors.show(key):sub(2, -2)
end

---@param value any
---@param room? integer
---@return string
local function show(value, room)
  if type(value) ~= "table" then
    return value == false and "null or false" or value == nil and "nothing" or errors.show(value)
  end
  room = room or MOST_SHOWN
  local entries = {}
  for key, entry in pairs(value) do
    if #entries == room then
      return "{...}"
    end
    local label = type(key) == "string" and show_key(key) .. " = " or ""
    entries[#entries + 1] = label .. show(entry, room // 2)
  end
  if not value[1] then
    table.sort(entries, types.precedes)
  end
  return "{" .. table.concat(entries, ", ") .. "}"
end

--- Raises "`key` must be `expected`, got <its value>".
---@param key string
---@param expected string
function Config:fail(key, expected)
  errors.fail("%s must be %s, got %s", key, expected, show(self.values[key]))
end

--- Missing and null are false.
---@param key string
---@return boolean
function Config:flag(key)
  local value = self:get(key)
  if value and value ~= true then
    self:fail(key, "true or false")
  end
  return value == true
end

---@param key string
---@return number
function Config:number(key)
  local value = self:get(key)
  return type(value) == "number" and value or self:fail(key, "a number") --[[@as number]]
end

--- A positive integer.
---@param key string
---@param most? integer
---@return integer
function Config:count(key, most)
  local value = self:get(key)
  local count = type(value) == "number" and value >= 1 and math.tointeger(value)
  if count and most and count > most then
    self:fail(key, "at most " .. most)
  end
  return count or self:fail(key, "a positive integer") --[[@as integer]]
end

--- For a setting that would change the result: raises unless it is off, or has the one value that
--- is `supported`.
---@param key string
---@param supported? any
function Config:reject(key, supported)
  local value = self:get(key)
  if value and value ~= supported then
    errors.fail("the setting %s = %s is not supported", show_key(key), show(value))
  end
end

--- For settings that the recipe has built in: raises unless each is missing or has this value.
---@param settings table<string, any>
function Config:fixed(settings)
  self:default(settings)
  for key, value in pairs(settings) do
    if self:get(key) ~= value then
      self:fail(key, show(value))
    end
  end
end

--- For settings that are known not to change the result.
---@param keys string[]
function Config:ignore(keys)
  for _, key in ipairs(keys) do
    self.was_read[key] = true
  end
end

--- Rejects each of the keys that no recipe has asked for.
---@param keys string[]
function Config:reject_unread(keys)
  for _, key in ipairs(keys) do
    if not self.was_read[key] then
      self:reject(key)
    end
  end
end

--- By convention, `do_something` switches on a step, so skipping one would be a guess. In a config
--- that was written for another class, so is skipping any setting.
---@param is_foreign boolean
function Config:reject_the_rest(is_foreign)
  self:ignore(DESCRIPTIVE_KEYS)
  local keys = {}
  for key in pairs(self.values) do
    keys[#keys + 1] = tostring(key):match(is_foreign and "^[^_].*" or "^do_.*")
  end
  table.sort(keys, types.precedes)
  self:reject_unread(keys)
end

return { read = read, is_timm = is_timm }
