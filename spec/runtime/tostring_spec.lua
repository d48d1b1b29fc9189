local array = require "spec.support.array"
local tensa = require "tensa"

local function lines(...) return table.concat({ ... }, "\n") end

describe("tostring", function()
  it("aligns rows, then gives the shape, dtype and device", function()
    local t = tensa.tensor({ { 1, -20 }, { 300, 4 } }, "int16")
    assert.equal(lines("{{  1, -20},", " {300,   4}}", "{2, 2} int16 on cpu"), tostring(t))
    local turned = t:to("opencl"):transpose()
    local expected = lines("{{  1, 300},", " {-20,   4}}", "{2, 2} int16 on " .. turned.device)
    assert.equal(expected, tostring(turned))
  end)

  it("parts the matrices of a stack with a blank line", function()
    local expected = lines("{{{1, 2}},", "", " {{3, 4}}}", "{2, 1, 2} int64 on cpu")
    assert.equal(expected, tostring(tensa.range(1, 4):reshape(2, 1, 2)))
  end)

  it("shows each kind of element", function()
    local function values(...) return tostring(tensa.tensor(...)):match "^[^\n]*" end
    assert.equal("{ true, false}", values { true, false })
    assert.equal("{ 1.50, -0.25,   nan,  -inf}", values { 1.5, -0.25, 0 / 0, -math.huge })
    assert.equal("{1.0000e-09, 1.0000e+00}", values { 1e-9, 1 })
    assert.equal("{18446744073709551615}", values({ -1 }, "uint64"))
    assert.equal("{1.5+0.0i}", values({ 1.5 }, "complex64"))
    assert.equal("{448.0}", values({ 448 }, "float8_e4m3fn"))
  end)

  it("shows tensors with no axes or no elements", function()
    assert.equal(lines("7", "{} int64 on cpu"), tostring(tensa.tensor(7)))
    assert.equal(lines("{}", "{3, 0} float32 on cpu"), tostring(tensa.zeros { 3, 0 }))
  end)

  it("wraps long rows", function()
    local text = tostring(tensa.range(1, 1000))
    assert.is_nil(text:find("...", 1, true))
    for line in text:gmatch "[^\n]+" do
      assert.is_true(#line <= 80, line)
    end
  end)

  it("summarises a large tensor", function()
    local expected = lines("{   1,    2,    3, ...,  999, 1000, 1001}", "{1001} int64 on cpu")
    assert.equal(expected, tostring(tensa.range(1, 1001)))
  end)

  it("reads only what it shows", function()
    local one = tensa.ones({}, "uint8")
    assert.is_true(#tostring(one:broadcast_to(1 << 30, 1 << 30)) < 300)
    assert.is_true(#tostring(one:broadcast_to(array.list(16, function() return 7 end))) < 20000)
  end)
end)
