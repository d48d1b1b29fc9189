--- Whisper: the log-mel spectrogram of a clip that is padded to a window, usually of 30 s.
local audio = require "tensa.audio"
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"
local windowed = require "tensa.internal.preprocess.windowed"

---@class tensa.internal.WhisperSettings: tensa.internal.SpeechSettings
---@field longest integer the samples in a window
---@field n_fft integer
---@field hop_length integer
---@field n_mels integer

local HIGHEST_HERTZ = 8000 -- at any rate
local DECADES_KEPT = 8 -- below a clip's loudest band
local SILENCE = -1.5 -- the lowest that a feature can be

local power = tensa.fuse(function(z) return z:real() * z:real() + z:imag() * z:imag() end)
local log_level = tensa.fuse(function(bands) return bands:maximum(1e-10):log10() end)
local rescale = tensa.fuse(function(levels, floor) return (levels:maximum(floor) + 4) / 4 end)

---@param clip tensa.Tensor
---@param filters tensa.Tensor
---@param settings tensa.internal.WhisperSettings
---@return tensa.Tensor
local function log_mel(clip, filters, settings)
  local n_fft, hop = settings.n_fft, settings.hop_length
  local whole = math.max(settings.longest, #clip)
  -- Frames of padding alone are all the same, so one is worked out and the rest are copies.
  local length = settings.pads_left and whole or math.min(whole, #clip + n_fft + 2 * hop)
  local padded <close> = speech.pad(clip, length, settings)
  local spectra <close> = audio.stft(padded, { n_fft = n_fft, hop_length = hop })
  local levels = log_level(filters:matmul(power(spectra:slice({}, { 1, -2 }))))
  local features = rescale(levels, levels:max { 1, 2 } - DECADES_KEPT)
  return features:pad({ { 0, 0 }, { 0, whole // hop - length // hop } }, { mode = "edge" })
end

---@param config tensa.preprocess.Config
---@return tensa.internal.WhisperSettings
local function read_settings(config)
  config:default { feature_size = 80, n_fft = 400, hop_length = 160, chunk_length = 30 }
  config:reject("dither", 0)
  -- transformers works the last three out for itself, and heeds the first only in a call.
  config:ignore { "do_normalize", "mel_filters", "n_samples", "nb_max_frames" }
  local settings = speech.settings(config) --[[@as tensa.internal.WhisperSettings]]
  local seconds = config:count("chunk_length", speech.LONGEST_WINDOW // settings.rate)
  settings.longest = seconds * settings.rate
  settings.n_fft = config:count("n_fft", speech.LONGEST_FRAME)
  settings.n_mels = config:count("feature_size", speech.MOST_BANDS)
  if settings.n_fft % 2 == 1 then
    config:fail("n_fft", "even") -- or transformers' frames, filters and mask do not line up
  end
  settings.hop_length = speech.hop_length(config, settings.longest,
    math.max(settings.n_fft // 2 + 1, settings.n_mels))
  return settings
end

--- Beside a long clip, each row goes on in silence, which is as faint as its loudest band allows.
---@param batch table<string, tensa.Tensor>
local function raise_silence(batch)
  local loudest = batch.input_features:max({ 2, 3 }, { keepdims = true })
  batch.input_features = batch.input_features:maximum(loudest - DECADES_KEPT / 4)
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  local settings = read_settings(config)
  local window, hop = settings.longest, settings.hop_length
  local filters = audio.mel_filters {
    rate = settings.rate // 2 * 2, -- transformers rounds the top bin's frequency down
    n_fft = settings.n_fft,
    n_mels = settings.n_mels,
    fmax = HIGHEST_HERTZ,
  }:to(options.device)
  local function row(clip)
    return {
      input_features = log_mel(clip, filters, settings),
      attention_mask = speech.mask(clip, math.max(window, #clip), hop, settings),
    }
  end
  return windowed(settings, options, {
    window = window, width = window // hop, row = row, outputs = { input_features = SILENCE },
    mend = raise_silence,
  })
end
