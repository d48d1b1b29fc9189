local image = require "tensa.image"
local recorded = require "spec.support.recorded"
local reference = require "spec.preprocess.reference"
local tensa = require "tensa"

local device = os.getenv "TENSA_TEST_DEVICE" or "cpu"
local FILTERS = { "nearest", "box", "bilinear", "hamming", "bicubic", "lanczos" }

-- Height, width, channels, and the new height and width.
local SHAPES = {
  { 37, 45, 3, 16, 21 },
  { 9, 7, 1, 35, 40 },
  { 70, 12, 4, 33, 29 }, -- two bands of rows, the second one longer
  { 12, 20, 2, 12, 9 },
  { 12, 20, 5, 31, 20 },
  { 3, 700, 3, 2, 45 }, -- several tiles to a row
  { 200, 2, 3, 9, 5 }, -- either side of the ratio at which Pillow swaps its passes
  { 201, 2, 3, 9, 5 },
  { 1, 1, 3, 4, 40 },
  { 20, 30, 3, 1, 1 },
}

local function noise(height, width, channels, dtype)
  local levels = tensa.random(height * width):uniform { height, width, channels }
  -- Many pure blacks and whites, so that the filters with negative lobes overshoot.
  return (levels * 400 - 70):clamp(0, 255):cast(dtype or "uint8"):to(device)
end

local function assert_close(expected, got, dtype, tolerance)
  assert.same({ dtype, tensa.zeros({}, "uint8", device).device }, { got.dtype, got.device })
  assert.is_true(got:is_contiguous())
  local wanted = tensa.tensor(expected, "float64")
  assert.same(wanted.shape, got.shape)
  local gap = (got:to "cpu":cast "float64" - wanted):abs():max()
  assert.is_true(gap <= (tolerance or 0), table.concat(got.shape, " x ") .. " is off by " .. gap)
end

local function each_shape(dtype, options, expected_of, result_dtype, tolerance)
  for _, shape in ipairs(SHAPES) do
    local img = noise(shape[1], shape[2], shape[3], dtype)
    options.height, options.width = shape[4], shape[5]
    local expected = expected_of(img:to_table(), shape[4], shape[5], options.filter)
    assert_close(expected, image.resize(img, options), result_dtype or dtype, tolerance)
  end
end

local function raises(fragment, f, ...)
  local succeeded, message = pcall(f, ...)
  assert.is_false(succeeded)
  assert.matches(fragment, message, 1, true)
end

describe("image.resize", function()
  for _, filter in ipairs(FILTERS) do
    it("gives Pillow's bytes with " .. filter, function()
      each_shape("uint8", { filter = filter }, reference.pillow)
    end)

    it("leaves floats unrounded with " .. filter, function()
      each_shape("float32", { filter = filter }, reference.pillow_floats, "float32", 2e-4)
    end)
  end

  it("gives Pillow's bytes for any number of taps", function()
    for _, height in ipairs { 2, 3, 4, 5, 6, 7, 8, 9, 10, 1024, 1025 } do
      local img = noise(height, 23, 3)
      assert_close(reference.pillow(img:to_table(), 1, 23, "bicubic"),
        image.resize(img, { height = 1, width = 23, filter = "bicubic" }), "uint8")
    end
  end)

  it("gives what torchvision and Pillow 13 gave", function()
    local globals, count = { image = image }, 0
    function globals.drawing(...) return recorded.drawing(...):to(device) end
    for _, row in ipairs(recorded.rows "transforms.tsv") do
      if row[1]:find "^resize" then
        local result = assert(load("return " .. row[2], nil, "t", globals))()
        assert.same({ true }, { pcall(recorded.check, row[3], result) }, row[2])
        count = count + 1
      end
    end
    assert.is_true(count > 10)
  end)

  it("gives OpenCV's bytes", function()
    each_shape("uint8", { convention = "opencv" }, reference.opencv)
  end)

  it("interpolates between two pixels for TensorFlow, and for OpenCV's floats", function()
    each_shape("uint8", { convention = "tensorflow" }, reference.bilinear, "float32", 0.02)
    each_shape("float32", { convention = "tensorflow" }, reference.bilinear, "float32", 0.02)
    each_shape("float32", { convention = "opencv" }, reference.bilinear, "float32", 0.02)
  end)

  it("gives floats the same bits as the CPU", function()
    local img = noise(40, 50, 3, "float32")
    for _, options in ipairs { { filter = "lanczos" }, { convention = "tensorflow" } } do
      options.shortest_edge = 23
      local expected = image.resize(img:to "cpu", options)
      assert.equal(expected:to_bytes(), image.resize(img, options):to_bytes())
    end
  end)

  it("keeps a NaN within the filter's reach", function()
    local row = tensa.ones({ 1, 12, 1 }, "float32", device)
    row[{ 1, 10, 1 }] = 0 / 0
    local resized = image.resize(row, { height = 1, width = 4, filter = "box" })
    assert.same({ false, false, false, true }, resized:isnan():flatten():to_table())
  end)

  it("premultiplies by alpha as Pillow does", function()
    for _, channels in ipairs { 2, 4 } do
      local img = noise(21, 34, channels)
      local rows = img:to_table()
      local options = { height = 30, width = 15, filter = "bicubic", alpha = true }
      local weighed = reference.pillow(reference.premultiply(rows), 30, 15, "bicubic")
      assert_close(reference.unpremultiply(weighed), image.resize(img, options), "uint8")
      options.filter = "nearest"
      local picked = reference.pillow(rows, 30, 15, "nearest")
      assert_close(picked, image.resize(img, options), "uint8")
      assert_close(rows, image.resize(img, { shortest_edge = 21, alpha = true }), "uint8")
    end
  end)

  it("hides the colour of transparent floats", function()
    local img = tensa.tensor({ { { 0.25, 1 }, { 9, 0 }, { 9, 0 }, { 9, 0 } } }, nil, device)
    local resized = image.resize(img, { height = 1, width = 2, filter = "box", alpha = true })
    assert_close({ { { 0.25, 0.5 }, { 0, 0 } } }, resized, "float32")
  end)

  it("rounds the long side down", function()
    assert.same({ 10, 16, 1 }, image.resize(noise(3, 5, 1), { shortest_edge = 10 }).shape)
    assert.same({ 16, 10, 1 }, image.resize(noise(5, 3, 1), { shortest_edge = 10 }).shape)
  end)

  it("crops in the same pass as center_crop does after it", function()
    local img = noise(37, 45, 4)
    for _, options in ipairs { { filter = "bicubic", alpha = true }, { convention = "opencv" } } do
      options.shortest_edge = 20
      local whole = image.resize(img, options)
      for _, rounding in ipairs { "down", "even" } do
        for _, crop in ipairs { { 17, 17 }, { 23, 9 }, { 20, 24 }, { 25, 31 } } do
          options.crop, options.rounding = crop, rounding
          local expected = image.center_crop(whole, crop[1], crop[2], { rounding = rounding })
          assert_close(expected:to_table(), image.resize(img, options), "uint8")
        end
      end
    end
    raises("crop must be {height, width}", image.resize, img,
      { shortest_edge = 2, crop = { 2 } })
  end)

  it("puts a crop at any offset, and fills what is off the image", function()
    local img = noise(37, 45, 3)
    local options = { height = 20, width = 24, filter = "bicubic", convention = "torchvision" }
    local padded = image.resize(img, options):pad({ { 30, 30 }, { 30, 30 }, { 0, 0 } },
      { value = 7 })
    options.crop, options.value = { 9, 26 }, 7
    for _, at in ipairs { { 0, 0 }, { -3, 5 }, { 15, -20 }, { -9, 0 }, { 2, 24 } } do
      options.offset = at
      local expected = padded[{ { 31 + at[1], 39 + at[1] }, { 31 + at[2], 56 + at[2] } }]
      assert_close(expected:to_table(), image.resize(img, options), "uint8")
    end
    options.offset = { math.mininteger, math.maxinteger }
    assert.is_true(image.resize(img, options):eq(7):all())
  end)

  it("takes channels first when told, and asks when it looks so", function()
    local img = noise(2 * 12, 20, 3):reshape(2, 12, 20, 3)
    for _, call in ipairs {
      function(x, layout) return image.resize(x, { shortest_edge = 7, layout = layout }) end,
      function(x, layout) return image.center_crop(x, 5, 22, { layout = layout }) end,
      function(x, layout) return (image.letterbox(x, 9, 9, { layout = layout })) end,
    } do
      local planes, expected = img:permute(1, 4, 2, 3):clone(), call(img):permute(1, 4, 2, 3)
      assert_close(expected:to_table(), call(planes, "chw"), "uint8")
      assert_close(expected[2]:to_table(), call(planes[2], "chw"), "uint8")
      assert.equal(20, call(planes[1], "hwc").shape[3])
      raises('{3, 12, 20} looks like channels first; give layout = "chw"', call, planes[1])
      raises("looks like channels first", call, planes)
    end
  end)

  it("takes any view", function()
    local img = noise(40, 44, 3)
    for _, view in ipairs {
      img[{ { 3, 38 }, { 5, 30 } }],
      img:reverse(1),
      img:reverse(2, 3),
      img[{ { 1, -1, 2 }, {}, { 2 } }],
      img:permute(3, 1, 2):clone():permute(2, 3, 1),
      img[{ { 1 } }]:broadcast_to(35, 44, 3),
    } do
      local resized = image.resize(view, { height = 17, width = 19, filter = "bicubic" })
      assert_close(reference.pillow(view:to_table(), 17, 19, "bicubic"), resized, "uint8")
    end
  end)

  it("resizes each image of a batch", function()
    local batch = noise(3 * 20, 24, 3):reshape(3, 20, 24, 3):reverse(1)
    local resized = image.resize(batch, { height = 11, width = 37 })
    for i = 1, 3 do
      assert_close(reference.pillow(batch[i]:to_table(), 11, 37, "bilinear"), resized[i], "uint8")
    end
    assert.same({ 0, 10, 12, 3 }, image.resize(batch[{ { 1, 0 } }], { shortest_edge = 10 }).shape)
  end)

  it("gives the same bytes when it is large enough for threads", function()
    local img = noise(6, 30, 3)
    local batch = img:broadcast_to(2000, 6, 30, 3)
    local resized = image.resize(batch, { height = 5, width = 20, filter = "lanczos" })
    local expected = reference.pillow(img:to_table(), 5, 20, "lanczos")
    assert.is_true(resized:eq(tensa.tensor(expected, "uint8", device)):all())
  end)

  it("names what is wrong", function()
    local img, resize = noise(4, 6, 1), image.resize
    raises("image.resize: the options must give either", resize, img)
    raises("either height and width, or", resize, img, { height = 2 })
    raises("either height and width, or", resize, img, { width = 2, shortest_edge = 2 })
    raises("height must be positive, got 0", resize, img, { height = 0, width = 2 })
    raises("filter must be one of", resize, img, { shortest_edge = 2, filter = "area" })
    raises('unknown option "size"', resize, img, { size = 2 })
    raises("got {4, 6}", resize, img:squeeze(), { shortest_edge = 2 })
    raises("uint8 or float32, got int32", resize, img:cast "int32", { shortest_edge = 2 })
    raises("an image of 0 x 6", resize, img[{ { 1, 0 } }], { shortest_edge = 2 })
    raises("would become", resize, img, { shortest_edge = math.maxinteger })
    raises("two channels", resize, img, { shortest_edge = 2, alpha = true })
    local cubic = { shortest_edge = 2, filter = "bicubic", convention = "opencv" }
    raises("the convention opencv has no filter bicubic", resize, img, cubic)
    raises("the convention pillow has no filter bilinear without antialias", resize, img,
      { shortest_edge = 2, antialias = false })
  end)
end)

describe("image.center_crop", function()
  local function crop_of(length, crop, rounding)
    local line = tensa.range(1, length, 1, "int64", device)
    local across = image.center_crop(line:reshape(1, -1, 1), 1, crop, { rounding = rounding })
    local down = image.center_crop(line:reshape(1, -1, 1, 1), crop, 1, { rounding = rounding })
    assert.same(across:flatten():to_table(), down:flatten():to_table())
    return across:flatten():to_table()
  end

  it("rounds the offset down, or to even", function()
    assert.same({ 2, 3 }, crop_of(4, 2))
    assert.same({ 2, 3 }, crop_of(5, 2))
    assert.same({ 3, 4 }, crop_of(5, 2, "even"))
    assert.same({ 3, 4 }, crop_of(7, 2, "even"))
  end)

  it("pads with zeros as transformers does, or as torchvision does", function()
    assert.same({ 0, 0, 1, 2, 0 }, crop_of(2, 5, "down"))
    assert.same({ 0, 1, 2, 0, 0 }, crop_of(2, 5, "even"))
  end)

  it("crops one axis while it pads the other", function()
    local img = tensa.tensor({ { { 1 }, { 2 }, { 3 } } }, "float16", device)
    assert_close({ { { 0 } }, { { 2 } }, { { 0 } } }, image.center_crop(img, 3, 1), "float16")
  end)

  it("copies", function()
    local img = tensa.ones({ 2, 2, 1 }, "uint8", device)
    image.center_crop(img, 2, 2):assign(0)
    assert.equal(4, img:sum())
  end)

  it("names what is wrong", function()
    raises("image.center_crop: the width must be", image.center_crop, noise(2, 2, 1), 1)
    raises("one of down, even", image.center_crop, noise(2, 2, 1), 1, 1, { rounding = "up" })
  end)
end)

describe("image.letterbox", function()
  it("centres OpenCV's resize on grey, with the odd pixel after it", function()
    local img = noise(21, 64, 3) -- 10.5 rows round to 10
    local boxed, placement = image.letterbox(img, 33, 32)
    assert.same({ scale = 0.5, top = 11, left = 0 }, placement)
    local inside = tensa.tensor(reference.opencv(img:to_table(), 10, 32))
    local expected = inside:pad({ { 11, 12 }, { 0, 0 }, { 0, 0 } }, { value = 114 })
    assert_close(expected:to_table(), boxed, "uint8")
  end)

  it("enlarges, and pads with any value", function()
    local img = tensa.ones({ 2, 1, 1 }, "float32", device)
    local boxed, placement = image.letterbox(img, 4, 5, { value = 0.5 })
    assert.same({ scale = 2, top = 0, left = 1 }, placement)
    assert.same({ 0.5, 1, 1, 0.5, 0.5 }, boxed[4]:flatten():to_table())
  end)

  it("names what is wrong", function()
    local strip = noise(1, 400, 1)
    raises("letterbox: an image of 1 x 400 would become 0 x 64", image.letterbox, strip, 64, 64)
    raises("300", image.letterbox, noise(2, 2, 1), 4, 4, { value = 300 })
  end)
end)
