--- YOLO's letterbox: the whole picture, centred on a grey square.
local pictures = require "tensa.internal.preprocess.pictures"

---@return tensa.internal.Pipeline
return function()
  return pictures.pipeline {
    resize = { fit = "letterbox", height = 640, width = 640, convention = "opencv" },
    crop = { height = 640, width = 640, rounding = "even", fill = 114 },
    rescale = 1 / 255,
  }
end
