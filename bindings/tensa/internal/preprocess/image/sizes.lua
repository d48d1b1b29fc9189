--- Rules for an image's new height and width. The order of the floating-point steps is that of the
--- tools being matched, since it decides which way a side rounds.
local errors = require "tensa.internal.errors"
local round = require "tensa.internal.image.rounding".round

---@alias tensa.internal.SizeRule fun(height: integer, width: integer): integer, integer

local sizes = { round = round }

local MOST_ELONGATED = 200

---@param x number
---@return integer
function sizes.round_half_up(x)
  return math.floor(x + 0.5)
end

--- Rounds each side to a multiple.
---@param rounding fun(x: number): integer
---@param multiple number
---@param height number
---@param width number
---@return integer
---@return integer
function sizes.snap(rounding, multiple, height, width)
  local rows, columns = rounding(height / multiple), rounding(width / multiple)
  return math.floor(rows * multiple), math.floor(columns * multiple)
end

---@param least integer
---@param height integer
---@param width integer
---@return integer
---@return integer
function sizes.at_least(least, height, width)
  return math.max(height, least), math.max(width, least)
end

---@param rounding fun(x: number): integer
---@param scale number
---@param height number
---@param width number
---@return integer
---@return integer
function sizes.scale(rounding, scale, height, width)
  return rounding(height * scale), rounding(width * scale)
end

--- Keeps the proportions: one side meets the bounds exactly, and the other is rounded.
---@param rounding fun(x: number): integer
---@param bounds integer[]
---@param height integer
---@param width integer
---@return integer
---@return integer
function sizes.touching(rounding, bounds, height, width)
  local down, across = bounds[1] / height, bounds[2] / width
  if across < down then
    return math.min(rounding(height * across), bounds[1]), bounds[2]
  end
  return bounds[1], math.min(rounding(width * down), bounds[2])
end

--- Sets the long side, and rounds the other down.
---@param side integer
---@param height integer
---@param width integer
---@return integer
---@return integer
function sizes.long_side(side, height, width)
  if width >= height then
    return math.floor(side / (width / height)), side
  end
  return side, math.floor(side * (width / height))
end

--- Sets the short side, or less if the long one would pass `longest`.
---@param shortest integer
---@param longest? integer
---@param height integer
---@param width integer
---@param always_scales? boolean even an image whose short side is right already
---@return integer
---@return integer
function sizes.short_side(shortest, longest, height, width, always_scales)
  local short, long = math.min(height, width), math.max(height, width)
  local edge = long / short * shortest > (longest or math.huge) and longest * short / long
    or shortest
  if round(edge) == short and not always_scales then
    return height, width
  elseif height <= width then
    return round(edge), math.floor(edge * long / short)
  end
  return math.floor(edge * long / short), round(edge)
end

--- The rules that a config's `size` can spell.
---@type table<string, fun(height: integer, width: integer, to: any): integer, integer>
sizes.fits = {}

function sizes.fits.stretch(_, _, to)
  return to.height, to.width
end

function sizes.fits.both_edges(height, width, to)
  return sizes.short_side(to.shortest_edge, to.longest_edge, height, width)
end
sizes.fits.shortest_edge = sizes.fits.both_edges

function sizes.fits.longest_edge(height, width, to)
  return sizes.scale(sizes.round_half_up, to.longest_edge / math.max(height, width), height, width)
end

function sizes.fits.inside(height, width, to)
  return sizes.scale(math.floor, math.min(to.height / height, to.width / width), height, width)
end

--- A range of pixels. With `frames`, an image counts that many times.
---@alias tensa.internal.Budget { least: integer, most: integer, frames?: integer }

--- Multiples of `unit` near the image's own size, or scaled as a whole into the budget.
---@param unit integer
---@param budget tensa.internal.Budget
---@param height integer
---@param width integer
---@param least_side? integer
---@return integer
---@return integer
function sizes.within_budget(unit, budget, height, width, least_side)
  local frames = budget.frames or 1
  local rows, columns = sizes.at_least(least_side or 0, sizes.snap(round, unit, height, width))
  if frames * rows * columns > budget.most then
    local excess = math.sqrt(frames * height * width / budget.most)
    return sizes.at_least(unit, sizes.snap(math.floor, unit, height / excess, width / excess))
  elseif frames * rows * columns < budget.least then
    local lack = math.sqrt(budget.least / (frames * height * width))
    return sizes.snap(math.ceil, unit, height * lack, width * lack)
  end
  return rows, columns
end

--- Qwen2-VL's rule, which refuses a thin strip.
---@param unit integer
---@param budget tensa.internal.Budget
---@param height integer
---@param width integer
---@return integer
---@return integer
function sizes.smart(unit, budget, height, width)
  sizes.check_proportions(MOST_ELONGATED, height, width)
  return sizes.within_budget(unit, budget, height, width)
end

---@param most number
---@param height integer
---@param width integer
function sizes.check_proportions(most, height, width)
  if math.max(height, width) / math.min(height, width) > most then
    errors.fail("the model takes no image with one side over %d times the other, got %d x %d", most,
      height, width)
  end
end

--- The depth models' rule: multiples near `to`. To keep the proportions, both sides are scaled as
--- the one that has less to change.
---@param config tensa.preprocess.Config
---@param to { height: integer, width: integer }
---@return tensa.internal.SizeRule
function sizes.least_change(config, to)
  local multiple, keeps_ratio = config:number "ensure_multiple_of", config:flag "keep_aspect_ratio"
  if not (multiple >= 1e-6 and multiple <= 1e6) then
    config:fail("ensure_multiple_of", "a positive number of pixels")
  end
  return function(height, width)
    local down, across = to.height / height, to.width / width
    if keeps_ratio then
      down = math.abs(1 - across) < math.abs(1 - down) and across or down
      across = down
    end
    return sizes.snap(round, multiple, down * height, across * width)
  end
end

return sizes
