--- SigLIP: stretches to a square, though an integer size means the shortest edge.
local image_config = require "tensa.internal.preprocess.image_config"
local images = require "tensa.internal.preprocess.images"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default {
    size = { height = 224, width = 224 },
    resample = 3, -- bicubic
    image_mean = 0.5,
    image_std = 0.5,
  }
  return images.pipeline(image_config.steps(config), options)
end
