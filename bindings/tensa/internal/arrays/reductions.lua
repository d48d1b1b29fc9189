--- Reductions that are made of the built-in ones.
local arguments = require "tensa.internal.arrays.arguments"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local tensa = require "tensa"

local KEEP = { keepdims = true }
local NAN = 0 / 0

local reductions = {}

--- Turns a result that has kept its axes into the one that was asked for.
---@param call tensa.arrays.Reduction
---@param kept tensa.Tensor
---@param dtype? tensa.Dtype
---@return any
local function finish(call, kept, dtype)
  local result = call.options.keepdims and kept or kept:squeeze(call.axes)
  return (call.is_whole and dtypes.deliver or dtypes.as)(result, dtype or kept.dtype)
end

--- Reduces `map(t, ...)` in one pass, in the working dtype of `t`.
local fold = tensa.fuse(function(call, reduce, map, t, ...)
  return reduce(map(dtypes.as(t, dtypes.working(t.dtype)), ...), call.axes, KEEP)
end)

---@param x tensa.Tensor
---@param filler number
---@param value? tensa.Tensor to take the place of the other elements
---@return tensa.Tensor
local function unless_nan(x, filler, value) return x:isnan():where(filler, value or x) end

---@param x tensa.Tensor
---@return tensa.Tensor
local function is_number(x) return x:eq(x) end

---@param x tensa.Tensor
---@return tensa.Tensor
local function squared_size(x)
  return dtypes.is_complex(x.dtype) and x:real():square() + x:imag():square() or x:square()
end

--- These get a float or complex tensor, and give a result that keeps its axes.
---@type table<string, fun(call: tensa.arrays.Reduction, t: tensa.Tensor): tensa.Tensor>
local without_nan = {}

function without_nan.sum(call, t) return fold(call, tensa.sum, unless_nan, t, 0) end

function without_nan.mean(call, t)
  return without_nan.sum(call, t) / fold(call, tensa.sum, is_number, t)
end

function without_nan.std(call, t)
  local count = fold(call, tensa.sum, is_number, t)
  local squares = fold(call, tensa.sum, function(x, mean)
    return unless_nan(x, 0, squared_size(x - mean))
  end, t, without_nan.sum(call, t) / count)
  local freedom = count - arguments.integer(call.options.ddof, "ddof", 0)
  return freedom:gt(0):where(squares / freedom, NAN):sqrt()
end

for name, reduce in pairs(without_nan) do
  reductions["nan" .. name] = function(t, along, given)
    local call = arguments.reduction(t, along, given, name == "std" and "ddof" or nil)
    if dtypes.is_exact(t.dtype) then
      return tensa[name](t, arguments.before_options(along, given))
    end
    return finish(call, reduce(call, t), name == "std" and dtypes.part(t.dtype) or t.dtype)
  end
end

local count_true = tensa.fuse(function(t, along) return t:cast "bool":sum(along, KEEP) end)

---@param t tensa.Tensor
---@param along? any
---@param given? table
---@return any
function reductions.count_nonzero(t, along, given)
  local call = arguments.reduction(t, along, given)
  dtypes.check_numeric(t.dtype)
  return finish(call, count_true(t, call.axes))
end

---@param t tensa.Tensor
---@param along? any
---@param given? table
---@return any
function reductions.logsumexp(t, along, given)
  local call = arguments.reduction(t, along, given)
  local shift = call.count > 0 and t:max(call.axes, KEEP) or t:sum(call.axes, KEEP)
  shift = shift:cast(dtypes.working(t.dtype))
  shift = shift:isfinite():where(shift, 0)
  local total = fold(call, tensa.sum, function(x, by) return (x - by):exp() end, t, shift)
  return finish(call, total:log() + shift, dtypes.floating(t.dtype))
end

---@param call tensa.arrays.Reduction
---@param t tensa.Tensor
---@param order number
---@return tensa.Tensor
local function vector_norm(call, t, order)
  if order == 2 then
    return fold(call, tensa.sum, squared_size, t):sqrt()
  elseif order == 1 or order == math.huge and call.count == 0 then
    return fold(call, tensa.sum, tensa.abs, t)
  elseif order == 0 then
    return count_true(t, call.axes):cast(dtypes.part(dtypes.working(t.dtype)))
  elseif math.abs(order) == math.huge then
    return fold(call, order > 0 and tensa.max or tensa.min, tensa.abs, t)
  end
  return fold(call, tensa.sum, function(x) return x:abs() ^ order end, t) ^ (1 / order)
end

---@param call tensa.arrays.Reduction
---@param t tensa.Tensor
---@param order any
---@return tensa.Tensor
local function matrix_norm(call, t, order)
  local rows, columns = call.axes[1], call.axes[2]
  local size = type(order) == "number" and math.abs(order)
  if order == "fro" or call.count == 0 then return vector_norm(call, t, 2) end
  checks.expect(order == "nuc" or size == 1 or size == 2 or size == math.huge, "ord",
    '1, 2, math.huge, one of their negatives, "fro" or "nuc" for a matrix', order)
  local reduce = order == "nuc" and tensa.sum or order > 0 and tensa.max or tensa.min
  if size == 1 or size == math.huge then
    local sums = fold({ axes = size == 1 and rows or columns }, tensa.sum, tensa.abs, t)
    return reduce(sums, call.axes, KEEP)
  end
  local matrices = dtypes.as(t, dtypes.working(t.dtype)):moveaxis(call.axes, { -2, -1 })
  local singular = tensa.linalg.svd(matrices, { compute_uv = false })
  return reduce(singular, -1, KEEP):expand_dims(-1):moveaxis({ -2, -1 }, call.axes)
end

---@param t tensa.Tensor
---@param along? any
---@param given? table
---@return any
function reductions.norm(t, along, given)
  local call = arguments.reduction(t, along, given, "ord")
  local order, dtype = call.options.ord, dtypes.part(dtypes.floating(t.dtype))
  if order ~= nil and #call.axes == 2 then
    return finish(call, matrix_norm(call, t, order), dtype)
  end
  checks.expect(order == nil or type(order) == "number", "ord", "a number for a vector", order)
  return finish(call, vector_norm(call, t, order or 2), dtype)
end

return reductions
