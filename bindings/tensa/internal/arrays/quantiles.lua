--- Medians and quantiles, from sorted lines.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local NAN = 0 / 0

local quantiles = {}

--- From a place among the sorted values, counted from 0, to the place that the method uses.
---@type table<string, fun(places: tensa.Tensor): tensa.Tensor>
local METHODS = {
  linear = tensa.clone,
  midpoint = function(places) return (places:floor() + places:ceil()) / 2 end,
  lower = tensa.floor,
  higher = tensa.ceil,
  nearest = tensa.round,
}

-- Unlike a + (b - a) * share, this cannot overflow, and is right beside an infinity.
local blend = tensa.fuse(function(a, b, share)
  a, b = a:cast(share.dtype), b:cast(share.dtype)
  return a:eq(b):where(a, (a * (1 - share) + b * share):clamp(a, b))
end)

--- The values at places from 0 along sorted lines, as {lines, places}. A line with a NaN gives NaN.
---@param sorted tensa.Tensor
---@param places tensa.Tensor float64, on the CPU
---@param blends boolean
---@param is_value boolean whether the result is for Lua, and so is finished on the host
---@return tensa.Tensor
local function values_at(sorted, places, blends, is_value)
  local device = is_value and "cpu" or sorted.device
  local function pick(whole)
    return sorted:take(whole:cast "int64":to(sorted.device), 2, { origin = 0 }):to(device)
  end
  local values = pick(places:floor())
  if blends then
    local dtype = is_value and dtypes.is_exact(sorted.dtype) and "float64"
      or dtypes.working(sorted.dtype)
    values = blend(values, pick(places:ceil()), (places % 1):cast(dtype):to(device))
  end
  if dtypes.is_exact(sorted.dtype) then return values end
  return sorted:slice({}, { -1 }):to(device):isnan():where(NAN, values)
end

---@param call tensa.arrays.Reduction
---@param t tensa.Tensor
---@param q any
---@return any
local function find(call, t, q)
  local method = call.options.method or "linear"
  local shares = checks.is_tensor(q) and q:to "cpu":cast "float64"
    or errors.within("q", tensa.tensor, q, "float64")
  if shares.ndim > 1 or not (shares:ge(0) & shares:le(1)):all() then
    errors.fail "q must be a number from 0 to 1, or a list of them"
  end
  local places = arguments.choice(method, "method", METHODS)(shares:reshape(-1) * (call.count - 1))
  local blends = method == "linear" or method == "midpoint" or call.count == 0
  local dtype = blends and dtypes.floating(t.dtype) or t.dtype
  local sorted = axes.grouped(t, call.others, call.axes):sort(2)
  local is_value = call.is_whole and shares.ndim == 0
  local values = call.count == 0 and tensa.full({ #sorted, #places }, NAN, dtype, t.device)
    or values_at(sorted, places, blends, is_value)
  if is_value then return values:item() end
  local shape = t.shape
  for _, axis in ipairs(call.axes) do
    shape[axis] = 1
  end
  shape = call.options.keepdims and shape or axes.sizes(t, call.others)
  return values:transpose():cast(dtype):reshape(axes.joined(shares.shape, shape))
end

---@param t tensa.Tensor
---@param q number|number[]|tensa.Tensor
---@param along? any
---@param given? table
---@return any
function quantiles.quantile(t, q, along, given)
  return find(arguments.reduction(t, along, given, "method"), t, q)
end

---@param t tensa.Tensor
---@param along? any
---@param given? table
---@return any
function quantiles.median(t, along, given)
  return find(arguments.reduction(t, along, given), t, 0.5)
end

return quantiles
