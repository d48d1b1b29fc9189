--- torchvision's evaluation transform for ImageNet classifiers, on a Pillow image.
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"

---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(options)
  return plain.pipeline({
    resize = { fit = "shortest_edge", shortest_edge = 256, filter = "bilinear" },
    crop = { height = 224, width = 224, rounding = "even" },
    rescale = 1 / 255,
    normalize = settings.IMAGENET,
  }, options)
end
