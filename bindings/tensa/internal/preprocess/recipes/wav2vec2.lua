--- Wav2Vec2: the samples themselves, standardised, and padded to the longest clip.
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"

---@class tensa.internal.Wav2Vec2Settings: tensa.internal.SpeechSettings
---@field normalizes boolean

local shift_and_scale = tensa.fuse(function(x, mean, deviation) return (x - mean) / deviation end)

---@param samples tensa.Tensor
---@return tensa.Tensor
local function standardize(samples)
  return shift_and_scale(samples, samples:mean(1), (samples:var(1) + 1e-7):sqrt())
end

---@param batch table<string, tensa.Tensor>
---@return table<string, tensa.Tensor>
local function standardize_rows(batch)
  local values = batch.input_values
  for row = 1, #values do
    values[row] = standardize(values[row])
  end
  return batch
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default { do_normalize = true }
  config:reject("feature_size", 1)
  local settings = speech.settings(config) --[[@as tensa.internal.Wav2Vec2Settings]]
  settings.normalizes = config:flag "do_normalize"
  if settings.pads_left and settings.normalizes and settings.has_mask then
    -- transformers would take the padding for the samples, and overwrite the samples.
    config:fail("padding_side", '"right" when do_normalize and return_attention_mask are on')
  end

  -- Without a mask, transformers counts a batch's padding as samples.
  local counts_padding = settings.normalizes and not settings.has_mask and not options.independent
  local pipeline = speech.padded(settings, "input_values", function(clip)
    return {
      input_values = settings.normalizes and not counts_padding and standardize(clip) or clip,
      attention_mask = settings.has_mask and speech.ones(#clip, clip) or nil,
    }
  end)
  pipeline.finish = counts_padding and standardize_rows or nil
  return pipeline
end
