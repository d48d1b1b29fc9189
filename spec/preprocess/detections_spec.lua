local fixtures = require "spec.preprocess.fixtures"
local image = require "tensa.image"
local tensa = require "tensa"

describe("the example decode_detections.lua", function()
  local folder
  setup(function() folder = fixtures.make() end)
  teardown(function() folder:remove() end)

  -- The photo is 320 x 160, so its letterbox doubles it and puts 160 rows above it.
  local function decode(candidates)
    local photo = fixtures.save(folder, "photo.png", fixtures.noise(160, 320))
    local output = folder:path "output.npy"
    tensa.save(output, tensa.tensor({ candidates }, "float32"):transpose())
    return fixtures.run("lua5.4", "scripts/examples/decode_detections.lua", photo, output,
      folder:path "drawn.png")
  end

  it("keeps the best of each cluster, and undoes the letterbox", function()
    assert.equal([[
class 0, score 0.90, from (25.0, 45.0) to (75.0, 95.0)
class 0, score 0.70, from (55.0, 45.0) to (105.0, 95.0)
class 1, score 0.60, from (25.0, 45.0) to (75.0, 95.0)
class 1, score 0.50, from (290.0, 0.0) to (320.0, 25.0)
]], decode {
      { 130, 300, 100, 100, 0.8, 0.0 }, -- overlaps the best by 70 / 130
      { 100, 300, 100, 100, 0.9, 0.1 },
      { 160, 300, 100, 100, 0.7, 0.0 }, -- overlaps only a box that was removed
      { 100, 300, 100, 100, 0.3, 0.6 }, -- another class
      { 630, 160, 100, 100, 0.0, 0.5 }, -- partly off the photo
      { 400, 300, 100, 100, 0.2, 0.1 }, -- not confident
    })
    local drawn = image.load(folder:path "drawn.png")
    assert.same({ 25, 200, 60 }, drawn[{ 11, 291 }]:to_table())
    assert.same(image.load(folder:path "photo.png")[{ 11, 294 }]:to_table(),
      drawn[{ 11, 294 }]:to_table())
  end)

  it("prints nothing when nothing is found", function()
    assert.equal("", decode { { 100, 300, 100, 100, 0.1, 0.1 } })
  end)
end)
