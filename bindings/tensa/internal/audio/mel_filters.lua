--- Triangular filters of equal area on Slaney's mel scale.
local tensa = require "tensa"
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"

local OPTIONS = { "rate", "n_fft", "n_mels", "fmin", "fmax" }
local DEFAULTS = { n_fft = 2048, n_mels = 128, fmin = 0 }

-- The scale is linear up to a knee, and logarithmic above it.
local KNEE_HERTZ, KNEE_MEL, LOG_STEP = 1000, 15, math.log(6.4) / 27

---@param hertz number
---@return number
local function to_mel(hertz)
  return hertz < KNEE_HERTZ and hertz * KNEE_MEL / KNEE_HERTZ
    or KNEE_MEL + math.log(hertz / KNEE_HERTZ) / LOG_STEP
end

---@param mels tensa.Tensor
---@return tensa.Tensor
local function to_hertz(mels)
  return tensa.where(mels:lt(KNEE_MEL), mels * KNEE_HERTZ / KNEE_MEL,
    KNEE_HERTZ * ((mels - KNEE_MEL) * LOG_STEP):exp())
end

---@param value any
---@return boolean
local function is_frequency(value)
  return type(value) == "number" and value >= 0 and value < math.huge
end

---@param given any
---@return tensa.Tensor
return function(given)
  local options = checks.options(given, OPTIONS, DEFAULTS)
  local rate, fmin, fmax = options.rate, options.fmin, options.fmax
  checks.expect(is_frequency(rate) and rate > 0, "rate", "a positive number", rate)
  local length = arguments.count(options.n_fft, "n_fft")
  local count = arguments.count(options.n_mels, "n_mels")
  fmax = fmax == nil and rate / 2 or fmax
  checks.expect(is_frequency(fmax), "fmax", "a frequency in hertz", fmax)
  checks.expect(is_frequency(fmin) and fmin < fmax, "fmin",
    ("at least 0 and below fmax (%g)"):format(fmax), fmin)

  local edges = to_hertz(tensa.linspace(to_mel(fmin), to_mel(fmax), count + 2, "float64"))
    :expand_dims(2)
  local low, peak, high = edges:slice { 1, -3 }, edges:slice { 2, -2 }, edges:slice { 3, -1 }
  local bins = tensa.range(0, length // 2, 1, "float64") * rate / length
  local rising, falling = (bins - low) / (peak - low), (high - bins) / (high - peak)
  return (rising:minimum(falling):maximum(0) * (2 / (high - low))):cast "float32"
end
