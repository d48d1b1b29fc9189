--- Declared and documented in meta/image.lua.
local codecs = require "tensa.internal.media.codecs"
local resizing = require "tensa.internal.resize"

---@type tensa.image
local image = {}
image.load = codecs.deferred("image", "load")
image.decode = codecs.deferred("image", "decode")
image.save = codecs.deferred("image", "save")
image.resize = resizing.resize
image.center_crop = resizing.center_crop
image.letterbox = resizing.letterbox

return image
