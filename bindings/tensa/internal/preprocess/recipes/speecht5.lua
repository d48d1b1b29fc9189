--- SpeechT5's input is Wav2Vec2's, with other defaults. The spectrogram's settings are for targets.
local wav2vec2 = require "tensa.internal.preprocess.recipes.wav2vec2"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default { do_normalize = false, return_attention_mask = true }
  return wav2vec2(config, options)
end
