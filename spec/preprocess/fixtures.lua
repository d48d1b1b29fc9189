-- A temporary folder for configs and images, and the steps of a processor written out plainly.
local assert = require "luassert"
local image = require "tensa.image"
local media = require "spec.media.fixtures"
local reference = require "spec.preprocess.reference"
local tensa = require "tensa"

local fixtures = { make = media.make, raises = media.raises, run = media.run }

function fixtures.noise(height, width, channels)
  return tensa.random(height + 1000 * width):integers(0, 255, { height, width, channels or 3 })
    :cast "uint8"
end

function fixtures.save(folder, name, img)
  image.save(folder:path(name), img)
  return folder:path(name)
end

function fixtures.resized(img, height, width, filter)
  return tensa.tensor(reference.pillow(img:to_table(), height, width, filter), "uint8")
end

local function float32(x) return (string.unpack("f", string.pack("f", x))) end

-- {1, 3, H, W}, with each step rounded to float32.
function fixtures.normalized(img, mean, std, factor)
  local planes = img:permute(3, 1, 2):to_table()
  for c, plane in ipairs(planes) do
    local shift, spread = float32(mean[c]), float32(std[c])
    for _, row in ipairs(plane) do
      for x, level in ipairs(row) do
        row[x] = float32(float32(level * (factor or 1 / 255)) - shift) / spread
      end
    end
  end
  return tensa.tensor({ planes }, "float32")
end

function fixtures.assert_same(expected, got)
  assert.same({ expected.dtype, expected.shape }, { got.dtype, got.shape })
  assert.is_true(expected:equal(got), "the values differ")
end

return fixtures
