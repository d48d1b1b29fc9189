---@meta
-- Images

---@class tensa.image.LoadOptions
---@field mode? "rgb"|"gray"|"rgba" `"rgb"` by default
---@field exif? boolean `false` keeps the stored orientation
---@field dtype? "uint8"|"uint16" `"uint16"` keeps 16 bits, and scales 8-bit files to 0..65535
---@field max_pixels? integer a larger image is refused; 500 million by default

---@class tensa.image.SaveOptions
---@field quality? integer of a JPEG, from 1 to 100; 75 by default

---@alias tensa.image.Filter "nearest"|"box"|"bilinear"|"hamming"|"bicubic"|"lanczos"

--- `"chw"` takes and gives channels first. It is `"hwc"` by default, but a shape such as
--- `{3, 300, 451}`, with at most 4 rows and more channels, must be given a layout.
---@alias tensa.image.Layout "hwc"|"chw"

--- Give either `height` and `width`, or `shortest_edge`.
---@class tensa.image.ResizeOptions
---@field height? integer
---@field width? integer
---@field shortest_edge? integer keeps the proportions; the long side rounds down
---@field filter? tensa.image.Filter `"bilinear"` by default
---@field convention? "pillow"|"opencv"|"tensorflow" whose result to match; `"pillow"` by default
---@field alpha? boolean weighs each pixel by its last channel
---@field crop? integer[] `{height, width}`: computes only what `center_crop` would keep
---@field rounding? "down"|"even" of the crop's offset; `"down"` by default
---@field layout? tensa.image.Layout

---@class tensa.image.CropOptions
---@field rounding? "down"|"even" of the offset; `"down"` by default
---@field layout? tensa.image.Layout

--- A point at `x` in the image is at `x * scale + left` in its letterbox.
---@class tensa.image.Placement
---@field scale number
---@field top integer rows of padding above the image
---@field left integer

--- Images, as tensors of shape `{height, width, channels}`.
---@class tensa.image
local image = {}

--- Reads a JPEG, PNG or WebP file, whatever its name says.
--- ```lua
--- image.save("red.png", tensa.tensor({ { { 255, 0, 0 } } }, "uint8"))
--- print(image.load("red.png", { mode = "rgba" }))
--- --> {{{255,   0,   0, 255}}}
--- --> {1, 1, 4} uint8 on cpu
--- ```
---@param path string
---@param options? tensa.image.LoadOptions
---@return tensa.Tensor
function image.load(path, options) end

--- The same as `load`, for a file's content.
--- ```lua
--- image.save("red.png", tensa.tensor({ { { 255, 0, 0 } } }, "uint8"))
--- local file <close> = assert(io.open("red.png", "rb"))
--- print(image.decode(file:read "a"))
--- --> {{{255,   0,   0}}}
--- --> {1, 1, 3} uint8 on cpu
--- ```
---@param bytes string
---@param options? tensa.image.LoadOptions
---@return tensa.Tensor
function image.decode(bytes, options) end

--- Writes a PNG or a JPEG, by the path's extension. A failure leaves any old file whole.
--- ```lua
--- local img = tensa.zeros({ 48, 64, 3 }, "uint8")
--- image.save("black.jpg", img, { quality = 90 })
--- print(table.concat(image.load "black.jpg".shape, " ")) --> 48 64 3
--- ```
---@param path string
---@param img tensa.Tensor
---@param options? tensa.image.SaveOptions
function image.save(path, img, options) end

--- Resizes a `uint8` or `float32` image, or a batch of them.
--- ```lua
--- local img = tensa.zeros({ 48, 64, 3 }, "uint8")
--- local small = image.resize(img, { shortest_edge = 24, filter = "bicubic" })
--- print(table.concat(small.shape, " ")) --> 24 32 3
--- ```
---@param img tensa.Tensor
---@param options tensa.image.ResizeOptions
---@return tensa.Tensor
function image.resize(img, options) end

--- Copies out the middle. A crop larger than the image is padded with zeros.
--- ```lua
--- local img = tensa.range(1, 9):reshape(3, 3, 1):cast "uint8"
--- print(image.center_crop(img, 1, 1):item()) --> 5
--- ```
---@param img tensa.Tensor
---@param height integer
---@param width integer
---@param options? tensa.image.CropOptions
---@return tensa.Tensor
function image.center_crop(img, height, width, options) end

--- Scales an image to fit, as YOLO does, and pads it with `value`, 114 by default.
--- ```lua
--- local img = tensa.zeros({ 48, 64, 3 }, "uint8")
--- local boxed, placement = image.letterbox(img, 32, 32)
--- print(boxed:get(1, 1, 1)) --> 114
--- print(placement.scale)    --> 0.5
--- print(placement.top)      --> 4
--- ```
---@param img tensa.Tensor
---@param height integer
---@param width integer
---@param options? { value?: number, layout?: tensa.image.Layout }
---@return tensa.Tensor
---@return tensa.image.Placement
function image.letterbox(img, height, width, options) end
