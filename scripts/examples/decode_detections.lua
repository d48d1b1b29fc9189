-- Turns a YOLO detector's output into boxes on the original photo, best first.
-- Usage: decode_detections.lua PHOTO OUTPUT.npy
-- OUTPUT is {1, 4 + classes, candidates}, from the photo's 640 x 640 letterbox: each candidate has
-- a centre, a width and a height in the letterbox's pixels, and then a score for each class.
local image = require "tensa.image"
local tensa = require "tensa"

local SIDE, LOWEST_SCORE, LARGEST_OVERLAP = 640, 0.25, 0.45

--- The candidates that score well enough, best first.
---@param output tensa.Tensor
---@return tensa.Tensor boxes {count, 2, 2}: x and y of the top left, then of the bottom right
---@return tensa.Tensor scores
---@return tensa.Tensor classes from 1
local function confident(output)
  local rows = output[1]:transpose()
  rows = rows[rows[{ {}, { 5, -1 } }]:max(2):ge(LOWEST_SCORE)]
  rows = rows:take(rows[{ {}, { 5, -1 } }]:max(2):argsort(1, { descending = true }), 1)
  local centres, sizes, scores = table.unpack(rows:split({ 2, 2, rows.shape[2] - 4 }, 2))
  local boxes = tensa.stack({ centres - sizes / 2, centres + sizes / 2 }, 2)
  return boxes, scores:max(2), scores:argmax(2)
end

---@param low tensa.Tensor
---@param high tensa.Tensor
---@return tensa.Tensor
local function area(low, high)
  return (high - low):maximum(0):prod(-1) --[[@as tensa.Tensor]]
end

--- Non-maximum suppression: each box that is kept removes the worse ones of its class that overlap
--- it, measured as intersection over union.
---@param boxes tensa.Tensor best first
---@param classes tensa.Tensor
---@return integer[] positions
local function suppress(boxes, classes)
  local low, high = boxes[{ {}, 1 }], boxes[{ {}, 2 }]
  local areas, is_alive, kept = area(low, high), tensa.ones({ #boxes }, "bool"), {}
  for i = 1, #boxes do
    if is_alive[i] then
      kept[#kept + 1] = i
      local shared = area(low:maximum(low[i]), high:minimum(high[i]))
      local overlap = shared / (areas + areas[i] - shared)
      is_alive[overlap:gt(LARGEST_OVERLAP) & classes:eq(classes[i])] = false
    end
  end
  return kept
end

local photo_path, output_path = table.unpack(arg)
if not output_path then
  io.stderr:write "usage: decode_detections.lua PHOTO OUTPUT.npy\n"
  os.exit(2)
end

local photo = image.load(photo_path)
local _, placement = image.letterbox(photo, SIDE, SIDE)
local boxes, scores, classes = confident(tensa.load(output_path) --[[@as tensa.Tensor]])
local on_photo = (boxes - { placement.left, placement.top }) / placement.scale
on_photo = on_photo:clamp(0, { photo.shape[2], photo.shape[1] })

for _, i in ipairs(suppress(boxes, classes)) do
  local corners = on_photo[i]:flatten():to_table()
  print(("class %d, score %.2f, from (%.1f, %.1f) to (%.1f, %.1f)")
    :format(classes[i], scores[i], table.unpack(corners)))
end
