--- Keras's load_img and preprocess_input, for VGG and ResNet50.
local plain = require "tensa.internal.preprocess.image.plain"

---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
return function(options)
  return plain.pipeline({
    resize = { fit = "stretch", height = 224, width = 224, filter = "nearest" },
    bgr = true,
    normalize = { mean = { 103.939, 116.779, 123.68 }, std = { 1, 1, 1 } },
    channels_last = true,
  }, options)
end
