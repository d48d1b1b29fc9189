--- EnCodec and Mimi: the samples themselves, padded to whole chunks if the config has those.
local speech = require "tensa.internal.preprocess.speech"

---@param config tensa.preprocess.Config
---@param rate integer
---@return integer chunk
---@return integer stride
local function read_chunks(config, rate)
  if not (config:get "chunk_length_s" and config:get "overlap") then
    return 1, 1
  end
  local chunk, overlap = config:number "chunk_length_s" * rate, config:number "overlap"
  if not (chunk >= 1 and chunk <= speech.LONGEST_WINDOW) then
    config:fail("chunk_length_s", ("from 1 to %d samples"):format(speech.LONGEST_WINDOW))
  elseif not (overlap >= 0 and overlap <= 1) then
    config:fail("overlap", "from 0 to 1")
  end
  return math.floor(chunk), math.max(1, math.floor((1 - overlap) * math.floor(chunk)))
end

---@param config tensa.preprocess.Config
---@return tensa.preprocess.Pipeline
return function(config)
  config:default { sampling_rate = 24000 }
  config:reject("feature_size", 1)
  local settings = speech.settings(config)
  settings.chunk, settings.stride = read_chunks(config, settings.rate)
  return speech.codec(settings, function(count)
    return (count - 1) // settings.stride * settings.stride + settings.chunk
  end)
end
