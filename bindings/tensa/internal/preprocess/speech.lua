--- What the audio recipes share: settings, padding and masks.
local audio = require "tensa.audio"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

---@class tensa.internal.SpeechSettings
---@field rate integer
---@field padding_value number
---@field pads_left boolean
---@field has_mask boolean
---@field [string] any whatever else the results depend on

local speech = {}

-- Far beyond any model, and small enough that a config cannot ask for endless work.
speech.LONGEST_WINDOW, speech.LONGEST_FRAME, speech.MOST_BANDS = 1 << 26, 8192, 1024
local HIGHEST_RATE, LARGEST_SPECTRUM = 1 << 24, 1 << 27

speech.TWO_KALDI_FRAMES = 400 + 160 -- in samples

---@param config tensa.preprocess.Config
---@return tensa.internal.SpeechSettings
function speech.settings(config)
  config:default { sampling_rate = 16000, padding_value = 0, padding_side = "right" }
  local side = config:get "padding_side"
  if side ~= "left" and side ~= "right" then
    config:fail("padding_side", '"left" or "right"')
  end
  return {
    rate = config:count("sampling_rate", HIGHEST_RATE),
    padding_value = config:number "padding_value",
    pads_left = side == "left",
    has_mask = config:flag "return_attention_mask",
  }
end

---@param clip tensa.Tensor
---@param length integer
---@param settings tensa.internal.SpeechSettings
---@return tensa.Tensor
function speech.pad(clip, length, settings)
  local margin = settings.pads_left and { length - #clip, 0 } or { 0, length - #clip }
  return clip:pad({ margin }, { value = settings.padding_value })
end

--- The collate rule that pads as `speech.pad` does.
---@param value number
---@param settings tensa.internal.SpeechSettings
---@return table
function speech.padding(value, settings)
  return { "pad", value = value, side = settings.pads_left and "left" or "right" }
end

--- 1 for each frame of a padded clip whose centre falls on a real sample.
---@param clip tensa.Tensor
---@param length integer once it is padded
---@param hop integer
---@param settings tensa.internal.SpeechSettings
---@return tensa.Tensor
function speech.mask(clip, length, hop, settings)
  local centres = tensa.range(0, length // hop - 1, 1, "int64", clip.device) * hop
  return (settings.pads_left and centres:ge(length - #clip) or centres:lt(#clip)):cast "int32"
end

---@param count integer
---@param like tensa.Tensor gives the device
---@return tensa.Tensor
function speech.ones(count, like)
  return tensa.ones({ count }, "int32", like.device)
end

--- The hop of a spectrogram of `window` samples that has `height` values in each frame.
---@param config tensa.preprocess.Config
---@param window integer
---@param height integer
---@return integer
function speech.hop_length(config, window, height)
  local hop = config:count "hop_length"
  if hop > window then
    config:fail("hop_length", "no longer than a chunk")
  elseif window // hop * height > LARGEST_SPECTRUM then
    config:fail("hop_length", ("long enough for a spectrum of %d values"):format(LARGEST_SPECTRUM))
  end
  return hop
end

--- Kaldi's log-mel filter bank, with frames of 25 ms every 10 ms at 16 kHz.
---@param rate integer
---@param bands integer
---@param window string
---@return fun(clip: tensa.Tensor): tensa.Tensor features `{frames, bands}`
function speech.fbank(rate, bands, window)
  local framing = {
    n_fft = 512, win_length = 400, hop_length = 160, center = false, window = window,
    periodic = false, remove_dc = true, preemphasis = 0.97,
    filters = audio.mel_filters {
      rate = rate, n_fft = 512, n_mels = bands, fmin = 20, fmax = rate // 2, scale = "kaldi",
    },
  }
  return function(clip)
    return audio.spectrogram(clip, framing):maximum(2 ^ -23):log():transpose() -- float32's epsilon
  end
end

--- One frame has no spread to divide by, so transformers gives NaN for it.
---@param clip tensa.Tensor
---@param least integer samples in two frames
function speech.check_two_frames(clip, least)
  if #clip < least then
    errors.fail("the clip is too short to standardise: it has %d samples, and two frames need %d",
      #clip, least)
  end
end

--- A pipeline that pads `output` to the longest clip, and its mask with zeros.
---@param settings tensa.internal.SpeechSettings
---@param output string
---@param sample fun(clip: tensa.Tensor): table<string, tensa.Tensor>
---@return tensa.preprocess.Pipeline
function speech.padded(settings, output, sample)
  local collate = {
    [output] = speech.padding(settings.padding_value, settings),
    attention_mask = speech.padding(0, settings),
    padding_mask = speech.padding(0, settings),
  }
  return {
    media = "audio", rate = settings.rate, settings = settings, sample = sample, collate = collate,
  }
end

--- The pipeline of a neural codec, whose input has an axis for its one channel.
---@param settings tensa.internal.SpeechSettings
---@param padded_length fun(count: integer): integer
---@return tensa.preprocess.Pipeline
function speech.codec(settings, padded_length)
  return speech.padded(settings, "input_values", function(clip)
    local length = padded_length(#clip)
    return {
      input_values = speech.pad(clip, length, settings):expand_dims(1),
      padding_mask = speech.mask(clip, length, 1, settings),
    }
  end)
end

return speech
