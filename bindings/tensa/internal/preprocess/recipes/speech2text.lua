--- Speech2Text: Kaldi's filter bank, with each band standardised over the clip.
local errors = require "tensa.internal.errors"
local speech = require "tensa.internal.preprocess.speech"

---@param config tensa.preprocess.Config
---@return tensa.preprocess.Pipeline
return function(config)
  -- At other rates, transformers' frames depend on whether torchaudio is installed.
  config:fixed { sampling_rate = 16000, padding_side = "right", return_attention_mask = true }
  config:default {
    num_mel_bins = 80, do_ceptral_normalize = true, normalize_means = true, normalize_vars = true,
  }
  config:reject("dither", 0)
  local settings, normalizes = speech.settings(config), config:flag "do_ceptral_normalize"
  settings.bands = config:count("num_mel_bins", speech.MOST_BANDS)
  settings.centers = config:flag "normalize_means" and normalizes
  settings.scales = config:flag "normalize_vars" and normalizes
  local fbank = speech.fbank(settings.rate, settings.bands, "povey")

  return speech.padded(settings, "input_features", function(clip)
    if settings.scales then speech.check_two_frames(clip, speech.TWO_KALDI_FRAMES) end
    local x = fbank(clip * 32768) -- Kaldi reads 16-bit integers
    if settings.scales and x:max(1):eq(x:min(1)):any() then
      errors.fail "a mel band that never changes, as in a silent clip, cannot be standardised"
    end
    x = settings.centers and x - x:mean(1) or x
    x = settings.scales and x / x:std(1) or x
    return { input_features = x, attention_mask = speech.ones(#x, x) }
  end)
end
