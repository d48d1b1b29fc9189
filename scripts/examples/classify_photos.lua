-- Prints the likeliest class of each photo in a folder.
-- Usage: classify_photos.lua MODEL_FOLDER PHOTO_FOLDER
-- The model's folder has its configs and a model.onnx, as docs/models.md shows for a ResNet.
local data = require "tensa.data"
local lfs = require "lfs"
local onnx = require "tensa.onnx"
local preprocess = require "tensa.preprocess"
local tensa = require "tensa"

local folder, photos = table.unpack(arg)
if not photos then
  io.stderr:write "usage: classify_photos.lua MODEL_FOLDER PHOTO_FOLDER\n"
  os.exit(2)
end

local config_file <close> = assert(io.open(folder .. "/config.json"))
local labels = tensa.json.decode(config_file:read "a").id2label or {}
local processor = preprocess.from_config(folder)
local model <close> = onnx.load(folder .. "/model.onnx", { threads = 1 })

local names = {}
for name in lfs.dir(photos) do
  names[#names + 1] = not name:find "^%." and name or nil
end
table.sort(names)

local answers = data.map(names, function(name)
  local is_photo, inputs = pcall(processor, photos .. "/" .. name)
  if not is_photo then return inputs end
  local chances = model(inputs).logits[1]:softmax(1)
  local class = tostring(chances:argmax() - 1) -- a model counts its classes from 0
  return ("%s %.1f%%"):format(labels[class] or class, 100 * chances:max())
end)

for position, name in ipairs(names) do
  print(name .. ": " .. answers[position])
end
