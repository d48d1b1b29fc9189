--- ConvNeXt, which ResNet uses: crops a fraction of the image, or stretches from 384 up.
local image_config = require "tensa.internal.preprocess.image_config"
local images = require "tensa.internal.preprocess.images"

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(config, options)
  config:default {
    size = { shortest_edge = 384 },
    crop_pct = 224 / 256,
    resample = 3, -- bicubic
    image_mean = 0.5,
    image_std = 0.5,
  }
  config:reject "do_pad"
  local fraction = config:get "crop_pct"
  local steps = image_config.steps(config)
  local resize = steps.resize
  if not resize then
    return images.pipeline(steps, options)
  end

  local side = resize.shortest_edge or config:fail("size", "a shortest edge") --[[@as integer]]
  if side >= 384 then
    steps.resize = { fit = "stretch", height = side, width = side, filter = resize.filter }
    return images.pipeline(steps, options)
  end
  local edge = type(fraction) == "number" and fraction > 0 and math.floor(side / fraction) or 0
  if math.type(edge) ~= "integer" or edge < 1 or edge > image_config.LONGEST_SIDE then
    config:fail("crop_pct", "a fraction of the image, such as 0.875")
  end
  if steps.crop and (steps.crop.height ~= side or steps.crop.width ~= side) then
    config:fail("crop_size", "the same as size, since a second crop is not supported")
  end
  steps.resize = { fit = "shortest_edge", shortest_edge = edge, filter = resize.filter }
  steps.crop = { height = side, width = side }
  return images.pipeline(steps, options)
end
