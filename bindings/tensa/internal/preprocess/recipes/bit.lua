--- BiT, which DINOv2 uses: scales the short side, and crops the middle. Its defaults are CLIP's.
local picture_config = require "tensa.internal.preprocess.picture_config"
local pictures = require "tensa.internal.preprocess.pictures"

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default {
    size = { shortest_edge = 224 },
    resample = 3, -- bicubic
    do_center_crop = true,
    crop_size = 224,
    image_mean = pictures.CLIP.mean,
    image_std = pictures.CLIP.std,
  }
  return pictures.pipeline(picture_config.steps(config))
end
