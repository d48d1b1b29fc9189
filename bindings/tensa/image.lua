local on_first_use = require "tensa.internal.media.on_first_use"
local resizing = require "tensa.internal.resize"

---@class tensa.image.LoadOptions
---@field mode? "rgb"|"gray"|"rgba" `"rgb"` by default
---@field exif? boolean `false` keeps the stored orientation
---@field dtype? "uint8"|"uint16" `"uint16"` keeps 16 bits, and scales 8-bit files to 0..65535
---@field max_pixels? integer a larger picture is refused; 500 million by default

---@class tensa.image.SaveOptions
---@field quality? integer of a JPEG, from 1 to 100; 75 by default

---@alias tensa.image.Filter "nearest"|"box"|"bilinear"|"hamming"|"bicubic"|"lanczos"

--- Give either `height` and `width`, or `shortest_edge`.
---@class tensa.image.ResizeOptions
---@field height? integer
---@field width? integer
---@field shortest_edge? integer keeps the proportions; the long side rounds down
---@field filter? tensa.image.Filter `"bilinear"` by default
---@field convention? "pillow"|"opencv"|"tensorflow" whose result to match; `"pillow"` by default
---@field alpha? boolean weighs each pixel by its last channel

--- A point at `x` in the picture is at `x * scale + left` in its letterbox.
---@class tensa.image.Placement
---@field scale number
---@field top integer rows of padding above the picture
---@field left integer

--- Pictures, as tensors of shape `{height, width, channels}`.
---@class tensa.image
--- Reads a JPEG, PNG or WebP file, whatever its name says.
---@field load fun(path: string, options?: tensa.image.LoadOptions): tensa.Tensor
--- The same as `load`, for a file's content.
---@field decode fun(bytes: string, options?: tensa.image.LoadOptions): tensa.Tensor
--- Writes a PNG or a JPEG, by the path's extension. A failure leaves any old file whole.
---@field save fun(path: string, picture: tensa.Tensor, options?: tensa.image.SaveOptions)
local image = {}

--- Resizes a `uint8` or `float32` picture, or a batch of them.
---@type fun(picture: tensa.Tensor, options: tensa.image.ResizeOptions): tensa.Tensor
image.resize = resizing.resize

--- Copies out the middle. A crop larger than the picture is padded with zeros.
---@type fun(picture: tensa.Tensor, height: integer, width: integer,
---  options?: { rounding?: "down"|"even" }): tensa.Tensor
image.center_crop = resizing.center_crop

--- Scales a picture to fit, as YOLO does, and pads it with `value`, 114 by default.
---@type fun(picture: tensa.Tensor, height: integer, width: integer,
---  options?: { value?: number }): tensa.Tensor, tensa.image.Placement
image.letterbox = resizing.letterbox

on_first_use(image, {
  owner = "image",
  name = "tensa.internal.image_file",
  functions = { load = true, decode = true, save = true },
  packages = "libjpeg-dev libpng-dev libwebp-dev libexif-dev",
})

return image
