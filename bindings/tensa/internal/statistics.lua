--- Figures about a CPU tensor's finite elements. Each is one fused pass, so none needs memory.
local tensa = require "tensa"

local statistics = {}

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

--- A format with five significant digits, or as many as tell the ends of every range apart.
---@param ranges { low: number, high: number }[]
---@return string
function statistics.float_format(ranges)
  local digits, format = 5, "%.5g"
  for _, range in ipairs(ranges) do
    local low, high = range.low, range.high
    while low ~= high and format:format(low) == format:format(high) and digits < 17 do
      digits = digits + 1
      format = "%." .. digits .. "g"
    end
  end
  return format
end

return statistics
