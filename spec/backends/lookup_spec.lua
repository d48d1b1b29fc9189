-- On the CPU, a costly program on many 8-bit elements runs from a table of its 256 results.
local check = require "spec.support.check"
local tensa = require "tensa"

local function to_float32(value) return (string.unpack("f", string.pack("f", value))) end

local normalise = tensa.fuse(function(x, mean, std) return (x / 255 - mean) / std end)
local MEAN, STD = { 0.5, 0.25, 0.125, 0.75, 0.375 }, { 3, 5, 7, 9, 11 }

-- Each operation on doubles, rounded to float32, is that operation in float32.
local EXPECTED = {}
for channel, mean in ipairs(MEAN) do
  EXPECTED[channel] = {}
  for level = -128, 255 do
    EXPECTED[channel][level] = to_float32(to_float32(to_float32(level / 255) - mean) / STD[channel])
  end
end

-- Varied bytes, with a period that no axis shares.
local function pixels(shape, dtype)
  local count = 1
  for _, size in ipairs(shape) do
    count = count * size
  end
  return (tensa.range(1, count) * 37 % 257):cast(dtype):reshape(shape):to(check.device)
end

local LAYOUTS = {
  ["channels last"] = { 1, 2, 3 },
  ["channels first"] = { 3, 1, 2 },
  ["channels in the middle"] = { 1, 3, 2 },
  ["transposed"] = { 3, 2, 1 },
}

local function check_layout(dtype, channels, order, is_mirrored)
  local x = pixels({ 131, 133, channels }, dtype)
  x = is_mirrored and x:reverse(2) or x
  local function per_channel(values)
    local first = { table.unpack(values, 1, channels) }
    return check.tensor(first, "float32"):reshape(1, 1, -1):permute(order)
  end
  local result = normalise(x:permute(order), per_channel(MEAN), per_channel(STD))
  local back = {}
  for axis, from in ipairs(order) do
    back[from] = axis
  end
  local got, wrong = result:permute(back):flatten():to_table(), 0
  for at, level in ipairs(x:flatten():to_table()) do
    if got[at] ~= EXPECTED[(at - 1) % channels + 1][level] then wrong = wrong + 1 end
  end
  assert.equal(0, wrong)
end

describe("a fused function of 8-bit pixels", function()
  for name, order in pairs(LAYOUTS) do
    it("is exact with " .. name, function()
      for channels = 1, 5 do
        check_layout("uint8", channels, order, channels % 2 == 0)
      end
      check_layout("uint8", 3, order, true)
      check_layout("int8", 3, order, false)
    end)
  end

  it("is exact for a result large enough to be streamed", function()
    local x = pixels({ 17, 299, 301, 3 }, "uint8"):permute(1, 4, 2, 3)
    local mean = check.tensor({ MEAN[1], MEAN[2], MEAN[3] }):reshape(3, 1, 1)
    assert.is_true(normalise(x, mean, 3):equal((x:cast "float32" / 255 - mean) / 3))
  end)

  it("is exact where rows repeat, in one channel or across them", function()
    local x = pixels({ 50, 1, 400 }, "uint8"):broadcast_to(50, 3, 400)
    for _, mean in ipairs { MEAN[1], check.tensor({ MEAN[1], MEAN[2], MEAN[3] }):reshape(3, 1) } do
      assert.is_true(normalise(x, mean, 3):equal((x:cast "float32" / 255 - mean) / 3))
    end
  end)

  it("gives results of every size", function()
    local x = pixels({ 20001 }, "uint8")
    for _, dtype in ipairs { "uint8", "int16", "float64", "complex128" } do
      local got = tensa.fuse(function(levels) return (levels // 3):cast(dtype) end)(x)
      assert.is_true(got:equal((x:cast "int32" // 3):cast(dtype)), dtype)
    end
  end)
end)
