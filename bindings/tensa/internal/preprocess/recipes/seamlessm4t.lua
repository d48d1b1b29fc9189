--- SeamlessM4T and Wav2Vec2-BERT: Kaldi's filter bank, standardised, with frames joined in pairs.
local speech = require "tensa.internal.preprocess.speech"

---@param config tensa.preprocess.Config
---@return tensa.preprocess.Pipeline
return function(config)
  config:fixed { stride = 2, padding_side = "right" }
  config:default { num_mel_bins = 80, return_attention_mask = true }
  local settings = speech.settings(config)
  settings.bands = config:count("num_mel_bins", speech.MOST_BANDS)
  local fbank = speech.fbank(settings.rate, settings.bands, "povey")

  return speech.padded(settings, "input_features", function(clip)
    speech.check_two_frames(clip, speech.TWO_KALDI_FRAMES)
    local x = fbank(clip * 32768) -- Kaldi reads 16-bit integers
    x = (x - x:mean(1)) / (x:var(1, { ddof = 1 }) + 1e-7):sqrt()
    local odd = #x % 2
    local paired = x:pad({ { 0, odd }, { 0, 0 } }, { value = settings.padding_value })
    return {
      input_features = paired:reshape(-1, 2 * settings.bands),
      attention_mask = settings.has_mask and speech.ones(#x // 2, x):pad { { 0, odd } } or nil,
    }
  end)
end
