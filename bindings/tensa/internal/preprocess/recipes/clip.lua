--- CLIP: scales the short side, and crops the middle.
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
  local steps = image_config.steps(config)
  if config:flag "use_square_size" and steps.resize then
    -- transformers takes the class's own size here, whatever the config says.
    steps.resize = { fit = "stretch", height = 224, width = 224, filter = steps.resize.filter }
  end
  return images.pipeline(steps, options)
end
