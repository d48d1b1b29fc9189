--- The dtypes in which array functions work, and in which they give their results.
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local dtypes = {}

--- Whether it is bool or an integer.
---@param dtype tensa.Dtype
---@return boolean
function dtypes.is_exact(dtype)
  return dtype == "bool" or dtype:find "int" ~= nil
end

---@param dtype tensa.Dtype
---@return boolean
function dtypes.is_complex(dtype)
  return dtype:find "^complex" ~= nil
end

--- For what starts with a cast, which would parse strings.
---@param dtype tensa.Dtype
function dtypes.check_numeric(dtype)
  if dtype == "string" then errors.fail "not defined for strings; cast them to numbers first" end
end

--- The dtype of a mean.
---@param dtype tensa.Dtype
---@return tensa.Dtype
function dtypes.floating(dtype)
  dtypes.check_numeric(dtype)
  return dtypes.is_exact(dtype) and "float32" or dtype
end

--- The dtype of a real or imaginary part.
---@param dtype tensa.Dtype
---@return tensa.Dtype
function dtypes.part(dtype)
  return dtype == "complex64" and "float32" or dtype == "complex128" and "float64" or dtype
end

--- The narrowest dtype of at least float32's precision that holds the values.
---@param dtype tensa.Dtype
---@return tensa.Dtype
function dtypes.working(dtype)
  if dtype:find "int[36]" or dtype == "float64" then return "float64" end
  return dtypes.is_complex(dtypes.floating(dtype)) and dtype or "float32"
end

---@param a tensa.Dtype
---@param b tensa.Dtype
---@return tensa.Dtype
function dtypes.promote(a, b)
  return a == b and a or tensa.concat { tensa.zeros(0, a), tensa.zeros(0, b) }.dtype
end

--- A cast that spares the copy where there is nothing to convert.
---@param t tensa.Tensor
---@param dtype tensa.Dtype
---@return tensa.Tensor
function dtypes.as(t, dtype)
  return t.dtype == dtype and t or t:cast(dtype)
end

--- Both tensors in one dtype, which does not round integers to meet a narrow float.
---@param a tensa.Tensor
---@param b tensa.Tensor
---@return tensa.Tensor, tensa.Tensor
function dtypes.comparable(a, b)
  local dtype = dtypes.promote(a.dtype, b.dtype)
  if dtypes.is_exact(a.dtype) ~= dtypes.is_exact(b.dtype) then
    dtype = dtypes.promote(dtypes.working(a.dtype), dtypes.working(b.dtype))
  end
  return dtypes.as(a, dtype), dtypes.as(b, dtype)
end

--- A real result without axes becomes a Lua value, and any other gets the dtype.
---@param result tensa.Tensor
---@param dtype? tensa.Dtype
---@return any
function dtypes.deliver(result, dtype)
  if result.ndim == 0 and not dtypes.is_complex(result.dtype) then return (result:item()) end
  return dtypes.as(result, dtype or result.dtype)
end

return dtypes
