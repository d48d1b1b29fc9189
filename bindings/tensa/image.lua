local on_first_use = require "tensa.internal.media.on_first_use"

---@class tensa.image.LoadOptions
---@field mode? "rgb"|"gray"|"rgba" `"rgb"` by default
---@field exif? boolean `false` keeps the stored orientation
---@field dtype? "uint8"|"uint16" `"uint16"` keeps 16 bits, and scales 8-bit files to 0..65535
---@field max_pixels? integer a larger picture is refused; 500 million by default

---@class tensa.image.SaveOptions
---@field quality? integer of a JPEG, from 1 to 100; 75 by default

--- Pictures, as tensors of shape `{height, width, channels}`.
---@class tensa.image
--- Reads a JPEG, PNG or WebP file, whatever its name says.
---@field load fun(path: string, options?: tensa.image.LoadOptions): tensa.Tensor
--- The same as `load`, for a file's content.
---@field decode fun(bytes: string, options?: tensa.image.LoadOptions): tensa.Tensor
--- Writes a PNG or a JPEG, by the path's extension. A failure leaves any old file whole.
---@field save fun(path: string, picture: tensa.Tensor, options?: tensa.image.SaveOptions)
local image = {}

on_first_use(image, {
  owner = "image",
  name = "tensa.internal.image_file",
  functions = { load = true, decode = true, save = true },
  packages = "libjpeg-dev libpng-dev libwebp-dev libexif-dev",
})

return image
