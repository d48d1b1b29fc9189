--- The Audio Spectrogram Transformer: a fixed number of frames of Kaldi's filter bank.
local speech = require "tensa.internal.preprocess.speech"
local windowed = require "tensa.internal.preprocess.windowed"

local FRAME, HOP = 400, 160

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  -- At other rates, transformers' frames depend on whether torchaudio is installed.
  config:fixed { sampling_rate = 16000, padding_side = "right" }
  config:default {
    num_mel_bins = 128, max_length = 1024, do_normalize = true, mean = -4.2677393, std = 4.5689974,
  }
  local settings = speech.settings(config)
  settings.has_mask = false
  settings.bands = config:count("num_mel_bins", speech.MOST_BANDS)
  settings.frames = config:count("max_length", speech.LONGEST_WINDOW // speech.MOST_BANDS)
  local normalizes = config:flag "do_normalize"
  settings.mean = normalizes and config:number "mean" or 0
  settings.scale = normalizes and 2 * config:number "std" or 1
  local fbank = speech.fbank(settings.rate, settings.bands, "hann")

  local function row(clip)
    local frames = #clip < FRAME and 0 or 1 + (#clip - FRAME) // HOP
    local spare = math.max(settings.frames - frames, 0)
    local features = fbank(speech.pad(clip, math.max(#clip, FRAME), settings)):slice { 1, frames }
    return {
      input_values = (features:pad { { 0, spare }, { 0, 0 } } - settings.mean) / settings.scale,
      attention_mask = speech.ones(frames, clip):pad { { 0, spare } },
    }
  end
  return windowed(settings, options, {
    window = FRAME + (settings.frames - 1) * HOP, width = settings.frames, row = row,
    outputs = { input_values = -settings.mean / settings.scale },
  })
end
