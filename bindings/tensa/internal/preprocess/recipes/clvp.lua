--- CLVP: the log-mel spectrogram of a few seconds, with each band divided by its norm.
local audio = require "tensa.audio"
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"
local windowed = require "tensa.internal.preprocess.windowed"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default {
    sampling_rate = 22050, feature_size = 80, default_audio_length = 6, hop_length = 256,
    n_fft = 1024,
  }
  local settings = speech.settings(config)
  settings.has_mask = true
  settings.window = settings.rate
    * config:count("default_audio_length", speech.LONGEST_WINDOW // settings.rate)
  settings.bands = config:count("feature_size", speech.MOST_BANDS)
  settings.n_fft = config:count("n_fft", speech.LONGEST_FRAME)
  settings.hop_length = speech.hop_length(config, settings.window, settings.n_fft)
  settings.norms = config:get "mel_norms" or { 1 }
  local is_list, norms = pcall(tensa.tensor, settings.norms, "float32", options.device)
  if not is_list or norms.ndim ~= 1 or #norms ~= 1 and #norms ~= settings.bands then
    config:fail("mel_norms", "a number for each band")
  end
  local framing = {
    n_fft = settings.n_fft, hop_length = settings.hop_length,
    filters = audio.mel_filters {
      rate = settings.rate // 2 * 2, n_fft = settings.n_fft // 2 * 2, n_mels = settings.bands,
      fmax = 8000, scale = "htk",
    },
  }

  local function row(clip)
    local length = math.max(#clip, settings.window)
    local bands = audio.spectrogram(speech.pad(clip, length, settings), framing)
    return {
      input_features = bands:maximum(1e-5):log() / norms:expand_dims(2),
      attention_mask = speech.mask(clip, length, 1, settings),
    }
  end
  return windowed(settings, options, {
    window = settings.window, width = settings.window, row = row,
    outputs = { input_features = -math.huge },
    mend = function(batch)
      local x = batch.input_features
      batch.input_features = tensa.where(x:isfinite(), x, math.log(1e-5) / norms:expand_dims(2))
    end,
  })
end
