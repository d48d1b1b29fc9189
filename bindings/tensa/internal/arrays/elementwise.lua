--- The elementwise functions that take options. They are fused, and so can be part of a fusion.
local arguments = require "tensa.internal.arrays.arguments"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local LARGEST = {
  float16 = 65504,
  bfloat16 = 0x1.fep127,
  float32 = 0x1.fffffep127,
  float64 = 0x1.fffffffffffffp1023,
}

local elementwise = {}

local is_close = tensa.fuse(function(a, b, options)
  if a.dtype == b.dtype and a.dtype:find "int64" then -- which float64 could round to one value
    local distance = (a:maximum(b) - a:minimum(b)):cast "uint64"
    return distance:le(b:cast "float64":abs() * options.rtol + options.atol)
  end
  -- Integers would wrap when subtracted, and narrow floats would lose the tolerance.
  a, b = dtypes.as(a, dtypes.working(a.dtype)), dtypes.as(b, dtypes.working(b.dtype))
  local distance = (a - b):abs()
  local close = distance:le(b:abs() * options.rtol + options.atol) & distance:isfinite() | a:eq(b)
  return options.equal_nan and close | a:isnan() & b:isnan() or close
end)

---@param a tensa.Operand
---@param b tensa.Operand
---@param given? table
---@return tensa.Tensor
function elementwise.isclose(a, b, given)
  local options = arguments.options(given, { "rtol", "atol", "equal_nan" },
    { rtol = 1e-5, atol = 1e-8, equal_nan = false })
  if not (options.rtol >= 0 and options.atol >= 0) then
    errors.fail("rtol and atol must not be negative: got %g and %g", options.rtol, options.atol)
  end
  local like = arguments.first_tensor(a, b)
  return is_close(arguments.operand(a, like, "the first operand"),
    arguments.operand(b, like, "the second operand"), options)
end

---@param x tensa.Tensor
---@param options table
---@return tensa.Tensor
local function replace_special(x, options)
  local finite = x:eq(math.huge):where(options.posinf, x:eq(-math.huge):where(options.neginf, x))
  return x:isnan():where(options.nan, finite)
end

local make_finite = tensa.fuse(function(x, options)
  if not dtypes.is_complex(x.dtype) then return replace_special(x, options) end
  return replace_special(x:real(), options):complex(replace_special(x:imag(), options))
end)

---@param t tensa.Tensor
---@param given? table
---@return tensa.Tensor
function elementwise.nan_to_num(t, given)
  local largest = LARGEST[dtypes.part(arguments.tensor(t).dtype)] or 0
  local options = arguments.options(given, { "nan", "posinf", "neginf" },
    { nan = 0, posinf = largest, neginf = -largest })
  return dtypes.is_exact(t.dtype) and t:cast(t.dtype) or make_finite(t, options)
end

return elementwise
