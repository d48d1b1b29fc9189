--- tensa.show: fits an image or a heat map to the terminal.
local errors = require "tensa.internal.errors"
local image = require "tensa.image"
local pens = require "tensa.internal.show.pens"
local statistics = require "tensa.internal.statistics"
local tensa = require "tensa"

local IS_CHANNEL_COUNT = { [1] = true, [3] = true, [4] = true }
local WHITE = { bool = 1, uint8 = 255, uint16 = 65535 }
local LARGEST_NORMALISED = 16 -- no pixel is this many deviations from the mean
local BACKDROP = 0.5 -- the grey behind transparent pixels
local SPARE_LINES = 3 -- for the command, the caption and the next prompt
local LEGEND_STEPS = 8

---@param t tensa.Tensor
---@return string
local function label(t)
  return ("{%s} %s"):format(table.concat(t.shape, ", "), t.dtype)
end

--- A view as {height, width, channels}, and how it was read: nil for a heat map.
---@param t tensa.Tensor
---@return tensa.Tensor
---@return string? layout
local function arrange(t)
  if t.dtype:find "complex" then
    errors.fail("cannot draw %s; take abs(), real() or imag() first", label(t))
  elseif t.dtype == "string" then
    errors.fail("cannot draw %s; cast it to numbers first", label(t))
  elseif t.size == 0 or t.ndim == 0 then
    errors.fail("there is nothing to draw in %s", label(t))
  elseif t.ndim <= 2 then
    return t:reshape(-1, t.shape[t.ndim], 1)
  end
  local view = t.ndim == 4 and #t == 1 and t:slice(1) or t
  if view.ndim == 3 and IS_CHANNEL_COUNT[view.shape[3]] then return view, "HWC" end
  if view.ndim ~= 3 or not IS_CHANNEL_COUNT[#view] then
    errors.fail("cannot draw %s, which is neither a matrix nor one image of 1, 3 or 4 channels; "
      .. "pick a part, such as t[1]", label(t))
  end
  return view:permute(2, 3, 1), "CHW"
end

--- The values that stand for black and white. Those of a normalised image are not known, so its
--- own extremes serve.
---@param t tensa.Tensor
---@return number black
---@return number white
local function image_range(t)
  if WHITE[t.dtype] then return 0, WHITE[t.dtype] end
  local low, high = statistics.finite_range(t)
  if not (low and high) or low >= 0 and high <= 1 then return 0, 1 end
  if low >= 0 and high > LARGEST_NORMALISED and high <= 255 then return 0, 255 end
  return low, high
end

--- The size in pixels. What is small doubles, so that an element is two characters wide and one
--- line high. An image keeps its proportions, but a heat map's axes have no common unit.
---@param shape integer[]
---@param is_image boolean
---@param room { columns: integer, lines: integer }
---@param pen tensa.show.Pen
---@return { height: integer, width: integer }
local function fit(shape, is_image, room, pen)
  local down, across = 2 * room.lines / shape[1], room.columns / shape[2]
  if is_image then
    down = math.min(down, across)
    across = down
  end
  local function scaled(size, scale)
    return size * (scale >= 1 and math.min(math.floor(scale), 2) or scale)
  end
  local height = scaled(shape[1], down) * pen.rows_per_line / 2
  if not is_image then
    height = math.max(height, math.min(shape[1], room.lines * pen.rows_per_line))
  end
  local function whole(size) return math.max(math.floor(size + 0.5), 1) end
  return { height = whole(height), width = whole(scaled(shape[2], across)) }
end

--- Levels from 0 to 1, each the mean of the elements that it covers, and so NaN if one of them is.
---@param view tensa.Tensor
---@param low number
---@param high number
---@param size { height: integer, width: integer }
---@return number[][][]
local function sample(view, low, high, size)
  local half_span = high / 2 - low / 2 -- the whole span may overflow
  local levels <close> = tensa.fuse(function(x)
    local offset = x:cast "float64" / 2 - low / 2
    local level = half_span > 0 and offset / half_span or offset + 0.5
    return level:clamp(0, 1):cast "float32"
  end)(view)
  local options = { height = size.height, width = size.width, filter = "box" }
  return image.resize(levels, options):clamp(0, 1):to_table()
end

---@param levels number[] of one, three or four channels
---@return number[]
local function image_colour(levels)
  local alpha, colour = levels[4] or 1, {}
  for channel = 1, 3 do
    colour[channel] = (levels[channel] or levels[1]) * alpha + BACKDROP * (1 - alpha)
  end
  return colour
end

---@param grid number[][][]
---@param colour_of fun(levels: number[]): number[]
---@return tensa.show.Pixel[][]
---@return boolean has_nan
local function colour_in(grid, colour_of)
  local rows, has_nan = {}, false
  for y, row in ipairs(grid) do
    rows[y] = {}
    for x, levels in ipairs(row) do
      local is_nan = false
      for _, level in ipairs(levels) do
        is_nan = is_nan or level ~= level
      end
      rows[y][x], has_nan = not is_nan and colour_of(levels), has_nan or is_nan
    end
  end
  return rows, has_nan
end

---@param low number
---@param high number
---@param pen tensa.show.Pen
---@return string
local function legend(low, high, pen)
  local spell = statistics.float_speller { { low = low, high = high } }
  if low == high then return "every finite element is " .. spell(low) end
  local ramp = {}
  for position = 0, LEGEND_STEPS do
    ramp[position + 1] = pen.heat(position / LEGEND_STEPS)
  end
  return ("%s %s %s"):format(spell(low), pen.line(ramp, ramp), spell(high))
end

---@param t tensa.Tensor
---@param columns? integer of the terminal; nil if the output is not one, and 0 if it does not say
---@param lines? integer
return function(t, columns, lines)
  local pen = pens.choose(columns ~= nil)
  local room = {
    columns = columns ~= 0 and columns or 80,
    lines = math.max((lines ~= 0 and lines or 24) - SPARE_LINES, 1),
  }
  local view, layout = arrange(t:to "cpu")
  local low, high, caption, colour_of
  if layout then
    low, high = image_range(view)
    local spell = statistics.float_speller { { low = low, high = high } }
    caption = ("%s as %s: %s to %s"):format(label(t), layout, spell(low), spell(high))
    colour_of = image_colour
  else
    low, high = statistics.finite_range(view)
    caption = label(t) .. ": " .. (low and high and legend(low, high, pen) or "no finite elements")
    colour_of = function(levels) return pen.heat(levels[1]) end
  end
  local size = fit(view.shape, layout ~= nil, room, pen)
  local rows, has_nan = colour_in(sample(view, low or 0, high or 1, size), colour_of)
  for y = 1, #rows, pen.rows_per_line do
    print(pen.line(rows[y], rows[y + 1]))
  end
  print(caption .. (has_nan and ", NaN " .. pen.line({ false }, { false }) or ""))
end
