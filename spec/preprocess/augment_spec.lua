local augment = require "tensa.augment"
local recorded = require "spec.support.recorded"
local tensa = require "tensa"

local TRIALS = 600

local function sample(draw)
  local random, values = tensa.random(5), {}
  for trial = 1, TRIALS do values[trial] = draw(random) end
  return tensa.tensor(values, "float64")
end

local function raises(fragment, f, ...)
  local succeeded, message = pcall(f, ...)
  assert.is_false(succeeded)
  assert.matches(fragment, message, 1, true)
end

-- Each pixel holds its own row and column.
local function grid(height, width)
  local rows = tensa.range(1, height):reshape(-1, 1):broadcast_to(height, width)
  return tensa.stack({ rows, tensa.range(1, width):broadcast_to(height, width) }, 3):cast "uint8"
end

describe("tensa.augment", function()
  it("depends only on the generator, and leaves its input alone", function()
    local img = recorded.drawing(30, 40)
    local function run(seed)
      local random = tensa.random(seed)
      local x = augment.color_jitter(augment.flip(img, random), random)
      x = augment.random_resized_crop(augment.rand_augment(x, random), 9, 11, random)
      augment.erase(img, random, { probability = 1 })
      return augment.erase(x, random):to_bytes()
    end
    assert.equal(run(1), run(1))
    assert.not_equal(run(1), run(2))
    assert.is_true(img:equal(recorded.drawing(30, 40)))
  end)

  it("crops within the scale and ratio, anywhere in the image", function()
    local img = grid(100, 120)
    local options = { scale = { 0.1, 0.3 }, ratio = { 1, 2 }, filter = "nearest" }
    local crops = sample(function(random)
      local crop = augment.random_resized_crop(img, 100, 120, random, options)
      local top, left = table.unpack(crop[{ 1, 1 }]:to_table())
      local bottom, right = table.unpack(crop[{ -1, -1 }]:to_table())
      local height, width = bottom - top + 1, right - left + 1
      return { height * width / 12000, math.log(width / height, 2), top, right }
    end)
    assert.is_true(crops:min(1)[{ { 1, 3 } }]:allclose({ 0.1, 0, 1 }, { atol = 0.03 }))
    assert.is_true(crops:max(1):take({ 1, 2, 4 }):allclose({ 0.3, 1, 120 }, { atol = 0.04 }))
    assert.is_true(crops:mean(1)[{ { 1, 2 } }]:allclose({ 0.2, 0.5 }, { rtol = 0.07 }))
  end)

  it("crops the middle of a strip that no draw fits", function()
    local options = { scale = { 0.9, 1 }, filter = "nearest" }
    local crop = augment.random_resized_crop(grid(6, 200), 6, 8, tensa.random(1), options)
    assert.is_true(crop:equal(grid(6, 200)[{ {}, { 97, 104 } }]))
  end)

  it("flips as often as asked, along either axis of either layout", function()
    local img = grid(5, 6)
    local flips = sample(function(random) return augment.flip(img, random):get(1, 1, 2) // 6 end)
    assert.near(0.5, flips:mean(), 0.06)
    local planes, options = img:permute(3, 1, 2), { probability = 1, layout = "chw" }
    assert.is_true(augment.flip(planes, tensa.random(1), options):equal(planes:reverse(3)))
    options.vertical = true
    assert.is_true(augment.flip(planes, tensa.random(1), options):equal(planes:reverse(2)))
    raises("looks like channels first", augment.flip, planes, tensa.random(1))
  end)

  it("jitters evenly over its range", function()
    local gray = tensa.full({ 1, 1, 3 }, 100, "uint8")
    local levels = sample(function(random)
      return augment.color_jitter(gray, random, { brightness = 0.5, hue = 0.1 }):max()
    end)
    assert.same({ 50, 149 }, { levels:min(), levels:max() })
    assert.near(100 / math.sqrt(12), levels:std(), 2)
  end)

  it("erases one rectangle through every channel", function()
    local planes = tensa.ones { 3, 50, 60 }
    local options = { probability = 0.8, scale = { 0.1, 0.2 }, layout = "chw", value = { 2, 3, 4 } }
    local shares = sample(function(random)
      local erased = augment.erase(planes, random, options)
      local mask = erased[1]:eq(2)
      assert.equal(mask:any(1):sum() * mask:any(2):sum(), mask:sum())
      assert.is_true(mask:equal(erased[3]:eq(4)))
      return mask:sum() / 3000
    end)
    assert.near(0.2, shares:eq(0):sum() / TRIALS, 0.05)
    assert.near(0.15, shares[shares:gt(0)]:mean(), 0.01)
    options.probability, options.value = 1, "random"
    local erased = augment.erase(planes, tensa.random(1), options)
    assert.near(1, erased[erased:ne(1)]:std(), 0.1)
  end)

  it("mixes images and labels by one share, drawn from a Beta distribution", function()
    local images, labels = tensa.eye(3):reshape(3, 1, 1, 3), tensa.tensor { 0, 1, 2 }
    for _, alpha in ipairs { 0.2, 1, 4 } do
      local shares = sample(function(random)
        local mixed, targets = augment.mixup(images, labels, random, { classes = 3, alpha = alpha })
        assert.is_true(mixed:reshape(3, 3):equal(targets))
        assert.near(1, targets:get(1, 1) + targets:get(1, 3), 1e-6)
        return targets:get(1, 1)
      end)
      assert.near(0.5, shares:mean(), 0.06)
      assert.near(1, shares:var() * 4 * (2 * alpha + 1), 0.15)
    end
  end)

  it("gives CutMix's labels the share of the pixels that changed", function()
    local images = tensa.tensor({ 0, 1 }, "uint8"):reshape(2, 1, 1, 1):broadcast_to(2, 3, 20, 30)
    local shares = sample(function(random)
      local mixed, targets = augment.cutmix(images, tensa.eye(2), random, { layout = "chw" })
      assert.near(mixed[1]:sum() / 1800, targets:get(1, 2), 1e-6)
      assert.equal(1800, mixed:sum())
      return targets:get(1, 2)
    end)
    assert.is_true(shares:min() < 0.02 and shares:max() > 0.6)
  end)

  it("names what is wrong", function()
    local img, random = recorded.drawing(8, 8), tensa.random(1)
    local batch, labels = img:expand_dims(1), tensa.tensor { 3 }
    raises("augment.flip: the generator must be from tensa.random", augment.flip, img)
    raises("probability must be from 0 to 1", augment.erase, img, random, { probability = 2 })
    raises("scale must be {least, most}", augment.erase, img, random, { scale = { 1, 0.5 } })
    raises("for normalised floats", augment.erase, img, random, { value = "random" })
    raises("magnitude must be from 0 to 30", augment.rand_augment, img, random, { magnitude = 31 })
    raises("classes, which a vector of labels needs", augment.mixup, batch, labels, random)
    raises("integers from 0 to 2", augment.cutmix, batch, labels, random, { classes = 3 })
  end)
end)
