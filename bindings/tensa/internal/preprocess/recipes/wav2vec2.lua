--- Wav2Vec2: the samples themselves, standardised, and padded to the longest clip.
local sounds = require "tensa.internal.preprocess.sounds"
local tensa = require "tensa"

---@class tensa.internal.Wav2Vec2Settings: tensa.internal.SoundSettings
---@field normalizes boolean

local shift_and_scale = tensa.fuse(function(x, mean, deviation) return (x - mean) / deviation end)

---@param samples tensa.Tensor
---@return tensa.Tensor
local function standardize(samples)
  return shift_and_scale(samples, samples:mean(1), (samples:var(1) + 1e-7):sqrt())
end

---@param clip tensa.Tensor
---@param length integer
---@param settings tensa.internal.Wav2Vec2Settings
---@return tensa.Tensor
local function row_of(clip, length, settings)
  if not settings.normalizes then
    return sounds.pad(clip, length, settings)
  elseif settings.has_mask then
    return sounds.pad(standardize(clip), length, settings)
  end
  -- Without a mask, transformers counts the padding as samples.
  return standardize(sounds.pad(clip, length, settings))
end

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default { do_normalize = true }
  config:reject("feature_size", 1)
  local settings = sounds.settings(config) --[[@as tensa.internal.Wav2Vec2Settings]]
  settings.normalizes = config:flag "do_normalize"
  if settings.pads_left and settings.normalizes and settings.has_mask then
    -- transformers would take the padding for the samples, and overwrite the samples.
    config:fail("padding_side", '"right" when do_normalize and return_attention_mask are on')
  end

  return sounds.pipeline(settings, function(clips, device)
    local length = 0
    for _, clip in ipairs(clips) do
      length = math.max(length, #clip)
    end
    local batch = tensa.zeros({ #clips, length }, "float32", device)
    for row, clip in ipairs(clips) do
      batch[row] = row_of(clip, length, settings)
    end
    local outputs = { input_values = batch }
    if settings.has_mask then
      local positions = tensa.range(1, length, 1, "int64", device)
      outputs.attention_mask = sounds.mask(clips, length, positions, settings)
    end
    return outputs
  end)
end
