--- CLIP: scales the short side, and crops the middle.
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
  local steps = picture_config.steps(config)
  if config:flag "use_square_size" and steps.resize then
    -- transformers takes the class's own size here, whatever the config says.
    steps.resize = { fit = "stretch", height = 224, width = 224, filter = steps.resize.filter }
  end
  return pictures.pipeline(steps)
end
