-- The two ends of the job that scripts/run shows.
-- Usage: tensa demo.lua paint FOLDER    saves a few images
--        tensa demo.lua draw BATCH      prints the first row of a batch
local image = require "tensa.image"
local tensa = require "tensa"

--- A sun, in a sky that darkens upwards: uint8 {H, W, 3}.
---@param height integer
---@param width integer
---@return tensa.Tensor
local function sunrise(height, width)
  local y = tensa.linspace(0, 1, height):reshape(-1, 1, 1)
  local x = tensa.linspace(-0.5, 0.5, width):reshape(1, -1, 1) * (width / height)
  local in_sun = ((x + 0.1) ^ 2 + (y - 0.4) ^ 2):lt(0.2 ^ 2)
  return tensa.where(in_sun, { 255, 230, 160 }, y * { 90, 140, 230 }):cast "uint8"
end

local actions = {}

---@param folder string
function actions.paint(folder)
  for number = 1, 6 do
    local path = ("%s/sunrise-%d.%s"):format(folder, number, number % 2 == 0 and "png" or "jpg")
    image.save(path, sunrise(240 + 60 * number, 680 - 40 * number))
  end
  print(("Painted six images of different sizes in %s/."):format(folder))
end

---@param path string
function actions.draw(path)
  local batch = tensa.load(path).pixel_values
  local ramp = tensa.from_bytes(" .:-=+*#%@", "uint8", { 10 })
  local sample = batch[1]:mean(1)[{ { 1, -1, 16 }, { 1, -1, 8 } }]
  local levels = (sample - sample:min()) / (sample:max() - sample:min()) * 9 + 1
  print(("\n%s holds pixel_values, %s {%s}. Its first row:"):format(path, batch.dtype,
    table.concat(batch.shape, ", ")))
  for _, row in ipairs(ramp:take(levels:round():cast "int64")) do
    print("  " .. row:to_bytes())
  end
end

local action, path = ...
assert(actions[action] and path, "usage: demo.lua (paint FOLDER | draw BATCH)")
actions[action](path)
