--- The augmentations that choose a part of an image, or turn it over.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local draws = require "tensa.internal.augment.draws"
local errors = require "tensa.internal.errors"
local resizing = require "tensa.internal.image.resizing"
local round = require "tensa.internal.image.rounding".round

local regions = {}

local ATTEMPTS = 10

--- Two sides whose product is in `scale` of `area`, and the first of which is `ratio` times the
--- second. They are tried until they fit.
---@param random tensa.Generator
---@param options { scale: any, ratio: any }
---@param area integer
---@param fits fun(first: integer, second: integer): boolean
---@return integer|nil
---@return integer|nil
local function draw_sides(random, options, area, fits)
  local scale = draws.positive_range(options.scale, "scale")
  local ratio = draws.positive_range(options.ratio, "ratio")
  for _ = 1, ATTEMPTS do
    local part = area * draws.between(random, scale[1], scale[2])
    local aspect = math.exp(draws.between(random, math.log(ratio[1]), math.log(ratio[2])))
    local first, second = round(math.sqrt(part * aspect)), round(math.sqrt(part / aspect))
    if first > 0 and second > 0 and fits(first, second) then
      return first, second
    end
  end
  return nil, nil
end

---@param random tensa.Generator
---@param length integer
---@param side integer
---@return integer[] range
local function place(random, length, side)
  local first = draws.integer(random, 1, length - side + 1)
  return { first, first + side - 1 }
end

---@param length integer
---@param most number
---@return integer[] range
local function middle(length, most)
  local side = math.max(round(math.min(length, most)), 1)
  return { (length - side) // 2 + 1, (length - side) // 2 + side }
end

---@param value any
---@param new_height any
---@param new_width any
---@param random any
---@param given any
---@return tensa.Tensor
function regions.random_resized_crop(value, new_height, new_width, random, given)
  local options = checks.options(given, { "scale", "ratio", "filter", "convention" },
    { scale = { 0.08, 1 }, ratio = { 3 / 4, 4 / 3 } })
  local img, height, width = arguments.image(value)
  local resize = {
    height = checks.positive_integer(new_height, "the height"),
    width = checks.positive_integer(new_width, "the width"),
    filter = options.filter, convention = options.convention, layout = "hwc",
  }
  local columns, rows = draw_sides(draws.generator(random), options, height * width,
    function(across, down) return across <= width and down <= height end)
  local region = rows and columns and { place(random, height, rows), place(random, width, columns) }
    or { middle(height, width / options.ratio[1]), middle(width, height * options.ratio[2]) }
  return resizing.resize(img[region], resize)
end

---@param value any
---@param random any
---@param given any
---@return tensa.Tensor
function regions.flip(value, random, given)
  local options = checks.options(given, { "probability", "vertical", "layout" },
    { probability = 0.5 })
  local img = arguments.image(value, options.layout or false)
  local axis = arguments.flag(options.vertical, "vertical") and 1 or 2
  local flips = draws.chance(draws.generator(random), options.probability)
  return arguments.in_layout(flips and img:reverse(axis) or img[{}], options.layout)
end

---@param value any
---@param random any
---@param given any
---@return tensa.Tensor
function regions.erase(value, random, given)
  local options = checks.options(given, { "probability", "scale", "ratio", "value", "layout" },
    { probability = 0.5, scale = { 0.02, 0.33 }, ratio = { 0.3, 3.3 }, value = 0 })
  local img, height, width = arguments.image(value, options.layout or false)
  local is_noise = options.value == "random"
  if is_noise and not img.dtype:find "float" then
    errors.fail('the value "random" is for normalised floats, got %s', img.dtype)
  end
  local color = not is_noise and arguments.color(options.value, "value", img)
  local rows, columns = draw_sides(draws.generator(random), options, height * width,
    function(down, across) return down < height and across < width end)
  local result = value:clone()
  if draws.chance(random, options.probability) and rows and columns then
    local region = { place(random, height, rows), place(random, width, columns) }
    local patch = arguments.image(result, options.layout or false)[region]
    patch:assign(color or random:normal(patch.shape, img.dtype, img.device))
  end
  return result
end

return regions
