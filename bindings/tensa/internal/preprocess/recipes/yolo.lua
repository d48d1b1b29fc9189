--- YOLO's letterbox: the whole image, centred on a grey square.
local plain = require "tensa.internal.preprocess.image.plain"

---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(options)
  return plain.pipeline({
    resize = { fit = "letterbox", height = 640, width = 640, convention = "opencv" },
    crop = { height = 640, width = 640, rounding = "even", fill = 114 },
    rescale = 1 / 255,
  }, options)
end
