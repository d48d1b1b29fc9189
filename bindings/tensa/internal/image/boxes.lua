--- Bounding boxes: rows of `{x1, y1, x2, y2}`, in pixels from the image's top left corner.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local boxes = {}

local FORMATS = { "xyxy", "xywh", "cxcywh" }
local PALETTE = {
  { 230, 25, 25 }, { 25, 200, 60 }, { 30, 90, 255 }, { 255, 210, 0 }, { 240, 40, 230 },
  { 0, 220, 230 }, { 255, 130, 20 }, { 140, 60, 220 },
}

---@param value any a tensor, or a table of its elements
---@param what string
---@return tensa.Tensor
local function numbers(value, what)
  local tensor = type(value) == "table" and errors.within(what, tensa.tensor, value)
    or arguments.tensor(value, what)
  checks.expect(not tensor.dtype:find "^complex" and tensor.dtype ~= "string", what, "real",
    tensor.dtype)
  return tensor
end

---@param value any
---@param what string
---@return tensa.Tensor floats so that areas neither overflow nor round
local function check_boxes(value, what)
  local tensor = numbers(value, what)
  if tensor.ndim == 1 and tensor.size == 0 then
    tensor = tensor:reshape(0, 4)
  elseif tensor.ndim ~= 2 or tensor.shape[2] ~= 4 then
    errors.fail("%s must have shape {count, 4}, got %s", what, arguments.show_shape(tensor))
  end
  return tensor.dtype == "float64" and tensor or tensor:cast "float32"
end

---@param value any
---@param what string
---@param count integer
---@return tensa.Tensor
local function one_for_each(value, what, count)
  local tensor = numbers(value, what)
  if tensor.ndim ~= 1 or tensor.size ~= count then
    errors.fail("%s must have shape {%d}, one for each box, got %s", what, count,
      arguments.show_shape(tensor))
  end
  return tensor
end

local overlap = tensa.fuse(function(x1, y1, x2, y2, left, top, right, bottom)
  local width = (x2:minimum(right) - x1:maximum(left)):maximum(0)
  local shared = width * (y2:minimum(bottom) - y1:maximum(top)):maximum(0)
  return shared / ((x2 - x1) * (y2 - y1) + (right - left) * (bottom - top) - shared)
end)

---@param a tensa.Tensor
---@param b tensa.Tensor
---@return tensa.Tensor `{#a, #b}`
local function all_overlaps(a, b)
  local x1, y1, x2, y2 = table.unpack(a:split({ 1, 1, 1, 1 }, 2))
  return overlap(x1, y1, x2, y2, table.unpack(b:transpose(1, 2):split({ 1, 1, 1, 1 }, 1)))
end

---@param a any
---@param b any
---@return tensa.Tensor
function boxes.box_iou(a, b)
  return all_overlaps(check_boxes(a, "the first boxes"), check_boxes(b, "the second boxes"))
end

---@param value any
---@param scores any
---@param threshold any
---@param given any
---@return tensa.Tensor
function boxes.nms(value, scores, threshold, given)
  local options = checks.options(given, { "classes" })
  local all = check_boxes(value, "the boxes")
  threshold = arguments.number(threshold, "the threshold", 0, 1)
  local classes = options.classes ~= nil
    and one_for_each(options.classes, "classes", #all):to(all.device)
  local left = one_for_each(scores, "the scores", #all):argsort(1, { descending = true })
    :to(all.device)
  local kept = {}
  while #left > 0 do
    local best = left:get(1)
    kept[#kept + 1], left = best, left[{ { 2, #left } }]
    local is_covered = all_overlaps(all[{ { best, best } }], all:take(left, 1))[1]:gt(threshold)
    if classes then
      is_covered = is_covered & classes:take(left, 1):eq(classes:get(best))
    end
    left = left[~is_covered]
  end
  return tensa.tensor(kept, "int64", all.device)
end

---@param value any
---@param from any
---@param to any
---@return tensa.Tensor
function boxes.convert_boxes(value, from, to)
  local all = check_boxes(value, "the boxes")
  from = arguments.choice(from or false, "the old format", FORMATS)
  to = arguments.choice(to or false, "the new format", FORMATS)
  if from == to then
    return all:clone()
  end
  local first, second = table.unpack(all:split({ 2, 2 }, 2))
  if from == "xywh" then
    second = first + second
  elseif from == "cxcywh" then
    first, second = first - second / 2, first + second / 2
  end
  return tensa.concat({
    to == "cxcywh" and (first + second) / 2 or first, to == "xyxy" and second or second - first,
  }, 2)
end

--- The corners count from 0, and are both included.
---@param img tensa.Tensor
---@param corners number[]
---@param color tensa.Tensor
local function fill_rectangle(img, corners, color)
  local left, top = math.max(corners[1], 0), math.max(corners[2], 0)
  local right = math.min(corners[3], img.shape[2] - 1)
  local bottom = math.min(corners[4], img.shape[1] - 1)
  if left <= right and top <= bottom then
    img[{ { top + 1, bottom + 1 }, { left + 1, right + 1 } }] = color
  end
end

---@param value any
---@param corners any
---@param given any
---@return tensa.Tensor
function boxes.draw_boxes(value, corners, given)
  local options = checks.options(given, { "colors", "classes", "width" },
    { colors = PALETTE, width = 1 })
  local img = arguments.colors(value)
  img = img:broadcast_to(img.shape[1], img.shape[2], 3):clone()
  local all = check_boxes(corners, "the boxes"):trunc():to_table()
  local classes = options.classes ~= nil
    and one_for_each(options.classes, "classes", #all):cast "int64":to_table()
  local inset, colors = checks.positive_integer(options.width, "width") - 1.0, options.colors
  checks.expect(type(colors) == "table" and type(colors[1]) == "table", "colors",
    "a list of {red, green, blue}", colors)
  for at, box in ipairs(all) do
    local x1, y1, x2, y2 = table.unpack(box)
    if not (x1 <= x2 and y1 <= y2) then -- luacheck: ignore 581 (NaN fails too)
      errors.fail("box %d must be {x1, y1, x2, y2} with x1 <= x2 and y1 <= y2", at)
    end
    local color = arguments.color(colors[(classes and classes[at] or at - 1) % #colors + 1],
      "each of colors", img)
    fill_rectangle(img, { x1, y1, x2, math.min(y1 + inset, y2) }, color)
    fill_rectangle(img, { x1, math.max(y2 - inset, y1), x2, y2 }, color)
    fill_rectangle(img, { x1, y1, math.min(x1 + inset, x2), y2 }, color)
    fill_rectangle(img, { math.max(x2 - inset, x1), y1, x2, y2 }, color)
  end
  return img
end

return boxes
