--- Declared and documented in meta/image.lua.
local on_first_use = require "tensa.internal.media.on_first_use"
local resizing = require "tensa.internal.resize"

---@type tensa.image
local image = {}
image.resize = resizing.resize
image.center_crop = resizing.center_crop
image.letterbox = resizing.letterbox

on_first_use(image, {
  owner = "image",
  name = "tensa.internal.image_file",
  functions = { load = true, decode = true, save = true },
  packages = "libjpeg-dev libpng-dev libwebp-dev libexif-dev",
})

return image
