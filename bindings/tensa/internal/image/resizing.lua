--- image.resize, center_crop and letterbox. Each works out a size and a window for the same C code.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local native = require "tensa.internal.resize"
local rounding = require "tensa.internal.image.rounding"

local resizing = {}

local ROUNDINGS = { "down", "even" }
local LETTERBOX_GRAY = 114
local RADII = { bilinear = 1, bicubic = 2, lanczos = 3 } -- no filter is wider than the last
local RESIZE_OPTIONS = {
  "height", "width", "shortest_edge", "filter", "convention", "antialias", "alpha", "crop",
  "rounding", "offset", "value", "layout",
}
local LOADED_OPTIONS = { table.unpack(RESIZE_OPTIONS, 1, #RESIZE_OPTIONS - 1) }

---@param value any
---@param what string
---@return integer
local function check_integer(value, what)
  local integer = type(value) == "number" and math.tointeger(value)
  checks.expect(integer, what, "an integer", value)
  return integer --[[@as integer]]
end

---@param value any
---@param what string
---@return integer
local function check_side(value, what)
  local side = check_integer(value, what)
  checks.expect(side > 0, what, "positive", side)
  return side
end

--- Something that the C code can refuse by name, for a size that is NaN or overflows.
---@param side number
---@return integer
local function whole(side)
  return math.tointeger(side) or side > 0 and math.maxinteger or 0
end

--- The size that the options of `resize` give to an image.
---@param height integer
---@param width integer
---@param options table
---@return integer
---@return integer
local function new_size(height, width, options)
  local has_edge = options.shortest_edge ~= nil
  if has_edge ~= (options.height == nil) or has_edge ~= (options.width == nil) then
    errors.fail "the options must give either height and width, or shortest_edge"
  elseif not has_edge then
    return check_side(options.height, "height"), check_side(options.width, "width")
  end
  local short = check_side(options.shortest_edge, "shortest_edge")
  local long = whole((short + 0.0) * math.max(height, width) / math.min(height, width) // 1)
  return height <= width and short or long, height <= width and long or short
end

--- The part of a resized image that is kept.
---@param height integer
---@param width integer
---@param options table
---@return integer top
---@return integer left
---@return integer rows
---@return integer columns
local function window(height, width, options)
  local rule = arguments.choice(options.rounding, "rounding", ROUNDINGS)
  local rows, columns = height, width
  if options.crop ~= nil then
    rows, columns = arguments.pair(options.crop, "crop", "{height, width}", check_side)
  end
  local top = rounding.crop_offset(height, rows, rule)
  local left = rounding.crop_offset(width, columns, rule)
  if options.offset ~= nil then
    top, left = arguments.pair(options.offset, "offset", "{top, left}", check_integer)
  end
  return top, left, rows, columns
end

---@param img tensa.Tensor with its channels last
---@param height integer
---@param width integer
---@param options table
---@return tensa.Tensor
local function resize(img, height, width, options)
  local top, left, rows, columns = window(height, width, options)
  local resized = native.resize(img, height, width, top, left, rows, columns, options)
  return options.layout == "chw" and arguments.in_layout(resized, "chw"):clone() or resized
end

---@param value any
---@param given any
---@return tensa.Tensor
function resizing.resize(value, given)
  local options = checks.options(given, RESIZE_OPTIONS)
  local img, height, width = arguments.images(value, options.layout)
  arguments.pixels(img)
  height, width = new_size(height, width, options)
  return resize(img, height, width, options)
end

--- Bounds the lines that some lines of a resized axis depend on, under every convention.
---@param from integer
---@param to integer
---@param first integer
---@param count integer
---@param filter? string
---@return integer
---@return integer
local function source_lines(from, to, first, count, filter)
  local step = from / to
  local reach = (RADII[filter or "bilinear"] or RADII.lanczos) * math.max(step, 1)
  local function on_image(line) return math.floor(math.min(math.max(line, 0), from)) end
  return on_image(first * step - reach), on_image(first * step + count * step + reach + 1)
end

--- The option `resize` of `image.load`, for an image of this size with its channels last. The
--- region is all that the function reads, so a decoder may skip the rest.
---@param height integer
---@param width integer
---@param given any
---@return fun(img: tensa.Tensor): tensa.Tensor
---@return integer top
---@return integer left
---@return integer bottom
---@return integer right
function resizing.plan(height, width, given)
  local options = checks.options(given, LOADED_OPTIONS)
  local new_height, new_width = new_size(height, width, options)
  local row, column, rows, columns = window(new_height, new_width, options)
  local top, bottom = source_lines(height, new_height, row, rows, options.filter)
  local left, right = source_lines(width, new_width, column, columns, options.filter)
  return function(img)
    arguments.pixels(img)
    return native.resize(img, new_height, new_width, row, column, rows, columns, options)
  end, top, left, bottom, right
end

---@param value any
---@param rows any
---@param columns any
---@param given any
---@return tensa.Tensor
function resizing.center_crop(value, rows, columns, given)
  local options = checks.options(given, { "rounding", "layout" })
  local img, height, width = arguments.images(value, options.layout)
  options.crop = { check_side(rows, "the height"), check_side(columns, "the width") }
  return resize(img, height, width, options)
end

---@param value any
---@param rows any
---@param columns any
---@param given any
---@return tensa.Tensor
---@return tensa.image.Placement
function resizing.letterbox(value, rows, columns, given)
  local options = checks.options(given, { "value", "layout" })
  local img, height, width = arguments.images(value, options.layout)
  rows, columns = check_side(rows, "the height"), check_side(columns, "the width")
  if height == 0 or width == 0 then
    errors.fail("cannot resize an image of %d x %d", height, width)
  end
  local scale = math.min(rows / height, columns / width)
  height, width = whole(rounding.round(height * scale)), whole(rounding.round(width * scale))
  local top, left = (rows - height) // 2, (columns - width) // 2
  options.convention, options.crop, options.offset = "opencv", { rows, columns }, { -top, -left }
  if options.value == nil then
    options.value = LETTERBOX_GRAY
  end
  return resize(img, height, width, options), { scale = scale, top = top, left = left }
end

return resizing
