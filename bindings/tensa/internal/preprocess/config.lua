--- Hands out a model's preprocessing settings, with their types checked.
local config_files = require "tensa.internal.preprocess.config_files"
local errors = require "tensa.internal.errors"
local types = require "tensa.internal.types"

---@class tensa.preprocess.Config
---@field path string
---@field values table
---@field private was_read table<string, true>
local Config = {}
Config.__index = Config

local MOST_SHOWN = 8 -- entries of a list or an object, and half as many at each level below

local DESCRIPTIVE_KEYS = {
  "auto_map", "feature_extractor_type", "image_processor_type", "processor_class",
  "tokenizer_class", "transformers_version", "video_processor_type",
}

---@param values table
---@param path string
---@return tensa.preprocess.Config
local function new(values, path)
  return setmetatable({ path = path, values = values, was_read = {} }, Config)
end

---@param path any a config file, or a model's folder
---@return tensa.preprocess.Config
---@return tensa.preprocess.Config|nil for_audio if the first is for images
local function read(path)
  if type(path) ~= "string" or path:find "\0" then
    errors.fail("the path must be a string without a zero byte, got %s", errors.show(path))
  end
  local values, file, for_audio = config_files.find(path)
  return new(values, file), for_audio and new(for_audio, file)
end

--- The model's own config.json, beside this file. Empty if there is none.
---@return table
function Config:of_model()
  return config_files.of_model(self.path) or {}
end

--- The same model's settings for video, or else a copy of these.
---@param class string if they name none
---@return tensa.preprocess.Config
function Config:of_video(class)
  local found, path = config_files.of_video(self.path)
  local values = { video_processor_type = class }
  for key, value in pairs(type(found) == "table" and found or self.values) do
    values[key] = value
  end
  values.image_processor_type, values.feature_extractor_type = nil, nil
  return new(values, found and path or self.path)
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

return { read = read }
