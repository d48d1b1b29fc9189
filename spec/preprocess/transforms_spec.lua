local augment = require "tensa.augment"
local image = require "tensa.image"
local recorded = require "spec.support.recorded"
local tensa = require "tensa"

local device = os.getenv "TENSA_TEST_DEVICE" or "cpu"

local function drawing(...) return recorded.drawing(...):to(device) end

local function raises(fragment, f, ...)
  local succeeded, message = pcall(f, ...)
  assert.is_false(succeeded)
  assert.matches(fragment, message, 1, true)
end

describe("as recorded from torchvision and Pillow,", function()
  local globals = {
    tensa = tensa, image = image, augment = augment, drawing = drawing, device = device,
  }
  local groups = {}
  for _, row in ipairs(recorded.rows "transforms.tsv") do
    groups[row[1]] = groups[row[1]] or {}
    table.insert(groups[row[1]], row)
  end
  groups["resize as torchvision"], groups["resize as pillow13"] = nil, nil -- in resize_spec.lua
  for name, rows in pairs(groups) do
    it(name, function()
      for _, row in ipairs(rows) do
        local result = assert(load("return " .. row[2], nil, "t", globals))()
        assert.same({ true }, { pcall(recorded.check, row[3], result) }, row[2])
      end
    end)
  end
end)

describe("the transforms of an image", function()
  it("give a copy even when they change nothing", function()
    local img = drawing(5, 6, 1)
    for _, result in ipairs {
      image.adjust(img, {}), image.grayscale(img), image.affine(img), image.blur(img, 1),
    } do
      assert.is_true(result:equal(img))
      result:assign(0)
    end
    assert.is_true(img:equal(drawing(5, 6, 1)))
  end)

  it("move a mask's labels unchanged, and floats unrounded", function()
    local mask = tensa.tensor({ { { 1 << 40 }, { 7 } } }, "int64", device)
    local moved = image.affine(mask, { translate = { 1, 0 }, value = -1 })
    assert.same({ -1, 1 << 40 }, moved:flatten():to_table())
    local ramp = tensa.tensor({ { { 0 }, { 1 }, { 2 } } }, "float32", device)
    moved = image.affine(ramp, { translate = { 0.25, 0 }, filter = "bilinear" })
    assert.same({ 0, 0.75, 1.75 }, moved:flatten():to_table())
  end)

  it("name what is wrong", function()
    local img = drawing(5, 6)
    raises("image.rotate: the angle must be a finite number", image.rotate, img, 0 / 0)
    raises("looks like channels first; permute it", image.rotate, img:permute(3, 1, 2), 5)
    raises("value must be a number, or one for each", image.rotate, img, 5, { value = { 1, 2 } })
    raises("scale must be at least", image.affine, img, { scale = 0 })
    raises("the size must be odd, got 4", image.blur, img, 4)
    raises("a size of 11 needs more than 5 pixels", image.blur, img, 11)
    raises("hue must be from -0.5 to 0.5", image.adjust, img, { hue = 1 })
    raises("uint8 with 1 or 3 channels, got float32", image.adjust, img / 255, { hue = 0 })
  end)
end)

describe("boxes", function()
  it("may be none", function()
    assert.same({ 0 }, image.nms({}, {}, 0.5).shape)
    assert.same({ 0, 1 }, image.box_iou({}, { { 0, 0, 1, 1 } }).shape)
    assert.is_true(image.draw_boxes(drawing(5, 6), {}):equal(drawing(5, 6)))
  end)

  it("of small integers do not overflow", function()
    local boxes = tensa.tensor({ { 0, 0, 200, 200 }, { 0, 0, 200, 100 } }, "uint8", device)
    assert.same({ { 1, 0.5 }, { 0.5, 1 } }, image.box_iou(boxes, boxes):to_table())
  end)

  it("with equal scores keep their order, and those without area are kept", function()
    local boxes = { { 0, 0, 2, 2 }, { 0, 0, 2, 2 }, { 5, 5, 5, 5 }, { 5, 5, 5, 5 } }
    assert.same({ 1, 3, 4 }, image.nms(boxes, { 1, 1, 1, 1 }, 0.5):to_table())
  end)

  it("name what is wrong", function()
    local box = { { 3, 0, 1, 1 } }
    raises("image.nms: the scores must have shape {1}", image.nms, box, { 1, 2 }, 0.5)
    raises("must have shape {count, 4}, got {4}", image.box_iou, box[1], box)
    raises("the new format must be one of xyxy", image.convert_boxes, box, "xywh")
    raises("box 1 must be", image.draw_boxes, drawing(5, 6), box)
  end)
end)
