--- Between JSON text and Lua values.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local locale = require "tensa.internal.locale"
local types = require "tensa.internal.types"

local fail, show = errors.fail, errors.show

local json = {}

local DEEPEST = 2048 -- as for Jansson
local WIDEST_INDENT = 16
local INFINITIES = { [math.huge] = "Infinity", [-math.huge] = "-Infinity" }

--- A table cannot show which keys were null, or that it was `[]` and not `{}`. So that `encode`
--- gives back what `decode` read, such a table has an entry here: the set of those keys.
---@type table<table, table<string|integer, true>>
local gaps = setmetatable({}, { __mode = "k" })

---@param text any
---@return any
function json.decode(text)
  checks.expect(type(text) == "string", "the text", "a string", text)
  return features.load "json".decode((text:gsub("^\u{feff}", "")), false, gaps)
end

--- Makes a table a list even while it is empty.
---@generic T: table
---@param values T
---@return T
function json.list(values)
  gaps[values] = {}
  return values
end

---@class tensa.files.JsonEncoder
---@field pieces string[]
---@field quote fun(text: string): string
---@field ranks table<string, integer> of the keys that come first
---@field indent? string
local Encoder = {}
Encoder.__index = Encoder

---@param value number
---@return string
local function format_float(value)
  return value ~= value and "NaN" or INFINITIES[value] or locale.format_exactly(value)
end

---@param piece string
function Encoder:add(piece)
  self.pieces[#self.pieces + 1] = piece
end

---@param text string
function Encoder:add_string(text)
  local _, position = utf8.len(text)
  if position then
    fail("JSON holds only UTF-8, but byte %d of a string is 0x%02x", position, text:byte(position))
  end
  self:add(self.quote(text))
end

---@param depth integer
function Encoder:break_line(depth)
  self:add(self.indent and "\n" .. self.indent:rep(depth) or "")
end

--- In the order in which they are written.
---@param value table
---@return (string|integer)[] keys
---@return boolean is_list
function Encoder:keys_of(value)
  local keys, nulls = {}, gaps[value]
  for key in next, value do
    keys[#keys + 1] = key
  end
  for key in pairs(nulls or {}) do
    keys[#keys + 1] = rawget(value, key) == nil and key or nil
  end
  local is_list = #keys == 0 and nulls ~= nil or math.type(keys[1]) == "integer"
  for position, key in ipairs(keys) do
    if is_list and math.type(key) == "integer" and key >= 1 and key <= #keys then
      keys[position] = position
    elseif is_list or type(key) ~= "string" then
      fail("a table's keys must be all strings, or 1 to n without a gap, but one is %s", show(key))
    end
  end
  if not is_list then
    table.sort(keys, function(a, b)
      local first, second = self.ranks[a] or math.huge, self.ranks[b] or math.huge
      return first < second or first == second and types.precedes(a, b)
    end)
  end
  return keys, is_list
end

---@param value table
---@param depth integer
function Encoder:add_table(value, depth)
  if depth >= DEEPEST then
    fail("a table contains itself, or is nested more than %d deep", DEEPEST)
  end
  local keys, is_list = self:keys_of(value)
  self:add(is_list and "[" or "{")
  for position, key in ipairs(keys) do
    self:add(position > 1 and "," or "")
    self:break_line(depth + 1)
    if not is_list then
      self:add_string(key --[[@as string]])
      self:add(self.indent and ": " or ":")
    end
    self:add_value(rawget(value, key), depth + 1)
  end
  if #keys > 0 then
    self:break_line(depth)
  end
  self:add(is_list and "]" or "}")
end

---@param value any
---@param depth integer
function Encoder:add_value(value, depth)
  local kind = math.type(value) or type(value)
  if kind == "table" then
    self:add_table(value, depth)
  elseif kind == "string" then
    self:add_string(value)
  elseif kind == "float" then
    self:add(format_float(value))
  elseif kind == "integer" or kind == "boolean" or kind == "nil" then
    self:add(value == nil and "null" or tostring(value))
  else
    fail("JSON cannot hold %s%s", show(value), checks.is_tensor(value) and "; use to_table" or "")
  end
end

---@param value any
---@param options? tensa.json.EncodeOptions
---@return string
function json.encode(value, options)
  options = checks.options(options, { "indent", "order" }, { order = {} })
  local encoder = setmetatable({ pieces = {}, ranks = {} }, Encoder)
  encoder.quote = features.load "json".quote
  if options.indent ~= nil then
    local spaces = checks.positive_integer(options.indent, "indent")
    checks.expect(spaces <= WIDEST_INDENT, "indent", "at most " .. WIDEST_INDENT, spaces)
    encoder.indent = (" "):rep(spaces)
  end
  checks.expect(type(options.order) == "table", "order", "a list of keys", options.order)
  for rank, key in next, options.order do
    checks.expect(math.type(rank) and type(key) == "string", "order", "a list of strings", key)
    encoder.ranks[key] = rank
  end
  encoder:add_value(value, 0)
  return table.concat(encoder.pieces)
end

json.public = {
  decode = errors.public("json.decode", json.decode),
  encode = errors.public("json.encode", json.encode),
}

return json
