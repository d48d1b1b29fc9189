--- Turns rows of pixels into lines of text, in colour or in plain characters.

--- Red, green and blue from 0 to 1, or false where an element is NaN.
---@alias tensa.show.Pixel number[]|false

---@class tensa.show.Pen
---@field rows_per_line integer
---@field line fun(upper: tensa.show.Pixel[], lower?: tensa.show.Pixel[]): string
---@field heat fun(level: number): number[] the colour of a level from 0 to 1

local pens = {}

local SHADES = ".:-=+*#%@" -- no space, so that a dark image keeps its outline
local UPPER_HALF = "\u{2580}"
local MAGENTA = { 1, 0, 1 }

--- Brighter at every step, and far from magenta throughout.
local HEAT = {
  { 0.04, 0.04, 0.25 }, { 0.1, 0.3, 0.6 }, { 0.1, 0.6, 0.55 }, { 0.5, 0.8, 0.3 }, { 1, 0.95, 0.3 },
}

---@param level number
---@param steps integer
---@return integer # from 0 to `steps`
local function step(level, steps)
  return math.floor(level * steps + 0.5)
end

---@type tensa.show.Pen
pens.plain = {
  rows_per_line = 1,
  heat = function(level) return { level, level, level } end,
  line = function(pixels)
    local cells = {}
    for column, pixel in ipairs(pixels) do
      local shade = pixel
        and 1 + step(0.299 * pixel[1] + 0.587 * pixel[2] + 0.114 * pixel[3], #SHADES - 1)
      cells[column] = shade and SHADES:sub(shade, shade) or "?"
    end
    return table.concat(cells)
  end,
}

---@param level number
---@return number[]
local function heat(level)
  local place = level * (#HEAT - 1)
  local stop = math.min(math.floor(place), #HEAT - 2)
  local from, to, colour = HEAT[stop + 1], HEAT[stop + 2], {}
  for channel = 1, 3 do
    colour[channel] = from[channel] + (to[channel] - from[channel]) * (place - stop)
  end
  return colour
end

--- A character's upper half takes the text's colour, and its lower half the background's.
---@param code fun(red: number, green: number, blue: number): string
---@return tensa.show.Pen
local function colour_pen(code)
  ---@param layer integer
  ---@param pixel tensa.show.Pixel
  local function paint(layer, pixel)
    return ("\27[%d;%sm"):format(layer, code(table.unpack(pixel or MAGENTA)))
  end
  local function line(upper, lower)
    local cells = {}
    for column, pixel in ipairs(upper) do
      cells[column] = paint(38, pixel) .. (lower and paint(48, lower[column]) or "") .. UPPER_HALF
    end
    return table.concat(cells) .. "\27[0m"
  end
  return { rows_per_line = 2, line = line, heat = heat }
end

pens.true_colour = colour_pen(function(red, green, blue)
  return ("2;%d;%d;%d"):format(step(red, 255), step(green, 255), step(blue, 255))
end)

--- The levels of xterm's colour cube are 0, 95, 135, 175, 215 and 255.
---@param level number
---@return integer
local function cube_step(level)
  local byte = step(level, 255)
  return byte < 48 and 0 or math.max((byte - 35) // 40, 1)
end

--- xterm's 256 colours: a cube from 16, and from 232 the greys 8, 18, ... 238.
pens.palette = colour_pen(function(red, green, blue)
  local grey = step((red + green + blue) / 3, 255)
  local is_grey = math.max(red, green, blue) - math.min(red, green, blue) < 0.08
  if is_grey and grey >= 4 and grey < 247 then
    return "5;" .. 232 + math.min((grey - 3) // 10, 23)
  end
  return "5;" .. 16 + 36 * cube_step(red) + 6 * cube_step(green) + cube_step(blue)
end)

---@param is_terminal boolean
---@return tensa.show.Pen
function pens.choose(is_terminal)
  if not is_terminal or (os.getenv "NO_COLOR" or "") ~= "" or os.getenv "TERM" == "dumb" then
    return pens.plain
  end
  local depth = os.getenv "COLORTERM"
  return (depth == "truecolor" or depth == "24bit") and pens.true_colour or pens.palette
end

return pens
