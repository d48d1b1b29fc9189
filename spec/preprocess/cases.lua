-- Runs a case of scripts/compare/image_classes.py: a config, a backend, and images by name.
local preprocess = require "tensa.preprocess"
local recorded = require "spec.support.recorded"

local cases = {}

local SHAPES = {
  wide = { 201, 317 }, tall = { 333, 190 }, tiny = { 13, 9 }, rgba = { 97, 131, 4 },
  strip = { 30, 170 }, square = { 168, 168 },
}
local made = {}

function cases.drawing(name)
  if not made[name] then
    made[name] = recorded.drawing(table.unpack(SHAPES[name]))
    made[name][{ { 1, #made[name] // 10 } }] = 255 -- a margin, for the classes that cut it off
  end
  return made[name]
end

function cases.run(path, backend, names, device)
  local inputs = {}
  for name in names:gmatch "%S+" do
    inputs[#inputs + 1] = cases.drawing(name)
  end
  return preprocess.from_config(path, { backend = backend, device = device })(inputs)
end

return cases
