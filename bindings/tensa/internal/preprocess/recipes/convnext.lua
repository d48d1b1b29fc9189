--- ConvNeXt, which ResNet uses: crops a fraction of the image, or stretches from 384 up.
local picture_config = require "tensa.internal.preprocess.picture_config"
local pictures = require "tensa.internal.preprocess.pictures"

---@param config tensa.internal.Config
---@return tensa.internal.Pipeline
return function(config)
  config:default {
    size = { shortest_edge = 384 },
    crop_pct = 224 / 256,
    resample = 3, -- bicubic
    image_mean = 0.5,
    image_std = 0.5,
  }
  config:reject "do_pad"
  local fraction = config:get "crop_pct"
  local steps = picture_config.steps(config)
  local resize = steps.resize
  if not resize then
    return pictures.pipeline(steps)
  end

  local side = resize.shortest_edge or config:fail("size", "a shortest edge") --[[@as integer]]
  if side >= 384 then
    steps.resize = { fit = "stretch", height = side, width = side, filter = resize.filter }
    return pictures.pipeline(steps)
  end
  local edge = type(fraction) == "number" and fraction > 0 and math.floor(side / fraction) or 0
  if math.type(edge) ~= "integer" or edge < 1 or edge > picture_config.LONGEST_SIDE then
    config:fail("crop_pct", "a fraction of the image, such as 0.875")
  end
  if steps.crop and (steps.crop.height ~= side or steps.crop.width ~= side) then
    config:fail("crop_size", "the same as size, since a second crop is not supported")
  end
  steps.resize = { fit = "shortest_edge", shortest_edge = edge, filter = resize.filter }
  steps.crop = { height = side, width = side }
  return pictures.pipeline(steps)
end
