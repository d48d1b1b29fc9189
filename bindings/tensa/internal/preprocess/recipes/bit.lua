--- BiT, which DINOv2 uses: scales the short side, and crops the middle. Its defaults are CLIP's.
local image_config = require "tensa.internal.preprocess.image_config"
local images = require "tensa.internal.preprocess.images"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default {
    size = { shortest_edge = 224 },
    resample = 3, -- bicubic
    do_center_crop = true,
    crop_size = 224,
    image_mean = images.CLIP.mean,
    image_std = images.CLIP.std,
  }
  return images.pipeline(image_config.steps(config), options)
end
