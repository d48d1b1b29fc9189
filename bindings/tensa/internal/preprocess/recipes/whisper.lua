--- Whisper: the log-mel spectrogram of a chunk of fixed length.
local audio = require "tensa.audio"
local sounds = require "tensa.internal.preprocess.sounds"
local tensa = require "tensa"

---@class tensa.internal.WhisperSettings: tensa.internal.SoundSettings
---@field longest integer
---@field n_fft integer
---@field hop_length integer
---@field n_mels integer

local HIGHEST_HERTZ = 8000 -- at any rate
local DECADES_KEPT = 8 -- below a clip's loudest band

-- Far beyond any model, and small enough that a config cannot ask for endless work.
local LONGEST_CHUNK, LONGEST_FRAME, MOST_BANDS, LARGEST_SPECTRUM = 1 << 26, 8192, 1024, 1 << 27

local power = tensa.fuse(function(z) return z:real() * z:real() + z:imag() * z:imag() end)
local log_level = tensa.fuse(function(bands) return bands:maximum(1e-10):log10() end)
local rescale = tensa.fuse(function(levels, floor) return (levels:maximum(floor) + 4) / 4 end)

---@param clip tensa.Tensor
---@param filters tensa.Tensor
---@param settings tensa.internal.WhisperSettings
---@return tensa.Tensor features that may stop early, if the frames left out equal the last one
local function log_mel(clip, filters, settings)
  local n_fft, hop = settings.n_fft, settings.hop_length
  local length = settings.longest
  if not settings.pads_left then
    length = math.min(length, #clip + n_fft + 2 * hop) -- ends in frames of padding alone
  end
  local padded <close> = sounds.pad(clip, length, settings)
  local spectra <close> = audio.stft(padded, { n_fft = n_fft, hop_length = hop })
  local levels = log_level(filters:matmul(power(spectra:slice({}, { 1, -2 }))))
  return rescale(levels, levels:max { 1, 2 } - DECADES_KEPT)
end

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default { feature_size = 80, n_fft = 400, hop_length = 160, chunk_length = 30 }
  config:reject("dither", 0)
  config:get "do_normalize" -- transformers heeds it only as an argument of a call
  local settings = sounds.settings(config) --[[@as tensa.internal.WhisperSettings]]
  settings.longest = config:count("chunk_length", LONGEST_CHUNK // settings.rate) * settings.rate
  settings.n_fft = config:count("n_fft", LONGEST_FRAME)
  settings.hop_length = config:count "hop_length"
  settings.n_mels = config:count("feature_size", MOST_BANDS)
  if settings.n_fft % 2 == 1 then
    config:fail("n_fft", "even") -- or transformers' frames, filters and mask do not line up
  elseif settings.hop_length > settings.longest then
    config:fail("hop_length", "no longer than a chunk")
  end

  local frames = settings.longest // settings.hop_length
  if frames * math.max(settings.n_fft // 2 + 1, settings.n_mels) > LARGEST_SPECTRUM then
    config:fail("hop_length", ("long enough for a spectrum of %d values"):format(LARGEST_SPECTRUM))
  end
  local mel_filters = audio.mel_filters {
    rate = settings.rate // 2 * 2, -- transformers rounds the top bin's frequency down
    n_fft = settings.n_fft,
    n_mels = settings.n_mels,
    fmax = HIGHEST_HERTZ,
  }

  return sounds.pipeline(settings, function(clips, device)
    local filters = mel_filters:to(device)
    local batch = tensa.zeros({ #clips, settings.n_mels, frames }, "float32", device)
    for row, clip in ipairs(clips) do
      local features = log_mel(clip, filters, settings)
      batch[row] = features:pad({ { 0, 0 }, { 0, frames - features.shape[2] } }, { mode = "edge" })
    end
    local outputs = { input_features = batch }
    if settings.has_mask then
      local centres = tensa.range(0, frames - 1, 1, "int64", device) * settings.hop_length + 1
      outputs.attention_mask = sounds.mask(clips, settings.longest, centres, settings)
    end
    return outputs
  end)
end
