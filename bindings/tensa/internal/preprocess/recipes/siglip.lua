--- SigLIP: stretches to a square, though an integer size means the shortest edge.
local picture_config = require "tensa.internal.preprocess.picture_config"
local pictures = require "tensa.internal.preprocess.pictures"

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default {
    size = { height = 224, width = 224 },
    resample = 3, -- bicubic
    image_mean = 0.5,
    image_std = 0.5,
  }
  return pictures.pipeline(picture_config.steps(config))
end
