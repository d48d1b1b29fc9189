--- Triangular filters that are evenly spaced on a mel scale.
local tensa = require "tensa"
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"

local OPTIONS = { "rate", "n_fft", "n_mels", "fmin", "fmax", "scale", "normalize" }
local DEFAULTS = { n_fft = 2048, n_mels = 128, fmin = 0, scale = "slaney", normalize = true }

-- Slaney's scale is linear up to a knee, and logarithmic above it.
local KNEE_HERTZ, KNEE_MEL, LOG_STEP = 1000, 15, math.log(6.4) / 27

---@class tensa.internal.MelScale
---@field to_mel fun(hertz: tensa.Tensor): tensa.Tensor
---@field to_hertz? fun(mels: tensa.Tensor): tensa.Tensor without it, the sides are straight in mels

-- HTK's and Kaldi's scales also have a constant factor, which cancels.
---@type table<string, tensa.internal.MelScale>
local SCALES = {
  slaney = {
    to_mel = function(hertz)
      return tensa.where(hertz:lt(KNEE_HERTZ), hertz * KNEE_MEL / KNEE_HERTZ,
        KNEE_MEL + (hertz / KNEE_HERTZ):log() / LOG_STEP)
    end,
    to_hertz = function(mels)
      return tensa.where(mels:lt(KNEE_MEL), mels * KNEE_HERTZ / KNEE_MEL,
        KNEE_HERTZ * ((mels - KNEE_MEL) * LOG_STEP):exp())
    end,
  },
  htk = {
    to_mel = function(hertz) return (hertz / 700):log1p() end,
    to_hertz = function(mels) return 700 * mels:expm1() end,
  },
}
SCALES.kaldi = { to_mel = SCALES.htk.to_mel }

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

  local scale = SCALES[options.scale]
  checks.expect(scale, "scale", '"slaney", "htk" or "kaldi"', options.scale)
  checks.expect(type(options.normalize) == "boolean", "normalize", "a boolean", options.normalize)

  local ends = scale.to_mel(tensa.tensor({ fmin, fmax }, "float64"))
  local edges = tensa.linspace(ends:get(1), ends:get(2), count + 2, "float64"):expand_dims(2)
  local bins = tensa.range(0, length // 2, 1, "float64") * rate / length
  if scale.to_hertz then
    edges = scale.to_hertz(edges)
  else
    bins = scale.to_mel(bins)
  end
  local low, peak, high = edges:slice { 1, -3 }, edges:slice { 2, -2 }, edges:slice { 3, -1 }
  local rising, falling = (bins - low) / (peak - low), (high - bins) / (high - peak)
  local height = options.normalize and scale.to_hertz and 2 / (high - low) or 1
  return (rising:minimum(falling):maximum(0) * height):cast "float32"
end
