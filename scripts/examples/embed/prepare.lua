-- Turns a uint8 {H, W, 3} frame into a float32 {1, 3, 128, 128} input from 0 to 1.
local image = require "tensa.image"

local frame = ... ---@type tensa.Tensor
local middle = image.center_crop(frame, 128, 128)
return (middle:permute(3, 1, 2):cast "float32" / 255):expand_dims(1)
