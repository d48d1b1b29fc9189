--- The augmentations that apply a few changes in a random order, each by a random amount.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local colors = require "tensa.internal.image.colors"
local draws = require "tensa.internal.augment.draws"
local round = require "tensa.internal.image.rounding".round
local tensa = require "tensa"
local warping = require "tensa.internal.image.warping"

local policies = {}

local USUAL_JITTER = { brightness = 0.4, contrast = 0.4, saturation = 0.4 }
local STRONGEST = 30

---@param value any
---@param random any
---@param given any
---@return tensa.Tensor
function policies.color_jitter(value, random, given)
  local options = checks.options(given == nil and USUAL_JITTER or given, colors.NAMES)
  local img = arguments.colors(value)
  for _, position in ipairs(draws.generator(random):permutation(#colors.NAMES):to_table()) do
    local name = colors.NAMES[position]
    local spread = arguments.number(options[name] or 0, name, 0, name == "hue" and 0.5 or nil)
    if spread > 0 then
      local amount = name == "hue" and draws.between(random, -spread, spread)
        or draws.between(random, math.max(1 - spread, 0), 1 + spread)
      img = colors.changes[name](img, amount)
    end
  end
  return rawequal(img, value) and img:clone() or img
end

--- `strength` is from -1 to 1. `warp` has the filter and the value for a change of shape.
---@alias tensa.internal.Change fun(img: tensa.Tensor, strength: number, warp: table): tensa.Tensor

---@param axis integer 1 for x, 2 for y
---@return tensa.internal.Change
local function shear(axis)
  return function(img, strength, warp)
    warp.shear, warp.center = { 0, 0 }, { 0, 0 }
    warp.shear[axis] = math.deg(math.atan(0.3 * strength))
    return warping.affine(img, warp)
  end
end

---@param axis integer
---@return tensa.internal.Change
local function translate(axis)
  return function(img, strength, warp)
    warp.translate = { 0, 0 }
    warp.translate[axis] = math.modf(150 / 331 * img.shape[3 - axis] * strength)
    return warping.affine(img, warp)
  end
end

---@param name string
---@return tensa.internal.Change
local function enhance(name)
  return function(img, strength) return colors.changes[name](img, 1 + 0.9 * strength) end
end

---@type tensa.internal.Change
local function posterize(img, strength)
  return img & (255 << round(4 * math.abs(strength)) & 255)
end

---@type tensa.internal.Change
local function solarize(img, strength)
  return tensa.where(img:lt(math.ceil(255 - 255 * math.abs(strength))), img, ~img)
end

--- In torchvision's order, with its ranges.
---@type tensa.internal.Change[]
local CHANGES = {
  function(img) return img end,
  shear(1), shear(2), translate(1), translate(2),
  function(img, strength, warp) return warping.rotate(img, 30 * strength, warp) end,
  enhance "brightness", enhance "saturation", enhance "contrast", enhance "sharpness",
  posterize, solarize, colors.autocontrast, colors.equalize,
}

---@param value any
---@param random any
---@param given any
---@return tensa.Tensor
function policies.rand_augment(value, random, given)
  local options = checks.options(given, { "count", "magnitude", "filter", "value" },
    { count = 2, magnitude = 9, value = 0 })
  local img = arguments.colors(value)
  local strength = arguments.number(options.magnitude, "magnitude", 0, STRONGEST) / STRONGEST
  local count = arguments.number(checks.positive_integer(options.count, "count"), "count", 1, 1000)
  -- Checked here, or a bad one would raise only in the calls that happen to use it.
  arguments.choice(options.filter, "filter", warping.FILTERS)
  arguments.color(options.value, "value", img)
  for _ = 1, count do
    local change = CHANGES[draws.integer(draws.generator(random), 1, #CHANGES)]
    img = change(img, draws.chance(random, 0.5) and -strength or strength,
      { filter = options.filter, value = options.value })
  end
  return rawequal(img, value) and img:clone() or img
end

return policies
