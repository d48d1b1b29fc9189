--- The commands' `--dtype`: casts float tensors, unless that would destroy their values.
local errors = require "tensa.internal.errors"
local locale = require "tensa.internal.locale"
local tensa = require "tensa"
local types = require "tensa.internal.types"

---@class tensa.files.Narrowing
---@field dtype? string
---@field saturate? boolean
---@field keep? string[] Lua patterns, or whole names

local narrowing = {}

---@param name string
---@param pattern string
---@return boolean
function narrowing.matches(name, pattern)
  return name == pattern
    or errors.within("--keep " .. errors.show(pattern), string.find, name, pattern) ~= nil
end

--- The dtype that a tensor gets.
---@param name string
---@param dtype string
---@param options tensa.files.Narrowing
---@return string
function narrowing.dtype(name, dtype, options)
  for _, pattern in ipairs(options.keep or {}) do
    if narrowing.matches(name, pattern) then
      return dtype
    end
  end
  return options.dtype and types.is_float(dtype) and options.dtype or dtype
end

--- Fused, so that neither takes memory of the tensor's size.
---@param from string
---@param to string
---@param saturate boolean
---@return fun(tensor: tensa.Tensor): integer count_ruined
---@return fun(tensor: tensa.Tensor): number largest_finite
local function fuse_measures(from, to, saturate)
  local wide = from == "float64" and from or "float32"
  local function count_ruined(x)
    local before, after = x:cast(wide), x:cast(to, { saturate = saturate }):cast(wide)
    return (~before:isnan() & ~after:isfinite() & after:ne(before)):sum()
  end
  local function largest_finite(x)
    x = x:cast(wide)
    return tensa.where(x:isfinite(), x:abs(), 0):max()
  end
  return tensa.fuse(count_ruined), tensa.fuse(largest_finite)
end

---@param tensor tensa.Tensor
---@param dtype string
---@param saturate boolean
local function check(tensor, dtype, saturate)
  local count_ruined, largest_finite = fuse_measures(tensor.dtype, dtype, saturate)
  local ruined, largest = count_ruined(tensor), largest_finite(tensor)
  local reach = "its largest finite magnitude is " .. locale.format_float("%.6g", largest)
  if ruined > 0 then
    errors.fail("%d of its %d values would become infinite or NaN in %s (%s); use %sanother dtype, "
      .. "or --keep PATTERN to leave it as it is", ruined, tensor.size, dtype, reach,
      saturate and "" or "--saturate to clamp them, ")
  elseif largest > 0 and tensa.tensor(largest, dtype):item() == 0 then
    errors.fail("it would vanish to zero in %s (%s); use another dtype, or --keep PATTERN to leave "
      .. "it as it is", dtype, reach)
  end
end

--- Raises if the cast would make a value infinite or NaN, or the whole tensor zero. Otherwise
--- returns the dtype that the tensor gets.
---@param name string
---@param tensor tensa.Tensor
---@param options tensa.files.Narrowing
---@return string
function narrowing.check(name, tensor, options)
  local dtype = narrowing.dtype(name, tensor.dtype, options)
  if dtype ~= tensor.dtype and tensor.size > 0 then
    errors.about_tensor(name, check, tensor, dtype, options.saturate == true)
  end
  return dtype
end

--- The checked cast, or the tensor itself if it keeps its dtype.
---@param name string
---@param tensor tensa.Tensor
---@param options tensa.files.Narrowing
---@return tensa.Tensor
function narrowing.cast(name, tensor, options)
  local dtype = narrowing.check(name, tensor, options)
  return dtype == tensor.dtype and tensor or tensor:cast(dtype, { saturate = options.saturate })
end

return narrowing
