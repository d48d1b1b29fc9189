--- Moving axes, and elements along them.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local shapes = {}

---@param t tensa.Tensor
---@param source integer|integer[]
---@param destination integer|integer[]
---@return tensa.Tensor
function shapes.moveaxis(t, source, destination)
  local ndim, order = arguments.tensor(t).ndim, {}
  checks.expect(source ~= nil and destination ~= nil, "the source and the destination", "axes", nil)
  local from, others = arguments.axes(source, ndim)
  local to, rest = arguments.axes(destination, ndim)
  if #from ~= #to then errors.fail("%d axes cannot move to %d places", #from, #to) end
  for at = 1, ndim do
    order[to[at] or rest[at - #to]] = from[at] or others[at - #from]
  end
  return t:permute(order)
end

---@param t tensa.Tensor
---@param shift integer|integer[]
---@param along? integer|integer[]
---@return tensa.Tensor
function shapes.roll(t, shift, along)
  arguments.tensor(t)
  if along == nil then return shapes.roll(t:reshape(-1), shift, 1):reshape(t.shape) end
  local shifts = arguments.integers(shift, "the shift")
  local chosen = arguments.integers(along, "the axes")
  if #shifts ~= 1 and #shifts ~= #chosen then
    errors.fail("there are %d shifts for %d axes", #shifts, #chosen)
  end
  for at, given in ipairs(chosen) do
    local axis = arguments.axis(given, t.ndim)
    local size = t.shape[axis]
    local wrapped = (shifts[at] or shifts[1]) % math.max(size, 1)
    local parts = t:split({ size - wrapped, wrapped }, axis)
    t = tensa.concat({ parts[2], parts[1] }, axis)
  end
  return #chosen > 0 and t or t:clone()
end

--- For each element of the result, the position from 0 of the one that it repeats.
---@param counts tensa.Tensor
---@return tensa.Tensor
local function sources_of(counts)
  local ends = counts:cumsum()
  if counts:min() < 0 then errors.fail("a count is negative: %d", counts:min()) end
  if ends:min() < 0 then errors.fail "the counts add up to more than 64 bits hold" end
  return axes.narrow(ends:bincount(), 1, 0, ends[-1]):cumsum()
end

---@param t tensa.Tensor
---@param counts integer|integer[]|tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
shapes["repeat"] = function(t, counts, axis)
  arguments.tensor(t)
  if axis == nil then t = t:reshape(-1) end
  axis = arguments.axis(axis, t.ndim, 1)
  if type(counts) == "table" then counts = tensa.tensor(counts, "int64", t.device) end
  if checks.is_tensor(counts) then ---@cast counts tensa.Tensor
    if not dtypes.is_exact(counts.dtype) or counts.ndim > 1
      or counts.size ~= 1 and counts.size ~= t.shape[axis] then
      errors.fail("the counts must be %d integers, got %s %s", t.shape[axis], counts.dtype,
        arguments.show_shape(counts))
    end
    counts = dtypes.as(counts, "int64")
    if counts.size > 1 then return t:take(sources_of(counts), axis, { origin = 0 }) end
    counts = counts:sum()
  end
  local shape = t.shape
  table.insert(shape, axis + 1, arguments.count(counts, "the count"))
  return t:expand_dims(axis + 1):broadcast_to(shape):clone():flatten(axis, axis + 1)
end

---@param t tensa.Tensor
---@param turns? integer
---@param plane? integer[]
---@return tensa.Tensor
function shapes.rot90(t, turns, plane)
  local pair = arguments.axes(plane or { 1, 2 }, arguments.of_rank(t, "the tensor", 2).ndim)
  if #pair ~= 2 then errors.fail("a turn needs 2 axes, got %d", #pair) end
  local view = t:slice()
  for _ = 1, arguments.integer(turns, "the number of turns", 1) % 4 do
    view = view:reverse(pair[2]):transpose(pair[1], pair[2])
  end
  return view
end

return shapes
