--- Goes through the items of a map or a loader, and gives each its own stream of random numbers.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local shards = require "tensa.internal.data.shards"
local tensa = require "tensa"

local items = {}

local SHUFFLED_AT_ONCE = 1000 -- items of a stream, which cannot be taken in any order

--- SplitMix64's scrambling of each number in turn, so that near inputs give unrelated seeds.
---@param ... integer
---@return integer
function items.seed(...)
  local state = 0
  for _, number in ipairs { ... } do
    state = state + number + 0x9e3779b97f4a7c15
    state = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
    state = (state ~ state >> 27) * 0x94d049bb133111eb
    state = state ~ state >> 31
  end
  return state
end

--- The number of items, or nil for a stream.
---@param given any
---@return integer?
function items.count(given)
  if type(given) == "function" or shards.is_stream(given) then
    return nil
  end
  checks.expect(type(given) == "table" or checks.is_tensor(given), "the items",
    "a list, a tensor or an iterator", given)
  local count = #given
  if type(given) == "table" and not getmetatable(given) then
    for key in pairs(given) do
      if math.type(key) == "integer" and key > count or count == 0 then
        errors.fail("the items must be a list, but they have the key %s", errors.show(key))
      end
    end
  end
  return count
end

---@alias tensa.data.Items fun(): integer?, any gives a position and its item

---@param list any
---@param count integer
---@param random? tensa.Generator
---@return tensa.data.Items
local function from_list(list, count, random)
  local order, done = random and random:permutation(count), 0
  return function()
    if done < count then
      done = done + 1
      local position = order and order:get(done) or done --[[@as integer]]
      local item = list[position]
      return position, item == nil and errors.fail("item %d is nil", position) or item
    end
  end
end

---@param next_item fun(): any
---@return tensa.data.Items
local function from_stream(next_item)
  local position, has_ended = 0, false
  return function()
    local item
    if not has_ended then
      item = next_item()
    end
    position, has_ended = position + 1, item == nil
    return not has_ended and position or nil, item
  end
end

---@param next_item tensa.data.Items
---@param random tensa.Generator
---@return tensa.data.Items
local function through_buffer(next_item, random)
  local buffer = {}
  return function()
    for position, item in next_item do
      buffer[#buffer + 1] = { position, item }
      if #buffer == SHUFFLED_AT_ONCE then
        break
      end
    end
    if #buffer > 0 then
      local chosen = random:integers(1, #buffer, {}):item()
      buffer[chosen], buffer[#buffer] = buffer[#buffer], buffer[chosen]
      return table.unpack(table.remove(buffer))
    end
  end
end

---@param given any
---@param shuffle_seed? integer without one, the items keep their order
---@return tensa.data.Items
---@return tensa.data.ShardReader? to_close
function items.open(given, shuffle_seed)
  local count, random = items.count(given), shuffle_seed and tensa.random(shuffle_seed) or nil
  if count then
    return from_list(given, count, random), nil
  end
  local reader = shards.is_stream(given) and shards.open(given.paths, random) or nil
  local stream = from_stream(reader and function() return reader:next() end or given)
  return random and through_buffer(stream, random) or stream, reader
end

--- As in `item 3 ("cat.jpg")`.
---@param task tensa.data.Task
---@return string
function items.label(task)
  local item = task.item
  local name = type(item) == "table" and (rawget(item, "path") or rawget(item, "key")) or item
  local is_telling = type(name) == "string" or type(name) == "number"
  return ("item %d%s"):format(task.position, is_telling and " (" .. errors.show(name) .. ")" or "")
end

return items
