--- What the audio recipes share: their common settings, padding and masks.
local tensa = require "tensa"

---@class tensa.internal.SpeechSettings
---@field rate integer
---@field padding_value number
---@field pads_left boolean
---@field has_mask boolean

local speech = {}

local HIGHEST_RATE = 1 << 24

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

return speech
