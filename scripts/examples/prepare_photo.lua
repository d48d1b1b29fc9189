-- Turns a uint8 {H, W, 3} photo into a float32 {1, 3, 224, 224} BGR input.
-- Usage: prepare_photo.lua PHOTO.npy OUTPUT.npy [DEVICE]
local tensa = require "tensa"

local source, target, device = table.unpack(arg)
if not target then
  io.stderr:write "usage: prepare_photo.lua PHOTO.npy OUTPUT.npy [DEVICE]\n"
  os.exit(2)
end

local photo = tensa.load(source, { device = device }) --[[@as tensa.Tensor]]
local x = photo[{ { 17, 240 }, { 17, 240 } }] -- a view: rows and columns 17 to 240
  :reverse(3):permute(3, 1, 2) -- views: BGR, then CHW
  :cast "float32":expand_dims(1) -- the only pass over memory
x[{ 1, {}, { 1, 8 } }] = 0 -- blank the top eight rows
tensa.save(target, x)
print(x)
