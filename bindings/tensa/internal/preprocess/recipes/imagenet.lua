--- torchvision's evaluation transform for ImageNet classifiers, on a Pillow image.
local images = require "tensa.internal.preprocess.images"

---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(options)
  return images.pipeline({
    resize = { fit = "shortest_edge", shortest_edge = 256, filter = "bilinear" },
    crop = { height = 224, width = 224, rounding = "even" },
    rescale = 1 / 255,
    normalize = images.IMAGENET,
  }, options)
end
