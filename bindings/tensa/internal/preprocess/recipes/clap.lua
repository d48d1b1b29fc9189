--- CLAP: decibels in mel bands, of a clip that is repeated to fill ten seconds.
local audio = require "tensa.audio"
local image = require "tensa.image"
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"
local windowed = require "tensa.internal.preprocess.windowed"

local SILENCE = -100 -- decibels

---@param clip tensa.Tensor
---@param settings tensa.internal.SpeechSettings
---@return tensa.Tensor
local function fill_window(clip, settings)
  local window = math.max(settings.window, #clip)
  local copies = { pad = 1, repeatpad = window // #clip, ["repeat"] = window // #clip + 1 }
  clip = clip:tile { copies[settings.padding] }:slice { 1, window }
  return clip:pad { { 0, window - #clip } }
end

--- Four views of a clip: all of it shrunk to the window, and a window from each third. Where
--- transformers starts those at random within the thirds, these start in their middles.
---@param levels tensa.Tensor `{frames, bands}`
---@param frames integer in a window
---@return tensa.Tensor
local function fuse_views(levels, frames)
  local shrunk = image.resize(levels:expand_dims(3),
    { height = frames, width = levels.shape[2], convention = "tensorflow" })
  local views = { shrunk:squeeze(3) }
  for third = 1, 3 do
    local start = (#levels - frames) * (2 * third - 1) // 6
    views[third + 1] = levels:slice { start + 1, start + frames }
  end
  return tensa.stack(views, 1)
end

---@param config tensa.preprocess.Config
---@return tensa.internal.SpeechSettings
local function read_settings(config)
  config:fixed { padding_side = "right" }
  config:default {
    sampling_rate = 48000, feature_size = 64, hop_length = 480, max_length_s = 10,
    fft_window_size = 1024, frequency_min = 0, frequency_max = 14000, truncation = "fusion",
    padding = "repeatpad",
  }
  local settings = speech.settings(config)
  settings.has_mask = false
  settings.window = config:count("max_length_s", speech.LONGEST_WINDOW // settings.rate)
    * settings.rate
  settings.bands = config:count("feature_size", speech.MOST_BANDS)
  settings.n_fft = config:count("fft_window_size", speech.LONGEST_FRAME)
  settings.hop_length = speech.hop_length(config, settings.window, settings.n_fft)
  settings.fmin, settings.fmax = config:number "frequency_min", config:number "frequency_max"
  settings.padding, settings.fuses = config:get "padding", config:get "truncation" == "fusion"
  if not ({ pad = true, repeatpad = true, ["repeat"] = true })[settings.padding] then
    config:fail("padding", '"repeatpad", "repeat" or "pad"')
  elseif not settings.fuses and config:get "truncation" ~= "rand_trunc" then
    config:fail("truncation", '"fusion" or "rand_trunc"')
  elseif settings.n_fft % 2 == 1 then
    config:fail("fft_window_size", "even")
  end
  return settings
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  local settings = read_settings(config)
  local frames = settings.window // settings.hop_length + 1
  local framing = {
    n_fft = settings.n_fft, hop_length = settings.hop_length,
    filters = audio.mel_filters {
      rate = settings.rate // 2 * 2, n_fft = settings.n_fft, n_mels = settings.bands,
      fmin = settings.fmin, fmax = settings.fmax, scale = settings.fuses and "htk" or "slaney",
      normalize = not settings.fuses,
    },
  }

  local function row(clip)
    local bands = audio.spectrogram(fill_window(clip, settings), framing)
    local levels = (10 * bands:maximum(1e-10):log10()):transpose()
    local features = settings.fuses and fuse_views(levels, frames) or levels:expand_dims(1)
    -- With fusion, transformers marks a clip that comes alone as longer, whatever its length.
    local is_longer = settings.fuses or #clip > settings.window
    return {
      input_features = features,
      is_longer = tensa.tensor({ is_longer }, "bool", clip.device),
      attention_mask = speech.ones(features.shape[2], clip),
    }
  end
  return windowed(settings, options, {
    window = settings.window, width = frames, row = row,
    outputs = { input_features = SILENCE, is_longer = false },
  })
end
