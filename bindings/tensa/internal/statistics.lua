--- Figures about a CPU tensor's finite elements. Each is one fused pass, so none needs memory.
local tensa = require "tensa"

local statistics = {}

---@param t tensa.Tensor
---@return boolean
function statistics.is_float(t)
  return t.dtype:find "float" ~= nil
end

--- Runs a reduction over the elements, widened so that Lua's floats compare with them exactly.
---@param t tensa.Tensor
---@param reduce fun(x: tensa.Tensor): any
---@return any
function statistics.over(t, reduce)
  return tensa.fuse(function(x) return reduce(x:cast "float64") end)(t)
end

--- The smallest and largest finite elements as floats, or nothing if there are none.
---@param t tensa.Tensor not empty
---@return number? low
---@return number? high
function statistics.finite_range(t)
  local low = statistics.over(t, function(x) return x:isfinite():where(x, math.huge):min() end)
  if low == math.huge then return end
  return low, statistics.over(t, function(x) return x:isfinite():where(x, -math.huge):max() end)
end

return statistics
