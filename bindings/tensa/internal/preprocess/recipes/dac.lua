--- DAC: the samples themselves, padded to whole hops.
local speech = require "tensa.internal.preprocess.speech"

---@param config tensa.preprocess.Config
---@return tensa.preprocess.Pipeline
return function(config)
  config:default { hop_length = 512 }
  config:reject("feature_size", 1)
  local settings = speech.settings(config)
  settings.hop_length = config:count("hop_length", speech.LONGEST_WINDOW)
  return speech.codec(settings, function(count) return count + -count % settings.hop_length end)
end
