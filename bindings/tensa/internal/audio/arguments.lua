--- Checks what users pass to the functions on audio.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"

local arguments = {}

local LARGEST_COUNT = 1 << 29 -- the FFT library counts in 32 bits
local REAL_FLOATS = { float16 = true, bfloat16 = true, float32 = true, float64 = true }

--- Integers are refused, because nothing says which value is full scale.
---@param value any
---@return tensa.Tensor samples `float32`
function arguments.samples(value)
  checks.expect(checks.is_tensor(value), "the samples", "a tensor", value)
  if not pcall(value.is_contiguous, value) then
    errors.fail "the samples have been freed"
  elseif value.ndim ~= 1 or value.size == 0 then
    errors.fail("the samples must be one channel, of shape {count} and not empty, got {%s}",
      table.concat(value.shape, ", "))
  elseif not REAL_FLOATS[value.dtype] then
    errors.fail("the samples must be real floats, such as int16 samples / 32768, got %s",
      value.dtype)
  end
  return value.dtype == "float32" and value or value:cast "float32"
end

--- A frame's length or a number of bands.
---@param value any
---@param what string
---@return integer
function arguments.count(value, what)
  local count = checks.positive_integer(value, what)
  checks.expect(count <= LARGEST_COUNT, what, "at most " .. LARGEST_COUNT, count)
  return count
end

return arguments
