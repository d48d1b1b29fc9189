--- image.blur: a Gaussian, along the rows and then down the columns.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local blurring = {}

local add_taps = tensa.fuse(function(sum, a, b, weight)
  return sum + (a:cast "float32" + b) * weight
end)

---@param img tensa.Tensor
---@param axis integer
---@param size integer
---@param sigma number
---@return tensa.Tensor `float32`
local function blur_along(img, axis, size, sigma)
  local length, reach = img.shape[axis], size // 2
  if reach >= length then
    errors.fail("a size of %d needs more than %d pixels on that side, got %d", size, reach, length)
  end
  local weights, total = {}, 1
  for distance = 1, reach do
    weights[distance] = math.exp(-0.5 * (distance / sigma) ^ 2)
    total = total + 2 * weights[distance]
  end
  local widths = { { 0, 0 }, { 0, 0 }, { 0, 0 } }
  widths[axis] = { reach, reach }
  local padded = img:pad(widths, { mode = "reflect" })
  local function shifted(by)
    local range = { reach + 1 + by, reach + length + by }
    return padded[axis == 1 and { range } or { {}, range }]
  end
  local sum = img:cast "float32" * (1 / total)
  for distance, weight in ipairs(weights) do
    sum = add_taps(sum, shifted(-distance), shifted(distance), weight / total)
  end
  return sum
end

---@param value any
---@param what string
---@return integer
local function odd_size(value, what)
  local size = checks.positive_integer(value, what)
  checks.expect(size % 2 == 1, what, "odd", size)
  return size
end

---@param value any
---@param what string
---@return number
local function deviation(value, what)
  checks.expect(arguments.number(value, what) > 0, what, "positive", value)
  return value
end

---@generic T
---@param value any one for both axes, or a pair
---@param what string
---@param check fun(value: any, what: string): T
---@return T[]
local function per_axis(value, what, check)
  if type(value) == "table" then
    return { arguments.pair(value, what, "a number or {height, width}", check) }
  end
  return { check(value, what), check(value, what) }
end

---@param value any
---@param size any
---@param given any
---@return tensa.Tensor
function blurring.blur(value, size, given)
  local options = checks.options(given, { "sigma" })
  local img = arguments.pixels((arguments.image(value)))
  local sizes = per_axis(size, "the size", odd_size)
  local sigmas = per_axis(options.sigma or { sizes[1] * 0.15 + 0.35, sizes[2] * 0.15 + 0.35 },
    "sigma", deviation)
  local blurred = blur_along(blur_along(img, 2, sizes[2], sigmas[2]), 1, sizes[1], sigmas[1])
  return (img.dtype == "uint8" and blurred:round():cast "uint8" or blurred):contiguous()
end

return blurring
