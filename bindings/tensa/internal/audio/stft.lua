--- The short-time Fourier transform.
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local tensa = require "tensa"
local window_weights = require "tensa.internal.audio.window"

local OPTIONS = { "n_fft", "hop_length", "window", "center" }
local DEFAULTS = { n_fft = 2048, window = "hann", center = true }

-- Bounds each temporary on a device, in elements.
local BLOCK_SIZE = 1 << 22

--- `count` equal steps round a circle.
---@param count integer
---@return tensa.Tensor
local function angles(count)
  return tensa.range(0, count - 1, 1, "float64") * (2 * math.pi / count)
end

---@param samples tensa.Tensor
---@param window tensa.Tensor
---@param hop integer
---@return tensa.Tensor
local function by_fft(samples, window, hop)
  local fourier = features.load "fourier"
  local spectra <close> = fourier.frame_spectra(samples, window, hop)
  return spectra:transpose():contiguous()
end

--- Multiplies blocks of the DFT matrix by blocks of frames, which any device can do.
---@param samples tensa.Tensor
---@param window tensa.Tensor
---@param hop integer
---@return tensa.Tensor
local function by_matmul(samples, window, hop)
  local length, device = #window, samples.device
  local bins, frames = length // 2 + 1, 1 + (#samples - length) // hop
  local block = math.max(1, BLOCK_SIZE // length)
  local function from_zero(first, last)
    return tensa.range(first - 1, last - 1, 1, "int64", device)
  end

  -- A device may lack float64, and its float32 sines are less exact than these rounded ones.
  local circle = angles(length)
  local roots = tensa.stack { circle:cos(), -circle:sin() }:cast "float32":to(device)
  local offsets = from_zero(1, length)
  local spectra = tensa.zeros({ bins, frames }, "complex64", device)
  for first_bin = 1, bins, block do
    local last_bin = math.min(first_bin + block - 1, bins)
    local steps = from_zero(first_bin, last_bin):expand_dims(2) * offsets % length
    local waves <close> = roots:take(steps:flatten() + 1, 2):reshape(2, -1, length) * window
    for first = 1, frames, block do
      local last = math.min(first + block - 1, frames)
      local positions <close> = (offsets + 1):expand_dims(2) + from_zero(first, last) * hop
      local parts <close> = waves:matmul(samples:take(positions:flatten(), 1):reshape(length, -1))
      spectra[{ { first_bin, last_bin }, { first, last } }] = tensa.complex(parts[1], parts[2])
    end
  end
  return spectra
end

---@param samples any
---@param given any
---@return tensa.Tensor
return function(samples, given)
  samples = arguments.samples(samples)
  local options = checks.options(given, OPTIONS, DEFAULTS)
  local length = arguments.count(options.n_fft, "n_fft")
  local hop = options.hop_length == nil and math.max(1, length // 4)
    or checks.positive_integer(options.hop_length, "hop_length")
  checks.expect(type(options.center) == "boolean", "center", "a boolean", options.center)
  if options.center then
    samples = samples:pad({ { length // 2, length // 2 } }, { mode = "reflect" })
  elseif #samples < length then
    errors.fail("without center, n_fft (%d) cannot exceed the %d samples", length, #samples)
  end
  local transform = samples.device == "cpu" and by_fft or by_matmul
  return transform(samples, window_weights(options.window, length, samples, true), hop)
end
