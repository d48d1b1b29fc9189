-- Turns a YOLO detector's output into boxes on the original photo, best first.
-- Usage: decode_detections.lua PHOTO OUTPUT.npy [DRAWING.png]
-- OUTPUT is {1, 4 + classes, candidates}, from the photo's 640 x 640 letterbox: each candidate has
-- a centre, a width and a height in the letterbox's pixels, and then a score for each class.
local image = require "tensa.image"
local tensa = require "tensa"

local SIDE, LOWEST_SCORE, LARGEST_OVERLAP = 640, 0.25, 0.45

local photo_path, output_path, drawing_path = table.unpack(arg)
if not output_path then
  io.stderr:write "usage: decode_detections.lua PHOTO OUTPUT.npy [DRAWING.png]\n"
  os.exit(2)
end

local rows = (tensa.load(output_path) --[[@as tensa.Tensor]])[1]:transpose()
rows = rows[rows[{ {}, { 5, -1 } }]:max(2):ge(LOWEST_SCORE)]
local boxes = image.convert_boxes(rows[{ {}, { 1, 4 } }], "cxcywh", "xyxy")
local scores, classes = rows[{ {}, { 5, -1 } }]:max(2), rows[{ {}, { 5, -1 } }]:argmax(2) - 1
local kept = image.nms(boxes, scores, LARGEST_OVERLAP, { classes = classes })
boxes, scores, classes = boxes:take(kept, 1), scores:take(kept, 1), classes:take(kept, 1)

local photo = image.load(photo_path)
local height, width = table.unpack(photo.shape)
local _, at = image.letterbox(photo, SIDE, SIDE)
boxes = ((boxes - { at.left, at.top, at.left, at.top }) / at.scale)
  :clamp(0, { width, height, width, height })

for i, corners in ipairs(boxes:to_table()) do
  print(("class %d, score %.2f, from (%.1f, %.1f) to (%.1f, %.1f)")
    :format(classes[i], scores[i], table.unpack(corners)))
end
if drawing_path then
  image.save(drawing_path, image.draw_boxes(photo, boxes, { classes = classes, width = 2 }))
end
