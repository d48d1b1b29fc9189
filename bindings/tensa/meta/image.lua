---@meta
-- Images

---@class tensa.image.LoadOptions
---@field mode? "rgb"|"gray"|"rgba" `"rgb"` by default
---@field exif? boolean `false` keeps the stored orientation
---@field dtype? "uint8"|"uint16" `"uint16"` keeps 16 bits, and scales 8-bit files to 0..65535
---@field background? integer|integer[] the level, or red, green and blue, behind transparent pixels
---@field truncated? boolean accepts an image with missing pixels
---@field max_pixels? integer a larger image is refused; 500 million by default
---@field resize? tensa.image.ResizeOptions as by `image.resize`; a JPEG skips what is cropped off

---@class tensa.image.SaveOptions
---@field quality? integer of a JPEG, from 1 to 100; 75 by default

---@alias tensa.image.Filter "nearest"|"box"|"bilinear"|"hamming"|"bicubic"|"lanczos"

---@alias tensa.image.Convention "pillow"|"pillow13"|"torchvision"|"opencv"|"tensorflow"

--- `"chw"` takes and gives channels first. It is `"hwc"` by default, but a shape such as
--- `{3, 300, 451}`, with at most 4 rows and more channels, must be given a layout.
---@alias tensa.image.Layout "hwc"|"chw"

--- Give either `height` and `width`, or `shortest_edge`.
---@class tensa.image.ResizeOptions
---@field height? integer
---@field width? integer
---@field shortest_edge? integer keeps the proportions; the long side rounds down
---@field filter? tensa.image.Filter `"bilinear"` by default
---@field convention? tensa.image.Convention whose result to match; `"pillow"` by default
---@field antialias? boolean for `"torchvision"`, where it is `true` by default
---@field alpha? boolean weighs each pixel by its last channel
---@field crop? integer[] `{height, width}`: computes only what `center_crop` would keep
---@field rounding? "down"|"even" of the crop's offset; `"down"` by default
---@field offset? integer[] `{top, left}`: the rows and columns before a crop that is not centred
---@field value? number where the crop is off the image; 0 by default
---@field layout? tensa.image.Layout

---@class tensa.image.CropOptions
---@field rounding? "down"|"even" of the offset; `"down"` by default
---@field layout? tensa.image.Layout

--- A point at `x` in the image is at `x * scale + left` in its letterbox.
---@class tensa.image.Placement
---@field scale number
---@field top integer rows of padding above the image
---@field left integer

--- A number, or one for each channel.
---@alias tensa.image.Color number|number[]

---@class tensa.image.RotateOptions
---@field expand? boolean enlarges the result to hold the whole image
---@field center? number[] `{x, y}`; the middle by default
---@field filter? "nearest"|"bilinear"|"bicubic" `"nearest"` by default
---@field value? tensa.image.Color around the image; 0 by default

---@class tensa.image.AffineOptions
---@field angle? number clockwise, in degrees
---@field translate? number[] `{x, y}` in pixels
---@field scale? number
---@field shear? number[] `{x, y}` in degrees
---@field center? number[] `{x, y}`; the middle by default
---@field filter? "nearest"|"bilinear"|"bicubic" `"nearest"` by default
---@field value? tensa.image.Color around the image; 0 by default

--- Applied in this order. A factor of 1 changes nothing.
---@class tensa.image.Adjustments
---@field brightness? number a factor; 0 is black
---@field contrast? number a factor; 0 is one flat grey
---@field saturation? number a factor; 0 leaves no colour
---@field hue? number a fraction of a turn, from -0.5 to 0.5

---@class tensa.image.DrawOptions
---@field colors? integer[][] each `{red, green, blue}`, used in turn; eight bright ones by default
---@field classes? tensa.Tensor|integer[] for each box, from 0; boxes of a class share a colour
---@field width? integer of the lines, which grow inwards; 1 by default

--- `{count, 4}`. Unless a format is named, a row is `{x1, y1, x2, y2}` in pixels.
---@alias tensa.image.Boxes tensa.Tensor|number[][]

--- Two corners; the top left and the size; or the centre and the size.
---@alias tensa.image.BoxFormat "xyxy"|"xywh"|"cxcywh"

--- Images, as tensors of shape `{height, width, channels}`.
---@class tensa.image
local image = {}

--- Reads a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF, BMP or Netpbm file, whatever its name says.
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

--- The bytes of the file that `save` would write.
--- ```lua
--- local bytes = image.encode(tensa.zeros({ 48, 64, 3 }, "uint8"), "jpeg", { quality = 90 })
--- print(table.concat(image.decode(bytes).shape, " ")) --> 48 64 3
--- ```
---@param img tensa.Tensor
---@param format? "png"|"jpeg"|"jpg" `"png"` by default
---@param options? tensa.image.SaveOptions
---@return string
function image.encode(img, format, options) end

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

--- Turns an image anticlockwise.
--- ```lua
--- local img = tensa.range(1, 6):reshape(2, 3, 1):cast "uint8"
--- local turned = image.rotate(img, 90, { expand = true })
--- print(table.concat(turned:flatten():to_table(), " ")) --> 3 6 2 5 1 4
--- ```
---@param img tensa.Tensor
---@param degrees number
---@param options? tensa.image.RotateOptions
---@return tensa.Tensor
function image.rotate(img, degrees, options) end

--- Shears, scales, turns and moves an image within its own frame.
--- ```lua
--- local img = tensa.range(1, 6):reshape(2, 3, 1):cast "uint8"
--- local moved = image.affine(img, { translate = { 1, 0 } })
--- print(table.concat(moved:flatten():to_table(), " ")) --> 0 1 2 0 4 5
--- ```
---@param img tensa.Tensor
---@param options? tensa.image.AffineOptions
---@return tensa.Tensor
function image.affine(img, options) end

--- A Gaussian blur of a `uint8` or `float32` image, which is mirrored at its borders.
--- ```lua
--- local img = tensa.zeros({ 5, 5, 1 }, "uint8")
--- img[{ 3, 3 }] = 200
--- print(table.concat(image.blur(img, 3)[3]:flatten():to_table(), " ")) --> 0 25 54 25 0
--- ```
---@param img tensa.Tensor
---@param size integer|integer[] odd; or `{height, width}`
---@param options? { sigma?: number|number[] } `0.15 * size + 0.35` by default
---@return tensa.Tensor
function image.blur(img, size, options) end

--- The luma of a `uint8` RGB image, as one channel.
--- ```lua
--- print(image.grayscale(tensa.tensor({ { { 255, 0, 0 } } }, "uint8")):item()) --> 76
--- ```
---@param img tensa.Tensor
---@return tensa.Tensor
function image.grayscale(img) end

--- Changes the brightness, contrast, saturation and hue of a `uint8` image.
--- ```lua
--- local red = tensa.tensor({ { { 200, 0, 0 } } }, "uint8")
--- local cyan = image.adjust(red, { brightness = 0.5, hue = 0.5 })
--- print(table.concat(cyan:flatten():to_table(), " ")) --> 0 100 99
--- ```
---@param img tensa.Tensor
---@param adjustments tensa.image.Adjustments
---@return tensa.Tensor
function image.adjust(img, adjustments) end

--- The intersection over union of each box of `a` with each of `b`.
--- ```lua
--- print(image.box_iou({ { 0, 0, 2, 2 } }, { { 0, 0, 2, 1 } }):item()) --> 0.5
--- ```
---@param a tensa.image.Boxes
---@param b tensa.image.Boxes
---@return tensa.Tensor overlaps `{#a, #b}`
function image.box_iou(a, b) end

--- Non-maximum suppression: drops each box that overlaps a better one that is kept.
--- ```lua
--- local boxes = { { 0, 0, 10, 10 }, { 1, 0, 11, 10 }, { 20, 0, 30, 10 } }
--- print(image.nms(boxes, { 0.8, 0.9, 0.5 }, 0.5))
--- --> {2, 3}
--- --> {2} int64 on cpu
--- ```
---@param boxes tensa.image.Boxes
---@param scores tensa.Tensor|number[]
---@param threshold number the largest intersection over union that is allowed
---@param options? { classes?: tensa.Tensor|integer[] } compares only boxes of one class
---@return tensa.Tensor positions of the boxes that are kept, best first
function image.nms(boxes, scores, threshold, options) end

--- Boxes in another format, as floats.
--- ```lua
--- local corners = image.convert_boxes({ { 5, 5, 4, 2 } }, "cxcywh", "xyxy")
--- print(table.concat(corners:flatten():to_table(), " ")) --> 3.0 4.0 7.0 6.0
--- ```
---@param boxes tensa.image.Boxes
---@param from tensa.image.BoxFormat
---@param to tensa.image.BoxFormat
---@return tensa.Tensor
function image.convert_boxes(boxes, from, to) end

--- An RGB copy of a `uint8` image, with the outlines of boxes on it.
--- ```lua
--- local img = tensa.zeros({ 8, 8, 3 }, "uint8")
--- local drawn = image.draw_boxes(img, { { 1, 1, 5, 5 } }, { colors = { { 0, 255, 0 } } })
--- print(drawn:get(2, 2, 2) .. " " .. drawn:get(3, 3, 2)) --> 255 0
--- ```
---@param img tensa.Tensor
---@param boxes tensa.image.Boxes
---@param options? tensa.image.DrawOptions
---@return tensa.Tensor
function image.draw_boxes(img, boxes, options) end
