--- Parakeet and Canary: NeMo's log-mel spectrogram, with each band standardised over the clip.
local audio = require "tensa.audio"
local speech = require "tensa.internal.preprocess.speech"

---@param config tensa.preprocess.Config
---@return tensa.preprocess.Pipeline
return function(config)
  config:fixed { padding_side = "right", padding_value = 0 }
  config:default {
    feature_size = 80, hop_length = 160, n_fft = 512, win_length = 400, preemphasis = 0.97,
  }
  local settings = speech.settings(config)
  settings.bands = config:count("feature_size", speech.MOST_BANDS)
  settings.preemphasis = config:get "preemphasis" and config:number "preemphasis" or 0
  settings.n_fft = config:count("n_fft", speech.LONGEST_FRAME)
  settings.win_length = config:count("win_length", settings.n_fft)
  settings.hop_length = config:count "hop_length"
  if settings.n_fft % 2 + settings.win_length % 2 > 0 then
    config:fail("win_length", "even, as n_fft must be")
  end
  local framing = {
    n_fft = settings.n_fft, win_length = settings.win_length, hop_length = settings.hop_length,
    periodic = false, center = "zeros",
    filters = audio.mel_filters {
      rate = settings.rate, n_fft = settings.n_fft, n_mels = settings.bands,
    },
  }

  return speech.padded(settings, "input_features", function(clip)
    speech.check_two_frames(clip, 2 * settings.hop_length)
    local emphasized = clip - settings.preemphasis * clip:pad { { 1, 0 } }:slice { 1, -2 }
    local x = (audio.spectrogram(emphasized, framing) + 2 ^ -24):log():transpose()
    x = x:slice { 1, #clip // settings.hop_length } -- the last frame counts as padding
    x = (x - x:mean(1)) / (x:std(1, { ddof = 1 }) + 1e-5)
    return {
      input_features = x:pad { { 0, 1 }, { 0, 0 } },
      attention_mask = speech.ones(#x, x):pad { { 0, 1 } }:cast "bool",
    }
  end)
end
