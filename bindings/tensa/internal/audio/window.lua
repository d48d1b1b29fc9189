--- The weights that a frame is multiplied by.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

-- Each of these windows is a - (1 - a) * cos(angle). Povey's, which Kaldi uses, is a power of that.
local RAISED_COSINES = { hann = 0.5, hamming = 0.54, povey = 0.5, boxcar = 1 }
local POVEY_POWER = 0.85

---@param window any
---@param length integer
---@param like tensa.Tensor has the dtype and the device
---@param is_periodic boolean else it is symmetric
---@return tensa.Tensor
return function(window, length, like, is_periodic)
  local dtype, device = like.dtype, like.device
  local level = RAISED_COSINES[window]
  if level then
    level = length == 1 and 1 or level -- as in SciPy
    local period = is_periodic and length or math.max(length - 1, 1)
    local angles = tensa.range(0, length - 1, 1, "float64") * (2 * math.pi / period)
    local weights = level - (1 - level) * angles:cos()
    return (window == "povey" and weights ^ POVEY_POWER or weights):cast(dtype):to(device)
  elseif type(window) == "table" then
    window = errors.within("window", tensa.tensor, window, dtype, device)
  end
  checks.expect(checks.is_tensor(window), "window",
    '"hann", "hamming", "povey", "boxcar" or a vector of weights', window)
  if window.ndim ~= 1 or #window ~= length or window.dtype:find "^complex" then
    errors.fail("window must hold %d real weights, got {%s} %s", length,
      table.concat(window.shape, ", "), window.dtype)
  elseif window.device ~= device then
    errors.fail("the samples are on %s, but the window is on %s", device, window.device)
  end
  return window:cast(dtype)
end
