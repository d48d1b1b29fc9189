-- Random indices in each spelling, with what they select from a reference array.
local array = require "spec.support.array"
local generate = require "spec.support.generate"

local slices = {}

local random = math.random

local function bound(size)
  if random(12) == 1 then return generate.choice { math.mininteger, math.maxinteger } end
  return random(-size - 2, size + 2)
end

local function step()
  if random(20) == 1 then return generate.choice { math.mininteger, math.maxinteger } end
  return generate.choice { 1, 1, 1, -1, -1, 2, -2, 3, -3 }
end

local function lua_range(size)
  if random(6) == 1 then return {}, array.sequence(1, size) end
  local first, last, by = bound(size), bound(size), step()
  if random(3) > 1 then first, last = random(1, 2), -random(1, 2) end
  if by < 0 then first, last = last, first end
  if by > 0 and first == 0 then first = 1 end
  if by < 0 and last == 0 then last = 1 end
  local entry = { first, last, (by ~= 1 or generate.coin()) and by or nil }
  if random(12) == 1 and first ~= 0 then entry, last, by = { first }, first, 1 end
  if first < 0 then first = size + 1 + first end
  if last < 0 then last = size + 1 + last end
  if by > 0 then return entry, array.sequence(math.max(first, 1), math.min(last, size), by) end
  return entry, array.sequence(math.min(first, size), math.max(last, 1), by)
end

-- As Python's slice.indices, where a missing bound is nil.
local function python_range(size)
  local entry = { step = step() }
  local low = entry.step > 0 and 0 or -1
  local function resolve(name, default)
    if generate.coin() then return default end
    entry[name] = bound(size)
    local position = entry[name] < 0 and entry[name] + size or entry[name]
    return math.min(math.max(position, low), size + low)
  end
  local start = resolve("start", entry.step > 0 and 0 or size - 1)
  local stop = resolve("stop", entry.step > 0 and size or -1)
  return entry, array.sequence(start + 1, entry.step > 0 and stop or stop + 2, entry.step)
end

-- Entries are positions, ranges, "..." and "new".
local function random_index(shape, range, origin)
  local entries, wanted, result = {}, {}, {}
  local gap_first = random(#shape + 1)
  local gap_last = random(3) > 1 and gap_first - 1 or random(gap_first - 1, #shape)
  local is_implied = gap_last == #shape and generate.coin()
  for axis = 1, #shape + 1 do
    local size, in_gap = shape[axis], axis >= gap_first and axis <= gap_last
    local follows_gap = axis > gap_first and (axis <= gap_last or is_implied)
    if not follows_gap and random(8) == 1 then
      entries[#entries + 1], result[#result + 1] = "new", 1
    end
    if axis == gap_first and not is_implied then entries[#entries + 1] = "..." end
    if in_gap then
      result[#result + 1] = size
    elseif size and size > 0 and random(5) == 1 then
      local position = random(size)
      wanted[axis] = { position }
      entries[#entries + 1] = generate.coin() and position - 1 + origin or position - 1 - size
    elseif size then
      entries[#entries + 1], wanted[axis] = range(size)
      result[#result + 1] = #wanted[axis]
    end
  end
  return entries, function(a) return array.reshape(array.select(a, wanted), result) end
end

-- Each of these returns an index, then a function that applies it to a reference array.

function slices.lua(shape) return random_index(shape, lua_range, 1) end

function slices.python(shape)
  local entries, apply = random_index(shape, python_range, 0)
  for i, entry in ipairs(entries) do
    if entry == "new" then entries[i] = "None" end
    if type(entry) == "table" then
      local by = entry.step == 1 and generate.choice { "", ":", ":1" } or ":" .. entry.step
      entries[i] = (entry.start or "") .. ":" .. (entry.stop or "") .. by
    end
  end
  return table.concat(entries, generate.choice { ",", ", " }), apply
end

-- What a mask overrides is filled with noise.
function slices.tensorflow(shape)
  local entries, apply = random_index(shape, python_range, 0)
  local index = { begin = {}, stop = {}, strides = {}, masks = {} }
  for i, entry in ipairs(entries) do
    local function set(name, is_wanted)
      if is_wanted then index.masks[name] = (index.masks[name] or 0) | 1 << (i - 1) end
    end
    local range = type(entry) == "table" and entry or { start = math.tointeger(entry) }
    index.begin[i], index.stop[i] = range.start or random(-9, 9), range.stop or random(-9, 9)
    index.strides[i] = range.step or random(3)
    set("begin_mask", not range.start)
    set("end_mask", not range.stop)
    set("ellipsis_mask", entry == "...")
    set("new_axis_mask", entry == "new" or (entry == "..." and generate.coin()))
    set(
      "shrink_axis_mask",
      type(entry) == "number" or (type(entry) == "string" and generate.coin())
    )
  end
  return index, apply
end

return slices
