--- The power in each frame of a clip, framed as librosa, PyTorch or Kaldi does it.
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"
local window_weights = require "tensa.internal.audio.window"

local OPTIONS = {
  "n_fft", "win_length", "hop_length", "window", "periodic", "center", "remove_dc", "preemphasis",
  "filters",
}
local DEFAULTS = {
  n_fft = 2048, window = "hann", periodic = true, center = "reflect", remove_dc = false,
  preemphasis = 0,
}
local CENTERS = { reflect = "reflect", zeros = "constant" }

-- Frames are transformed in blocks of this many elements, which stay in the cache.
local BLOCK_SIZE = 1 << 16

local power = tensa.fuse(function(z)
  return (z:real() * z:real() + z:imag() * z:imag()):cast "float32"
end)
local emphasize = tensa.fuse(function(x, before, factor) return x - factor * before end)

---@param given any
---@param samples tensa.Tensor
---@return table<string, any>
local function read_options(given, samples)
  local options = checks.options(given, OPTIONS, DEFAULTS)
  options.n_fft = arguments.count(options.n_fft, "n_fft")
  local length = arguments.count(options.win_length or options.n_fft, "win_length")
  checks.expect(length <= options.n_fft, "win_length", "at most n_fft", length)
  options.hop_length = checks.positive_integer(options.hop_length or math.max(1, length // 4),
    "hop_length")
  for _, flag in ipairs { "periodic", "remove_dc" } do
    checks.expect(type(options[flag]) == "boolean", flag, "a boolean", options[flag])
  end
  checks.expect(options.center == false or CENTERS[options.center], "center",
    '"reflect", "zeros" or false', options.center)
  checks.expect(type(options.preemphasis) == "number", "preemphasis", "a number",
    options.preemphasis)
  local filters, bins = options.filters, options.n_fft // 2 + 1
  checks.expect(filters == nil or checks.is_tensor(filters) and filters.ndim == 2
    and filters.shape[2] == bins, "filters", ("a matrix of %d columns"):format(bins), filters)
  options.filters = filters and filters:to(samples.device)
  options.weights = window_weights(options.window, length, samples, options.periodic)
  return options
end

---@param frames tensa.Tensor `{count, win_length}`
---@param options table<string, any>
---@return tensa.Tensor
local function bands_of(frames, options)
  if options.remove_dc then
    frames = frames - frames:mean(2, { keepdims = true })
  end
  if options.preemphasis ~= 0 then
    local before = frames:pad({ { 0, 0 }, { 1, 0 } }, { mode = "edge" }):slice({}, { 1, -2 })
    frames = emphasize(frames, before, options.preemphasis)
  end
  local powers = power(tensa.fft.rfft(frames * options.weights, { n = options.n_fft })):transpose()
  return options.filters and options.filters:matmul(powers) or powers
end

---@param samples any
---@param given any
---@return tensa.Tensor
return function(samples, given)
  samples = arguments.samples(samples)
  -- A logarithm usually follows, which would magnify float32's error in a faint band.
  samples = samples.device == "cpu" and samples:cast "float64" or samples
  local options = read_options(given, samples)
  local length, hop = #options.weights, options.hop_length
  if options.center then
    samples = samples:pad({ { length // 2, length // 2 } }, { mode = CENTERS[options.center] })
  elseif #samples < length then
    errors.fail("%d samples are fewer than one frame of %d", #samples, length)
  end
  local frames, blocks = samples:windows(length, 1, { step = hop }), {}
  local count = math.max(1, BLOCK_SIZE // options.n_fft)
  for first = 1, #frames, count do
    blocks[#blocks + 1] = bands_of(frames:slice { first, first + count - 1 }, options)
  end
  return tensa.concat(blocks, 2)
end
