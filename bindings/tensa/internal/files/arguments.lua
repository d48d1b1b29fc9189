--- Checks what users pass to load, save, open and create.
local checks = require "tensa.internal.checks"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local types = require "tensa.internal.types"

local fail, show = errors.fail, errors.show
local expect, byte_count = checks.expect, checks.positive_integer

local arguments = {}

local MAX_HEADER_BYTES = 100000000 -- the safetensors package's own limit

--- In the order of their bytes, whatever the locale.
---@param map table<string, any>
---@return string[]
function arguments.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, types.precedes)
  return keys
end

local function check_string(value, what)
  expect(type(value) == "string", what, "a string", value)
  expect(not value:find("\0", 1, true), what, "free of zero bytes", value)
end

local function check_name(value, what)
  check_string(value, what)
  expect(utf8.len(value), what, "valid UTF-8", value)
end

---@param path any
function arguments.check_path(path)
  check_string(path, "the path")
end

local function boolean(value, what)
  expect(type(value) == "boolean", what, "a boolean", value)
  return value
end

local function device(value)
  return types.device_id(value)
end

local function metadata(value, what)
  expect(type(value) == "table", what, "a table of strings by name", value)
  local copy = {}
  for key, text in pairs(value) do
    check_name(key, "a key of " .. what)
    local is_text = type(text) == "string" and utf8.len(text)
    expect(is_text, what .. " " .. show(key), "a UTF-8 string", text)
    copy[key] = text
  end
  return copy
end

local function delimiter(value, what)
  local is_valid = type(value) == "string" and value:find '^[\1-\9\11\12\14-!#-~]$'
  expect(is_valid, what, "one ASCII character, other than a quote or a line's end", value)
  return value
end

local function decimal(value, what)
  expect(value == "." or value == ",", what, '"." or ","', value)
  return value
end

local function header(value, what)
  local line = type(value) == "number" and math.tointeger(value) or 0
  expect(value == false or line > 0, what, "the number of a line, or false", value)
  return value and line
end

local function any_string(value, what)
  check_string(value, what)
  return value
end

local function names(value, what)
  expect(type(value) == "table" and (rawlen(value) > 0 or not next(value)), what, "a list", value)
  local copy = {}
  for position = 1, rawlen(value) do
    copy[position] = any_string(rawget(value, position), "an entry of " .. what)
  end
  return copy
end

local READ_OPTIONS = { device = device, max_header_bytes = byte_count }
local TABLE_READ_OPTIONS = {
  device = device,
  decimal = decimal,
  delimiter = delimiter,
  encoding = any_string,
  header = header,
  quotes = boolean,
  strings = names,
}

local function check_options(options, converters)
  local checked = checks.options(options, arguments.sorted_keys(converters))
  for key, value in pairs(checked) do
    checked[key] = converters[key](value, key)
  end
  return checked
end

---@param options any
---@param format? tensa.files.Format
---@return tensa.ReadOptions
function arguments.read_options(options, format)
  local checked = check_options(options,
    format and format.is_table and TABLE_READ_OPTIONS or READ_OPTIONS)
  checked.max_header_bytes = checked.max_header_bytes or MAX_HEADER_BYTES
  return checked
end

--- Rejects an option that the format would ignore.
---@param options any
---@param format tensa.files.Format
---@return tensa.files.WriteOptions
function arguments.write_options(options, format)
  local checked = check_options(options, format.is_table and { columns = names, guard = boolean }
    or { metadata = metadata, compress = boolean, max_shard_bytes = byte_count })
  if checked.metadata and next(checked.metadata) and not format.has_metadata then
    fail("%s files cannot hold metadata; .safetensors files can", format.extension)
  elseif checked.compress and not format.compresses then
    fail("%s files cannot be compressed; .npz files can", format.extension)
  elseif checked.max_shard_bytes and not format.is_sharded then
    fail("max_shard_bytes needs a path that ends in .safetensors.index.json")
  end
  return checked
end

---@param tensor any
---@return tensa.files.Entry
function arguments.tensor_entry(tensor)
  return disk.tensor_entry(tensor)
end

---@param spec any
---@return tensa.files.Entry
function arguments.spec_entry(spec)
  expect(type(spec) == "table", "its spec", "a table with a dtype and a shape", spec)
  for key in pairs(spec) do
    if key ~= "dtype" and key ~= "shape" then
      fail("unknown field %s; a spec has a dtype and a shape", show(key))
    end
  end
  return disk.spec_entry(spec)
end

--- Describes each value of a table by name, in order of name.
---@param values any
---@param what string the kind of value, for messages
---@param describe fun(value: any): tensa.files.Entry
---@return tensa.files.Entry[]
function arguments.entries(values, what, describe)
  if type(values) ~= "table" then
    fail("expected a table of %s by name, got %s", what, show(values))
  end
  for name in pairs(values) do
    check_name(name, "a tensor's name")
  end
  local entries = {}
  for position, name in ipairs(arguments.sorted_keys(values)) do
    entries[position] = errors.about_tensor(name, describe, values[name])
    entries[position].name = name
  end
  return entries
end

return arguments
