local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local tensa = require "tensa"

local device, raises = check.device, check.raises

-- spec/c/random_test.c checks the stream itself against Random123.
describe("tensa.random", function()
  it("starts with Philox4x32-10's published answer for a zero key and counter", function()
    local first = tensa.random(0):integers(math.mininteger, math.maxinteger, {}, "int64", device)
    check.holds(first, "int64", 0x6627e8d5e169c58d + math.mininteger)
    local fraction = tensa.random(0):uniform({}, nil, device)
    check.holds(fraction, "float32", 0x6627e8 / 2 ^ 24)
  end)

  it("gives the CPU's uniform and integer values", function()
    local function draw(on)
      local g = tensa.random(-7)
      return {
        g:uniform({ 1001 }, "float32", on),
        g:uniform({ 3, 5 }, "float64", on),
        g:uniform({ 65 }, "float16", on),
        g:integers(-5, 1 << 40, { 1001 }, "int64", on),
      }
    end
    local expected = draw "cpu"
    for i, t in ipairs(draw(device)) do
      check.result(t, check.download(expected[i]))
    end
  end)

  it("continues one stream, however it is cut up, and skips nothing for a failed call", function()
    local whole, g = tensa.random(3):uniform({ 12 }, nil, device), tensa.random(3)
    local head = g:uniform({ 2, 2 }, nil, device)
    raises("uniform", function() g:uniform({ 4 }, "int32", device) end, "int32")
    g:uniform({ 0 }, nil, device)
    assert.equal(whole:to_bytes(), head:to_bytes() .. g:uniform({ 8 }, nil, device):to_bytes())
    assert.not_equal(whole:to_bytes(), tensa.random(4):uniform({ 12 }, nil, device):to_bytes())
  end)

  local function moments(t)
    local values, raw = check.download(t).values, { 0, 0, 0, 0 }
    local low, high = math.huge, -math.huge
    for _, x in ipairs(values) do
      low, high = math.min(low, x), math.max(high, x)
      for power = 1, 4 do
        raw[power] = raw[power] + x ^ power / #values
      end
    end
    return raw, low, high
  end

  -- The tolerances are five standard errors of 40,000 values.
  it("draws uniform values from 0 up to, but never, 1", function()
    for _, dtype in ipairs(check.all_or(dtypes.floats, { "float16" })) do
      local raw, low, high = moments(tensa.random(1):uniform({ 40000 }, dtype, device))
      assert.is_true(low >= 0 and high < 1)
      assert.near(1 / 2, raw[1], 0.0075 + dtypes.ulp(0.5, dtype) / 2)
      assert.near(1 / 3, raw[2], 0.0075 + dtypes.ulp(0.5, dtype) / 2)
    end
  end)

  it("draws normal values", function()
    for _, dtype in ipairs(check.all_or(dtypes.floats, { "float32" })) do
      local t = tensa.random(1):normal({ 40000 }, dtype, device)
      assert.same({ dtype, device }, { t.dtype, t.device })
      local raw = moments(t)
      for power, row in ipairs { { 0, 0.025 }, { 1, 0.036 }, { 0, 0.1 }, { 3, 0.25 } } do
        assert.near(row[1], raw[power], row[2])
      end
    end
  end)

  it("draws integers evenly, with both ends included", function()
    local counts = {}
    for _, x in ipairs(tensa.random(1):integers(-1, 2, { 40000 }, nil, device):to_table()) do
      counts[x + 2] = (counts[x + 2] or 0) + 1
    end
    assert.same({ 4 }, { #counts, counts[0] })
    for _, count in ipairs(counts) do
      assert.near(10000, count, 440)
    end
  end)

  it("permutes the positions from 1", function()
    local order = tensa.random(1):permutation(100):to_table()
    assert.not_same(array.sequence(1, 100), order)
    table.sort(order)
    assert.same(array.sequence(1, 100), order)
    assert.same({ 0 }, tensa.random(1):permutation(0).shape)
  end)

  it("rejects bad arguments", function()
    local g = tensa.random(1)
    raises("random", function() tensa.random(1.5) end, "seed", "1.5")
    raises("integers", function() g:integers(3, 2, { 1 }) end, "low, 3", "high, 2")
    raises("integers", function() g:integers(0, 256, { 1 }, "uint8") end, "256", "uint8")
    raises("permutation", function() g:permutation(-1) end, "-1")
    raises("uniform", function() g.uniform { 2 } end, "colon")
    raises("index", function() return g.gaussian end, '"gaussian"', "normal")
  end)
end)
