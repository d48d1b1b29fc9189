--- DETR: keeps the whole picture, pads the batch to one size, and masks the padding.
local picture_config = require "tensa.internal.preprocess.picture_config"
local pictures = require "tensa.internal.preprocess.pictures"

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default { pad_and_return_pixel_mask = true, max_size = 1333 }
  config:default {
    resample = 2, -- bilinear
    image_mean = pictures.IMAGENET.mean,
    image_std = pictures.IMAGENET.std,
    do_pad = config:flag "pad_and_return_pixel_mask",
  }
  config:reject "do_center_crop"
  config:get "do_convert_annotations" -- has no effect on the picture

  local size = config:get "size"
  if not size then
    config:set("size", { shortest_edge = 800, longest_edge = 1333 })
  elseif type(size) == "number" then
    config:set("size", { shortest_edge = size, longest_edge = config:count "max_size" })
  end
  local steps = picture_config.steps(config)
  if steps.resize and steps.resize.fit == "shortest_edge" then
    config:fail("size", "given a longest_edge too")
  end
  if steps.pad then
    steps.pad.mask = true
  end
  return pictures.pipeline(steps)
end
