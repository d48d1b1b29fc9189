--- Figures about a CPU tensor's finite elements. Each is one fused pass, so none needs memory.
local locale = require "tensa.internal.locale"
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

--- Spells floats with five significant digits, or as many as tell the ends of every range apart.
---@param ranges { low: number, high: number }[]
---@return fun(value: number): string
function statistics.float_speller(ranges)
  local digits = 5
  local function spell(value) return locale.format_float("%." .. digits .. "g", value) end
  for _, range in ipairs(ranges) do
    while range.low ~= range.high and spell(range.low) == spell(range.high) and digits < 17 do
      digits = digits + 1
    end
  end
  return spell
end

return statistics
