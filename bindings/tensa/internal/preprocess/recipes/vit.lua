--- ViT: stretches to a square.
local picture_config = require "tensa.internal.preprocess.picture_config"
local pictures = require "tensa.internal.preprocess.pictures"

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default {
    size = { height = 224, width = 224 },
    default_to_square = true,
    resample = 2, -- bilinear
    image_mean = 0.5,
    image_std = 0.5,
  }
  return pictures.pipeline(picture_config.steps(config))
end
