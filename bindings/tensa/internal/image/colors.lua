--- Changes of colour, on `uint8` images, each rounded as Pillow rounds it.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local tensa = require "tensa"

local colors = {}

local where = tensa.where

local luma = tensa.fuse(function(r, g, b)
  local sum = r:cast "int32" * 19595 + g:cast "int32" * 38470 + b:cast "int32" * 7471
  return ((sum + 32768) >> 16):cast "uint8"
end)

--- Goes from `dull` at a factor of 0 to `img` at 1, and on beyond it.
local blend = tensa.fuse(function(dull, img, factor)
  return (dull + (img:cast "float32" - dull) * factor):clamp(0, 255):cast "uint8"
end)

local hue_of = tensa.fuse(function(r, g, b, most, least)
  local range = (most - least):maximum(1):cast "float32"
  local function lack(level) return ((most - level) / range):cast "float64" end
  local red, green, blue = lack(r), lack(g), lack(b)
  local sixths = where(r:eq(most), blue - green, where(g:eq(most), 2 + red - blue, 4 + green - red))
  local turns = sixths:cast "float32":cast "float64" / 6 + 1
  return ((turns - turns:floor()):cast "float32":cast "float64" * 255):cast "uint8"
end)

local saturation_of = tensa.fuse(function(most, least)
  return (((most - least) / most:maximum(1):cast "float32"):cast "float64" * 255):cast "uint8"
end)

--- Each channel takes the same course round the colour wheel, from its own `phase` in sixths.
local level_of = tensa.fuse(function(hue, saturation, most, phase)
  local sixths = hue:cast "float64" * 6 / 255
  local part = (sixths - sixths:floor()):cast "float32"
  local sector = sixths:floor() + phase
  sector = where(sector:ge(6), sector - 6, sector)
  local depth = (saturation:cast "float64" / 255):cast "float32"
  local falling, rising = (depth * part):cast "float64", depth * (1 - part:cast "float64")
  local loss = where(sector:eq(1), falling, where(sector:eq(4), rising, depth))
  return (most * (1 - where(sector:eq(0) | sector:eq(5), 0, loss)) + 0.5):cast "uint8"
end)

---@param img tensa.Tensor
---@return tensa.Tensor `{height, width, 1}`
local function gray(img)
  return img.shape[3] == 1 and img or luma(table.unpack(img:split({ 1, 1, 1 }, 3)))
end

--- By name, in the order that `adjust` applies them.
---@type table<string, fun(img: tensa.Tensor, amount: number): tensa.Tensor>
colors.changes = {}
colors.NAMES = { "brightness", "contrast", "saturation", "hue" }

function colors.changes.brightness(img, factor)
  return blend(0, img, factor)
end

function colors.changes.contrast(img, factor)
  local levels = gray(img)
  return blend(math.floor(levels:sum() / levels.size + 0.5), img, factor)
end

function colors.changes.saturation(img, factor)
  return blend(gray(img), img, factor)
end

function colors.changes.hue(img, turn)
  if img.shape[3] == 1 then
    return img:clone()
  end
  local r, g, b = table.unpack(img:permute(3, 1, 2):clone():split({ 1, 1, 1 }, 1))
  local most, least = r:maximum(g):maximum(b), r:minimum(g):minimum(b)
  local hue = hue_of(r, g, b, most, least) + math.modf(turn * 255) % 256
  local phases = tensa.tensor({ 0, 4, 2 }, "uint8", img.device):reshape(3, 1, 1)
  return level_of(hue, saturation_of(most, least), most, phases):permute(2, 3, 1):clone()
end

--- Blends with a smoothed copy, whose border is left as it is.
function colors.changes.sharpness(img, factor)
  local smooth = img:clone()
  if img.shape[1] > 2 and img.shape[2] > 2 then
    local inner, wide = { { 2, -2 }, { 2, -2 } }, img:cast "int16"
    local rows = wide[{ { 1, -3 } }] + wide[{ { 2, -2 } }] + wide[{ { 3, -1 } }]
    local sum = rows[{ {}, { 1, -3 } }] + rows[{ {}, { 2, -2 } }] + rows[{ {}, { 3, -1 } }]
    smooth[inner] = ((sum + 4 * wide[inner] + 6) // 13):cast "uint8"
  end
  return blend(smooth, img, factor)
end

---@param img tensa.Tensor
---@param table_for fun(counts: integer[]): integer[]|nil a channel's new levels, from its histogram
---@return tensa.Tensor
local function remap_channels(img, table_for)
  local channels = img:split(img.shape[3] == 1 and { 1 } or { 1, 1, 1 }, 3)
  for at, channel in ipairs(channels) do
    local positions = channel:cast "int32"
    local levels = table_for(tensa.bincount(positions:flatten()):to_table())
    if levels then
      local lookup = tensa.tensor(levels, "int64", img.device):clamp(0, 255):cast "uint8"
      channels[at] = lookup:take(positions + 1, 1)
    end
  end
  return tensa.concat(channels, 3)
end

--- Stretches each channel to run from 0 to 255.
---@param img tensa.Tensor
---@return tensa.Tensor
function colors.autocontrast(img)
  return remap_channels(img, function(counts)
    local least, most = 0, #counts - 1
    while counts[least + 1] == 0 do
      least = least + 1
    end
    local scale, levels = 255 / math.max(most - least, 1), {}
    for level = 0, most do
      levels[level + 1] = math.floor(level * scale - least * scale)
    end
    return most > least and levels or nil
  end)
end

--- Flattens each channel's histogram.
---@param img tensa.Tensor
---@return tensa.Tensor
function colors.equalize(img)
  return remap_channels(img, function(counts)
    local step = (img.shape[1] * img.shape[2] - counts[#counts]) // 255
    local below, levels = step // 2, {}
    for at, count in ipairs(counts) do
      levels[at], below = below // math.max(step, 1), below + count
    end
    return step > 0 and levels or nil
  end)
end

---@param value any
---@return tensa.Tensor
function colors.grayscale(value)
  local img = arguments.colors(value)
  return img.shape[3] == 1 and img:clone() or gray(img)
end

---@param value any
---@param given any
---@return tensa.Tensor
function colors.adjust(value, given)
  local img = arguments.colors(value)
  local options = checks.options(given, colors.NAMES)
  for _, name in ipairs(colors.NAMES) do
    if options[name] ~= nil then
      local least, most = name == "hue" and -0.5 or 0, name == "hue" and 0.5 or nil
      img = colors.changes[name](img, arguments.number(options[name], name, least, most))
    end
  end
  return rawequal(img, value) and img:clone() or img
end

return colors
