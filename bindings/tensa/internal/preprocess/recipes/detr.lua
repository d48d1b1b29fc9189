--- DETR: keeps the whole image, pads the batch to one size, and masks the padding.
local image_config = require "tensa.internal.preprocess.image_config"
local images = require "tensa.internal.preprocess.images"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default { pad_and_return_pixel_mask = true, max_size = 1333 }
  config:default {
    resample = 2, -- bilinear
    image_mean = images.IMAGENET.mean,
    image_std = images.IMAGENET.std,
    do_pad = config:flag "pad_and_return_pixel_mask",
  }
  config:reject "do_center_crop"
  config:ignore { "do_convert_annotations", "format", "max_size" } -- no effect on the image

  local size = config:get "size"
  if not size then
    config:set("size", { shortest_edge = 800, longest_edge = 1333 })
  elseif type(size) == "number" then
    config:set("size", { shortest_edge = size, longest_edge = config:count "max_size" })
  end
  local steps = image_config.steps(config)
  if steps.resize and steps.resize.fit == "shortest_edge" then
    config:fail("size", "given a longest_edge too")
  end
  if steps.pad then
    steps.pad.mask = true
  end
  return images.pipeline(steps, options)
end
