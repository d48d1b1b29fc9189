--- Declared and documented in meta/image.lua.
local blurring = require "tensa.internal.image.blurring"
local boxes = require "tensa.internal.image.boxes"
local colors = require "tensa.internal.image.colors"
local features = require "tensa.internal.features"
local public = require "tensa.internal.errors".public
local resizing = require "tensa.internal.image.resizing"
local warping = require "tensa.internal.image.warping"

---@type tensa.image
local image = {}
image.load = features.deferred("image_file", "image.load")
image.decode = features.deferred("image_file", "image.decode")
image.encode = features.deferred("image_file", "image.encode")
image.save = features.deferred("image_file", "image.save")
image.resize = public("image.resize", resizing.resize)
image.center_crop = public("image.center_crop", resizing.center_crop)
image.letterbox = public("image.letterbox", resizing.letterbox)
image.rotate = public("image.rotate", warping.rotate)
image.affine = public("image.affine", warping.affine)
image.blur = public("image.blur", blurring.blur)
image.grayscale = public("image.grayscale", colors.grayscale)
image.adjust = public("image.adjust", colors.adjust)
image.nms = public("image.nms", boxes.nms)
image.box_iou = public("image.box_iou", boxes.box_iou)
image.convert_boxes = public("image.convert_boxes", boxes.convert_boxes)
image.draw_boxes = public("image.draw_boxes", boxes.draw_boxes)

return image
