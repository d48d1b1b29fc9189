--- t:describe(): a tensor's range, mean, NaN count and histogram.
local statistics = require "tensa.internal.statistics"
local tensa = require "tensa"

local BINS = 8
local LONGEST_BAR = 32

local over = statistics.over

--- The values to describe, on the CPU, which has float64 where a device may not.
---@param t tensa.Tensor
---@return tensa.Tensor
local function real_values(t)
  if t.dtype == "string" then error("not defined for strings; cast them to numbers first", 0) end
  local here <close> = t:to "cpu"
  if t.dtype == "bool" then return here:cast "uint8" end
  if not t.dtype:find "complex" then return here:to "cpu" end
  return tensa.fuse(function(z) return z:isnan():where(0 / 0, z:cast "complex128":abs()) end)(here)
end

--- Bins of whole numbers. Their arithmetic is unsigned, since a range may span all 64 bits.
---@param t tensa.Tensor
---@param low integer
---@param high integer
---@return tensa.Bin[]
local function integer_bins(t, low, high)
  local width = ((high - low) >> 1) // (BINS // 2) + 1
  local count_up_to = tensa.fuse(function(x, limit) return x:le(limit):sum() end)
  local bins, before = {}, 0
  repeat
    local last = math.ult(high - low, width) and high or low + width - 1
    local total = last == high and t.size or count_up_to(t, tensa.tensor(last, t.dtype))
    bins[#bins + 1] = { low = low, high = last, count = total - before }
    low, before = last + 1, total
  until last == high
  return bins
end

--- Halves keep the widest range from overflowing. A very narrow one has fewer distinct edges.
---@param t tensa.Tensor
---@param low number
---@param high number
---@param count integer of finite elements
---@return tensa.Bin[]
local function float_bins(t, low, high, count)
  local bins, start, before = {}, low, 0
  local lowest = count < t.size and over(t, function(x) return x:eq(-math.huge):sum() end) or 0
  for position = 1, BINS - 1 do
    local edge = 2 * (low / 2 + (high / 2 - low / 2) / BINS * position)
    if start < edge and edge < high then
      local total = over(t, function(x) return x:lt(edge):sum() end) - lowest
      bins[#bins + 1] = { low = start, high = edge, count = total - before }
      start, before = edge, total
    end
  end
  bins[#bins + 1] = { low = start, high = high, count = count - before }
  return bins
end

---@param t tensa.Tensor
---@param count integer of finite elements
---@return number
local function finite_mean(t, count)
  local sum = over(t, function(x) return x:isfinite():where(x, 0):sum() end)
  if math.abs(sum) < math.huge then return sum / count end
  return over(t, function(x) return x:isfinite():where(x / count, 0):sum() end)
end

---@param t tensa.Tensor
---@return tensa.Description
local function measure(t)
  local result = { nan_count = 0, inf_count = 0, histogram = {} }
  if t.size == 0 then return result end
  if not t.dtype:find "float" then
    result.min, result.max = t:min(), t:max()
    result.mean = t:mean()
    result.histogram = integer_bins(t, result.min, result.max)
    return result
  end
  result.nan_count = over(t, function(x) return x:isnan():sum() end)
  result.inf_count = over(t, function(x) return x:isinf():sum() end)
  local count = t.size - result.nan_count - result.inf_count
  local low, high = statistics.finite_range(t)
  if low and high then
    result.min, result.max = low, high
    result.mean = math.min(math.max(finite_mean(t, count), low), high)
    result.histogram = float_bins(t, low, high, count)
  end
  return result
end

---@param found tensa.Description
---@param dtype string
---@return fun(value: number): string
local function speller(found, dtype)
  local whole = { low = found.min, high = found.max }
  local spell_float = statistics.float_speller { whole, table.unpack(found.histogram) }
  return function(value)
    if math.type(value) == "float" then return spell_float(value) end
    -- As a Lua integer, a uint64 above 2^63 would print as a negative number.
    return dtype == "uint64" and tostring(tensa.tensor(value, dtype)):match "%d+" or tostring(value)
  end
end

---@param bins tensa.Bin[]
---@param spell fun(value: number): string
---@return string[]
local function draw_bins(bins, spell)
  local lows, highs, fullest, low_width, high_width = {}, {}, 0, 0, 0
  for position, bin in ipairs(bins) do
    lows[position] = spell(bin.low)
    highs[position] = bin.low == bin.high and "" or " to " .. spell(bin.high)
    low_width = math.max(low_width, #lows[position])
    high_width = math.max(high_width, #highs[position])
    fullest = math.max(fullest, bin.count)
  end
  local lines = {}
  local row = ("%%%ds%%s  %%%dd  %%s"):format(low_width, #tostring(fullest))
  for position, bin in ipairs(bins) do
    local high = highs[position] .. (" "):rep(high_width - #highs[position])
    local bar = ("#"):rep(math.ceil(bin.count / fullest * LONGEST_BAR))
    lines[position] = row:format(lows[position], high, bin.count, bar):gsub(" +$", "")
  end
  return lines
end

---@param found tensa.Description
---@param dtype string
---@return string
local function report(found, dtype)
  local spell = speller(found, dtype)
  local figures = found.min
    and ("min %s, max %s, mean %s"):format(spell(found.min), spell(found.max), spell(found.mean))
    or found.nan_count + found.inf_count > 0 and "no finite elements" or "no elements"
  if dtype:find "complex" and found.min then figures = "magnitudes: " .. figures end
  if dtype:find "float" or dtype:find "complex" then
    figures = ("%s; %d NaN, %d infinite"):format(figures, found.nan_count, found.inf_count)
  end
  return table.concat({ figures, table.unpack(draw_bins(found.histogram, spell)) }, "\n")
end

---@param t tensa.Tensor
---@return tensa.Description
return function(t)
  local values <close> = real_values(t)
  local dtype = t.dtype
  local heading = ("{%s} %s on %s\n"):format(table.concat(t.shape, ", "), dtype, t.device)
  return setmetatable(measure(values), {
    __name = "tensa.description",
    __metatable = "tensa.description",
    __tostring = function(self) return heading .. report(self, dtype) end,
  })
end
