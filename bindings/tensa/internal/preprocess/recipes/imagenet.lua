--- torchvision's evaluation transform for ImageNet classifiers, on a Pillow image.
local pictures = require "tensa.internal.preprocess.pictures"

---@return tensa.internal.Pipeline
return function()
  return pictures.pipeline {
    resize = { fit = "shortest_edge", shortest_edge = 256, filter = "bilinear" },
    crop = { height = 224, width = 224, rounding = "even" },
    rescale = 1 / 255,
    normalize = pictures.IMAGENET,
  }
end
