--- Whisper: the log-mel spectrogram of a clip that is padded to a window, usually of 30 s.
local audio = require "tensa.audio"
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"

---@class tensa.internal.WhisperSettings: tensa.internal.SpeechSettings
---@field longest integer the samples in a window
---@field long? "chunk"|"truncate"
---@field n_fft integer
---@field hop_length integer
---@field n_mels integer

local HIGHEST_HERTZ = 8000 -- at any rate
local DECADES_KEPT = 8 -- below a clip's loudest band
local SILENCE = -1.5 -- the lowest that a feature can be

-- Far beyond any model, and small enough that a config cannot ask for endless work.
local LONGEST_CHUNK, LONGEST_FRAME, MOST_BANDS, LARGEST_SPECTRUM = 1 << 26, 8192, 1024, 1 << 27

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
  return settings
end

--- Beside a long clip, each row goes on in silence, which is as faint as its loudest band allows.
---@param batch table<string, tensa.Tensor>
---@param settings tensa.internal.WhisperSettings
---@return table<string, tensa.Tensor>
local function finish(batch, settings)
  local features = batch.input_features
  if features.shape[3] > settings.longest // settings.hop_length then
    local faintest = features:max({ 2, 3 }, { keepdims = true }) - DECADES_KEPT / 4
    batch.input_features = features:maximum(faintest)
  elseif not settings.has_mask then
    batch.attention_mask = nil
  end
  return batch
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  local settings = read_settings(config)
  settings.long = options.long ~= "keep" and options.long or nil
  local window, hop = settings.longest, settings.hop_length
  local filters = audio.mel_filters {
    rate = settings.rate // 2 * 2, -- transformers rounds the top bin's frequency down
    n_fft = settings.n_fft,
    n_mels = settings.n_mels,
    fmax = HIGHEST_HERTZ,
  }:to(options.device)
  local pads_batch = options.long == "keep" and not options.independent

  local function one_row(clip)
    local length = math.max(window, #clip)
    local has_mask = settings.has_mask or pads_batch or length // hop > window // hop
    return {
      input_features = log_mel(clip, filters, settings),
      attention_mask = has_mask and speech.mask(clip, length, hop, settings) or nil,
    }
  end

  local function row_per_window(clip)
    local features, masks = {}, {}
    for first = 1, #clip, window do
      local row = one_row(clip:slice { first, first + window - 1 })
      features[#features + 1], masks[#masks + 1] = row.input_features, row.attention_mask
    end
    local mask = masks[1] and tensa.stack(masks, 1)
    return { input_features = tensa.stack(features, 1), attention_mask = mask }
  end

  local pipeline = { media = "audio", rate = settings.rate, settings = settings, sample = one_row }
  if options.long == "truncate" then
    pipeline.sample = function(clip) return one_row(clip:slice { 1, window }) end
  elseif options.long == "chunk" then
    pipeline.sample = row_per_window
    pipeline.collate = { input_features = "concat", attention_mask = "concat" }
  elseif pads_batch then
    pipeline.collate = {
      input_features = speech.padding(SILENCE, settings),
      attention_mask = speech.padding(0, settings),
    }
    pipeline.finish = function(batch) return finish(batch, settings) end
  end
  return pipeline
end
