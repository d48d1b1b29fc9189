local tensa = require "tensa"

local INF, NAN = math.huge, 0 / 0

local function column(description, field)
  local values = {}
  for position, bin in ipairs(description.histogram) do
    values[position] = bin[field]
  end
  return values
end

local function figures(d) return { d.min, d.max, d.mean, d.nan_count, d.inf_count } end

describe("describe", function()
  it("gives the same figures for every real dtype", function()
    for dtype in ([[uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 bfloat16 float32
      float64 float8_e5m2 float8_e4m3fn]]):gmatch "%S+" do
      local found = tensa.tensor { 0, 1, 1, 7, 6 }:cast(dtype):describe()
      assert.same({ 0, 7, 3, 0, 0 }, figures(found), dtype)
      assert.same({ 1, 2, 0, 0, 0, 0, 1, 1 }, column(found, "count"), dtype)
    end
  end)

  it("counts booleans as 0 and 1, and complex numbers by magnitude", function()
    local mask = tensa.describe(tensa.tensor { true, false, true, true })
    assert.same({ 0, 1, 0.75, 0, 0 }, figures(mask))
    assert.same({ 1, 3 }, column(mask, "count"))
    for _, dtype in ipairs { "complex64", "complex128" } do
      local z = tensa.complex({ 3, 0, INF, INF }, { 4, -1, 0, NAN }):cast(dtype)
      assert.same({ 1, 5, 3, 1, 1 }, figures(z:describe()))
      assert.matches("magnitudes: min 1, max 5", tostring(z:describe()))
    end
  end)

  it("counts NaN and infinities apart, and bins the rest", function()
    assert.equal([[
{8} float32 on cpu
min -2, max 2, mean 0.2; 1 NaN, 2 infinite
  -2 to -1.5  1  ################
-1.5 to -1    0
  -1 to -0.5  0
-0.5 to 0     0
   0 to 0.5   2  ################################
 0.5 to 1     0
   1 to 1.5   1  ################
 1.5 to 2     1  ################]],
      tostring(tensa.tensor { -2, NAN, 0, 0, INF, 1, -INF, 2 }:describe()))
  end)

  it("has no range without a finite element", function()
    local empty, bad = tensa.zeros({ 0, 3 }, "int8"):describe(), tensa.full({ 2 }, NAN):describe()
    assert.same({ nan_count = 0, inf_count = 0, histogram = {} }, empty)
    assert.equal("{0, 3} int8 on cpu\nno elements", tostring(empty))
    assert.same({ nan_count = 2, inf_count = 0, histogram = {} }, bad)
    assert.equal("{2} float32 on cpu\nno finite elements; 2 NaN, 0 infinite", tostring(bad))
  end)

  it("puts a constant in one bin, with its own value as the mean", function()
    local found = tensa.full({ 3 }, 0.1, "float64"):describe()
    assert.same({ 0.1, 0.1, 0.1, 0, 0 }, figures(found))
    assert.same({ { low = 0.1, high = 0.1, count = 3 } }, found.histogram)
    assert.same({ { low = 5, high = 5, count = 1 } }, tensa.tensor(5):describe().histogram)
  end)

  it("is exact at the ends of 64-bit integers", function()
    local least, most = math.mininteger, math.maxinteger
    local whole = tensa.tensor { least, -1, 0, most }:describe()
    assert.same({ least, most }, { whole.min, whole.max })
    assert.same({ 1, 0, 0, 1, 1, 0, 0, 1 }, column(whole, "count"))
    local top = tensa.tensor { most - 2, most, most }:describe()
    assert.same({ most - 2, most - 1, most }, column(top, "low"))
    assert.same({ 1, 0, 2 }, column(top, "count"))
    assert.matches("mean 1000002\n", tostring(tensa.range(1000001, 1000003):describe()))
    local unsigned = tensa.tensor({ 0, least, -1 }, "uint64"):describe()
    assert.same({ 1, 0, 0, 0, 1, 0, 0, 1 }, column(unsigned, "count"))
    assert.matches("min 0, max 18446744073709551615, mean 9.2234e%+18", tostring(unsigned))
  end)

  it("survives the widest and the narrowest ranges of floats", function()
    local large = 2.0 ^ 1023
    local wide = tensa.tensor({ large, large, large, -large }, "float64"):describe()
    assert.equal(large / 2, wide.mean)
    assert.same({ 1, 0, 0, 0, 0, 0, 0, 3 }, column(wide, "count"))
    local narrow = tensa.tensor({ 1, 1 + 2 ^ -52 }, "float64"):describe()
    assert.same({ 2 }, column(narrow, "count"))
    assert.matches("min 1, max 1.0000000000000002", tostring(narrow))
  end)

  for _, device in ipairs { "cpu", "opencl" } do
    it("reads any view on " .. device .. ", and leaves it alone", function()
      local view = tensa.range(0, 16, 1, "float32", device)[{ { -1, 1, -2 } }]:broadcast_to(5000, 9)
      local found = view:describe()
      assert.same({ 0, 16, 8, 0, 0 }, figures(found))
      assert.same({ 5e3, 5e3, 5e3, 5e3, 5e3, 5e3, 5e3, 1e4 }, column(found, "count"))
      assert.matches("^{5000, 9} float32 on " .. device, tostring(found))
      assert.equal(16, view:get(1, 1))
    end)
  end

  it("rejects what is not a live tensor", function()
    local freed = tensa.ones { 1 }
    freed:free()
    assert.error_matches(function() tensa.describe { 1 } end, "describe: the tensor must be a")
    assert.error_matches(function() freed:describe() end, "describe: the tensor has been freed")
    assert.error_matches(function() tensa.fuse(tensa.describe)(tensa.ones { 1 }) end, "be fused")
  end)
end)
