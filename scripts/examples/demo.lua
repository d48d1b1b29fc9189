-- Paints a picture, prepares it as an image model's input, and shows both.
local tensa = require "tensa"

--- A sun, left of centre, in a sky that darkens upwards: uint8 {H, W, 3}.
---@param height integer
---@param width integer
---@return tensa.Tensor
local function paint(height, width)
  local y = tensa.linspace(0, 1, height):reshape(-1, 1, 1)
  local x = tensa.linspace(0, width / height, width):reshape(1, -1, 1)
  local in_sun = ((x - 0.5) ^ 2 + (y - 0.4) ^ 2):lt(0.2 ^ 2)
  return tensa.where(in_sun, { 255, 230, 160 }, y * { 90, 140, 230 }):cast "uint8"
end

--- Prints an {H, W} tensor as characters, from its lowest value to its highest.
---@param title string
---@param plane tensa.Tensor
local function draw(title, plane)
  local ramp = tensa.from_bytes(" .:-=+*#%@", "uint8", { 10 })
  local sample = plane[{ { 1, -1, 20 }, { 1, -1, 10 } }]
  local levels = (sample - sample:min()) / (sample:max() - sample:min()) * 9 + 1
  print(title)
  for _, row in ipairs(ramp:take(levels:round():cast "int64")) do
    print("  " .. row:to_bytes())
  end
end

local mean = tensa.tensor({ 0.485, 0.456, 0.406 }):reshape(3, 1, 1)
local std = tensa.tensor({ 0.229, 0.224, 0.225 }):reshape(3, 1, 1)
local normalise = tensa.fuse(function(x) return (x:cast "float32" / 255 - mean) / std end)

local picture = paint(256, 384)
local view = picture[{ { 17, 240 }, { 81, 304 } }]:reverse(2):permute(3, 1, 2):expand_dims(1)
local input = normalise(view) -- the only pass over memory

draw("The picture, uint8 {256, 384, 3}:", picture:mean(3))
draw("\nCropped, mirrored, made NCHW and normalised:", input[1]:mean(1))
print()
print(input)
