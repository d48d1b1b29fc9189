--- The size rules of classes/packed.lua. Each is made from a config, and from the side in pixels of
--- the block of patches that becomes one token.
local errors = require "tensa.internal.errors"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"

--- A rule may also give a `{height, width}` to pad to.
---@alias tensa.internal.PackedSizing fun(config: tensa.preprocess.Config, unit: integer): function

---@type table<string, tensa.internal.PackedSizing>
local rules = {}

local MOST_PIXELS = 1 << 40

--- Here the two edges of `size` count pixels.
---@param config tensa.preprocess.Config
---@param has_own_keys boolean min_pixels and max_pixels, which take their place
---@return tensa.internal.Budget
local function read_budget(config, has_own_keys)
  local size = config:get "size"
  local function limit(key, edge)
    if has_own_keys and config:get(key) then
      return config:count(key, MOST_PIXELS)
    end
    local count = type(size) == "table" and math.tointeger(size[edge] or 0) or 0
    return count > 0 and count <= MOST_PIXELS and count
      or config:fail("size", "shortest_edge and longest_edge, as numbers of pixels")
  end
  local least = limit("min_pixels", "shortest_edge")
  return { least = least, most = limit("max_pixels", "longest_edge") }
end

function rules.qwen(config, unit)
  local budget = read_budget(config, true)
  return function(height, width) return sizes.smart(unit, budget, height, width) end
end

function rules.paddle(config, unit)
  local budget = read_budget(config, true)
  return function(height, width)
    if height < unit then
      height, width = unit, sizes.round(width * unit / height)
    end
    if width < unit then
      height, width = sizes.round(height * unit / width), unit
    end
    return sizes.smart(unit, budget, height, width)
  end
end

function rules.glm(config, unit)
  local budget = read_budget(config, false)
  budget.frames = config:count "temporal_patch_size"
  return function(height, width)
    local scale = math.max(unit / height, unit / width, 1)
    return sizes.smart(unit, budget, sizes.scale(math.floor, scale, height, width))
  end
end

--- Half the size that would bring the sides within the roots of the budget.
function rules.glm_image(config, unit)
  local budget = read_budget(config, true)
  local shortest, longest = sizes.round(budget.least ^ 0.5), sizes.round(budget.most ^ 0.5)
  return function(height, width)
    local short, long = math.min(height, width), math.max(height, width)
    sizes.check_proportions(4, height, width)
    if short < unit then
      errors.fail("each side must be at least %d, got %d x %d", unit, height, width)
    end
    local scale = math.max(shortest / short, 1)
    scale = long * scale > longest and longest / long or scale
    height, width = sizes.at_least(unit,
      sizes.snap(sizes.round, unit, height // 2 * scale, width // 2 * scale))
    local excess = math.max(height / longest, width / longest, 1)
    return sizes.at_least(unit, sizes.snap(math.floor, unit, height / excess, width / excess))
  end
end

--- The tallest whole blocks, in the image's proportions, that have at most `most` pixels.
---@param unit integer
---@param most integer
---@param height integer
---@param width integer
---@return integer
---@return integer
local function largest_canvas(unit, most, height, width)
  local function canvas(rows)
    return sizes.snap(math.ceil, unit, rows, math.max(width * rows // height, 1))
  end
  local fitting, too_many = 0, height + 1
  while too_many - fitting > 1 do
    local middle = (fitting + too_many) // 2
    local rows, columns = canvas(middle)
    if rows * columns <= most then
      fitting = middle
    else
      too_many = middle
    end
  end
  return sizes.at_least(unit, canvas(fitting))
end

--- Pads to whole blocks, and scales only an image that is outside the budget.
function rules.glm5(config, unit)
  local least = config:count("min_image_tokens", 1 << 20) * unit * unit
  local most = config:count("max_image_tokens", 1 << 20) * unit * unit
  return function(height, width)
    local rows, columns = sizes.snap(math.ceil, unit, height, width)
    if rows * columns < least then
      local lack = math.sqrt(least / (height * width))
      rows, columns = sizes.snap(math.ceil, unit, sizes.scale(math.ceil, lack, height, width))
    end
    if rows * columns > most then
      rows, columns = largest_canvas(unit, most, height, width)
    end
    local scale = math.min(rows / height, columns / width)
    scale = height * width >= least and math.min(scale, 1) or scale
    height, width = sizes.at_least(1, sizes.scale(math.floor, scale, height, width))
    return math.min(height, rows), math.min(width, columns), { rows, columns }
  end
end

--- Only shrinks, to limits on the patches in all and along a side, and pads to whole blocks.
function rules.kimi(config, unit)
  local side, most = settings.side(config, "patch_size"), config:count "max_patches"
  local longest = settings.size(config, "size", { "inside" }).height * side
  return function(height, width)
    local count = math.max(height // side, 1) * math.max(width // side, 1)
    local scale = math.min(1, math.sqrt(most / count), longest / height, longest / width)
    height, width = sizes.at_least(1, sizes.scale(math.floor, scale, height, width))
    return height, width, { sizes.snap(math.ceil, unit, height, width) }
  end
end

--- Scales within a range of pixels and a longest side, none of which need be given. Rounding never
--- takes it past a limit that it can keep.
function rules.neomme(config, unit)
  local size = config:get "size" or {}
  local function is_count(value) return math.type(value) == "integer" and value > 0 end
  if type(size) ~= "table"
    or next(size) and not (is_count(size.min_pixels) and is_count(size.max_pixels)) then
    config:fail("size", "min_pixels and max_pixels")
  end
  local least, most = size.min_pixels or 0, size.max_pixels or math.huge
  local longest = config:get "max_side" and settings.side(config, "max_side") or math.huge
  local function is_over(rows, columns)
    return math.max(rows, columns) > longest or rows * columns > most
  end
  local function fit(height, width)
    local area = height * width
    local scale = math.min(area < least and (least / area) ^ 0.5 or 1,
      longest / math.max(height, width), (most / area) ^ 0.5)
    local function scaled(by) return sizes.at_least(1, sizes.scale(by, scale, height, width)) end
    local rows, columns = scaled(sizes.round)
    if is_over(rows, columns) then
      rows, columns = scaled(math.floor)
      local long = math.max(math.floor(most / math.min(rows, columns)), 1)
      return math.min(rows, long), math.min(columns, long)
    elseif area < least and rows * columns < least and not is_over(scaled(math.ceil)) then
      return scaled(math.ceil)
    end
    return rows, columns
  end
  return function(height, width)
    height, width = fit(height, width)
    return height, width, { sizes.snap(math.ceil, unit, height, width) }
  end
end

return rules
