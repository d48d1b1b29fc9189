--- image.affine and image.rotate. Each pixel of the result looks up where it came from. The order
--- and precision of the steps are Pillow's, since they decide which way a pixel rounds.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local tensa = require "tensa"

--- `{a, b, c, d, e, f}`: the result's point (x, y) is the image's (ax + by + c, dx + ey + f).
---@alias tensa.internal.Matrix number[]

local warping = {}

warping.FILTERS = { "nearest", "bilinear", "bicubic" }

local FIXED_ONE, FIXED_LIMIT = 1 << 16, 1 << 15
local FARTHEST = 2 ^ 31

--- Counts from 1 through the rows. A point off the image gets the position after the last.
local position_of = tensa.fuse(function(x, y, width, height)
  local is_inside = x:ge(0) & x:lt(width) & y:ge(0) & y:lt(height)
  return tensa.where(is_inside, y * width + x, width * height) + 1
end)

local whole_part = tensa.fuse(function(a, b) return (a + b) >> 16 end)

---@param count integer
---@param dtype tensa.Dtype
---@param device tensa.Device
---@return tensa.Tensor
local function from_zero(count, dtype, device)
  return tensa.range(0, count - 1, 1, dtype, device)
end

--- Along an axis that is only scaled, Pillow steps by adding.
---@param start number
---@param step number
---@param count integer
---@param device tensa.Device
---@return tensa.Tensor
local function stepped(start, step, count, device)
  local positions = tensa.full({ count }, step, "float64"):to_table()
  for at = 1, count do
    positions[at], start = math.floor(math.min(math.max(start, -1), FARTHEST)), start + step
  end
  return tensa.tensor(positions, "int64", device)
end

--- One coordinate of where each pixel's centre came from.
---@param row number[] of the matrix
---@param size integer[] of the result
---@param device tensa.Device
---@return tensa.Tensor
local function exact_source(row, size, device)
  local x, y = from_zero(size[2], "float64", device), from_zero(size[1], "float64", device)
  return ((x + 0.5) * row[1] + ((y + 0.5) * row[2]):reshape(-1, 1) + row[3]):clamp(-1, FARTHEST)
end

--- The same, rounded down, in Pillow's fixed point.
---@param row number[]
---@param size integer[]
---@param device tensa.Device
---@return tensa.Tensor
local function nearest_source(row, size, device)
  local a, b, c = table.unpack(row)
  for _, corner in ipairs { 0, a * size[2], b * size[1], a * size[2] + b * size[1] } do
    if math.abs(corner + c) >= FIXED_LIMIT then
      return exact_source(row, size, device):floor():cast "int64"
    end
  end
  local function fixed(value) return math.floor(value * FIXED_ONE + 0.5) end
  local across = from_zero(size[2], "int64", device) * fixed(a) + fixed(c + a * 0.5 + b * 0.5)
  return whole_part(across, from_zero(size[1], "int64", device):reshape(-1, 1) * fixed(b))
end

---@param img tensa.Tensor
---@param m tensa.internal.Matrix
---@param size integer[]
---@param fill tensa.Tensor
---@return tensa.Tensor
local function warp_nearest(img, m, size, fill)
  local height, width, channels = table.unpack(img.shape)
  local x, y
  if m[2] == 0 and m[4] == 0 then
    x = stepped(m[3] + m[1] * 0.5, m[1], size[2], img.device)
    y = stepped(m[6] + m[5] * 0.5, m[5], size[1], img.device):reshape(-1, 1)
  else
    x = nearest_source({ m[1], m[2], m[3] }, size, img.device)
    y = nearest_source({ m[4], m[5], m[6] }, size, img.device)
  end
  local pixels = tensa.concat({ img:reshape(height * width, channels), fill:expand_dims(1) }, 1)
  return pixels:take(position_of(x, y, width, height), 1)
end

local INTERPOLATE = {
  bilinear = tensa.fuse(function(t, a, b)
    return a + (b:cast "float64" - a) * t
  end),
  bicubic = tensa.fuse(function(t, a, b, c, d)
    a, b, c, d = a:cast "float64", b:cast "float64", c:cast "float64", d:cast "float64"
    return b + t * ((c - a) + t * ((2 * (a - b) + c - d) + t * (b - a - c + d)))
  end),
}

---@param img tensa.Tensor
---@param m tensa.internal.Matrix
---@param size integer[]
---@param fill tensa.Tensor
---@param filter string
---@return tensa.Tensor
local function warp_smoothly(img, m, size, fill, filter)
  local height, width, channels = table.unpack(img.shape)
  local x = exact_source({ m[1], m[2], m[3] }, size, img.device)
  local y = exact_source({ m[4], m[5], m[6] }, size, img.device)
  local is_inside = x:ge(0) & x:lt(width) & y:ge(0) & y:lt(height)
  x, y = x - 0.5, y - 0.5
  local left, top = x:floor():cast "int64", y:floor():cast "int64"
  local across, down = (x - left):expand_dims(3), (y - top):expand_dims(3)
  local pixels, reach = img:reshape(height * width, channels), filter == "bicubic" and 2 or 1
  local rows = {}
  for row = 1 - reach, reach do
    local start, taps = (top + row):clamp(0, height - 1) * width + 1, {}
    for column = 1 - reach, reach do
      taps[#taps + 1] = pixels:take(start + (left + column):clamp(0, width - 1), 1)
    end
    rows[#rows + 1] = INTERPOLATE[filter](across, table.unpack(taps))
  end
  local values = INTERPOLATE[filter](down, table.unpack(rows))
  values = img.dtype == "uint8" and values:clamp(0, 255) or values
  return tensa.where(is_inside:expand_dims(3), values:cast(img.dtype), fill)
end

---@param img tensa.Tensor
---@param m tensa.internal.Matrix
---@param size integer[]
---@param options table
---@return tensa.Tensor
local function warp(img, m, size, options)
  local filter = arguments.choice(options.filter, "filter", warping.FILTERS)
  local fill = arguments.color(options.value or 0, "value", img)
  if filter == "nearest" then
    return warp_nearest(img, m, size, fill)
  end
  return warp_smoothly(arguments.pixels(img), m, size, fill, filter)
end

---@param value any
---@param what string
---@return number
local function coordinate(value, what)
  return arguments.number(value, what, -FARTHEST, FARTHEST)
end

---@param img tensa.Tensor
---@param center any
---@return number x
---@return number y
local function center_of(img, center)
  local middle = { img.shape[2] / 2, img.shape[1] / 2 }
  return arguments.pair(center or middle, "center", "{x, y}", coordinate)
end

---@param m tensa.internal.Matrix
---@param x number
---@param y number
---@return number
---@return number
local function apply(m, x, y)
  return m[1] * x + m[2] * y + m[3], m[4] * x + m[5] * y + m[6]
end

---@param value any
---@param given any
---@return tensa.Tensor
function warping.affine(value, given)
  local options = checks.options(given,
    { "angle", "translate", "scale", "shear", "center", "filter", "value" },
    { angle = 0, translate = { 0, 0 }, scale = 1, shear = { 0, 0 } })
  local img = arguments.image(value)
  local angle = math.rad(arguments.number(options.angle, "angle"))
  local scale = arguments.number(options.scale, "scale", 1 / FARTHEST)
  local right, down = arguments.pair(options.translate, "translate", "{x, y}", coordinate)
  local shear_x, shear_y = arguments.pair(options.shear, "shear", "{x, y}", arguments.number)
  local slant, tilt = math.tan(math.rad(shear_x)), math.rad(shear_y)
  local cos, sin = math.cos(angle - tilt), math.sin(angle - tilt)
  local m = {
    (-sin * slant / math.cos(tilt) + math.cos(angle)) / scale,
    (cos * slant / math.cos(tilt) + math.sin(angle)) / scale, 0,
    -sin / math.cos(tilt) / scale, cos / math.cos(tilt) / scale, 0,
  }
  local center_x, center_y = center_of(img, options.center)
  local x, y = apply(m, -center_x - right, -center_y - down)
  m[3], m[6] = x + center_x, y + center_y
  return warp(img, m, img.shape, options)
end

--- To 15 decimals, so that the cosine of a right angle is 0.
---@param x number
---@return number
local function tidy(x)
  return tonumber(("%.15f"):format(x)) --[[@as number]]
end

--- The size that holds all four corners.
---@param m tensa.internal.Matrix
---@param height integer
---@param width integer
---@return integer[]
local function expanded_size(m, height, width)
  local xs, ys = {}, {}
  for at, corner in ipairs { { 0, 0 }, { width, 0 }, { width, height }, { 0, height } } do
    xs[at], ys[at] = apply(m, corner[1], corner[2])
  end
  local function span(values)
    return math.ceil(math.max(table.unpack(values))) - math.floor(math.min(table.unpack(values)))
  end
  return { span(ys), span(xs) }
end

---@param value any
---@param degrees any
---@param given any
---@return tensa.Tensor
function warping.rotate(value, degrees, given)
  local options = checks.options(given, { "expand", "center", "filter", "value" })
  local img, height, width = arguments.image(value)
  degrees = arguments.number(degrees, "the angle") % 360.0
  local cos, sin = tidy(math.cos(-math.rad(degrees))), tidy(math.sin(-math.rad(degrees)))
  local m, size = { cos, sin, 0, -sin, cos, 0 }, { height, width }
  local center_x, center_y = center_of(img, options.center)
  local x, y = apply(m, -center_x, -center_y)
  m[3], m[6] = x + center_x, y + center_y
  if arguments.flag(options.expand, "expand") then
    local is_on_its_side = degrees % 180 == 90 and not options.center
    size = is_on_its_side and { width, height } or expanded_size(m, height, width)
    m[3], m[6] = apply(m, (width - size[2]) / 2, (height - size[1]) / 2)
  end
  return warp(img, m, size, options)
end

return warping
