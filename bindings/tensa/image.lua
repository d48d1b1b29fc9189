--- Declared and documented in meta/image.lua.
local features = require "tensa.internal.features"
local resizing = require "tensa.internal.resize"

---@type tensa.image
local image = {}
image.load = features.deferred("image_file", "image.load")
image.decode = features.deferred("image_file", "image.decode")
image.save = features.deferred("image_file", "image.save")
image.resize = resizing.resize
image.center_crop = resizing.center_crop
image.letterbox = resizing.letterbox

return image
