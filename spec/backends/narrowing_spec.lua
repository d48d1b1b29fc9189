local narrowing = require "tensa.internal.files.narrowing"
local fails = require "spec.files.scratch".fails
local tensor = require "spec.support.check".tensor

local function cast(values, options, from)
  return narrowing.cast("fc.w", tensor(values, from or "float32"), options)
end

describe("a command's cast", function()
  it("refuses a value that would overflow, from the first that does", function()
    assert.same({ 65504, -math.huge },
      cast({ 65519, -math.huge }, { dtype = "float16" }):to_table())
    fails('tensor "fc.w": 1 of its 3 values would become infinite or NaN in float16', cast,
      { 0 / 0, -65520, math.huge }, { dtype = "float16" })
    fails("NaN in float8_e4m3fn", cast, { 512 }, { dtype = "float8_e4m3fn" }, "float8_e5m2")
    fails("NaN in float8_e4m3fn", cast, { -math.huge }, { dtype = "float8_e4m3fn" })
    fails("2 of its 3", cast, { -1, 0, 1 }, { dtype = "float8_e8m0fnu", saturate = true })
  end)

  it("refuses a tensor that would vanish, but not a value that would", function()
    fails("would vanish to zero in float16", cast, { 0, -2 ^ -25 }, { dtype = "float16" })
    fails("would vanish", cast, 1e-9, { dtype = "float16", saturate = true })
    assert.same({ 0, 2 ^ -24 }, cast({ 1e-9, 2 ^ -24 }, { dtype = "float16" }):to_table())
    assert.same({ 0 }, cast({ 0 }, { dtype = "float16" }):to_table())
    assert.equal("float16", cast({}, { dtype = "float16" }).dtype)
  end)

  it("clamps, or leaves alone, what it is told to", function()
    assert.same({ -448 }, cast({ -1e5 }, { dtype = "float8_e4m3fn", saturate = true }):to_table())
    assert.equal("float32", cast({ 1e5 }, { dtype = "float16", keep = { "x", "%.w$" } }).dtype)
    assert.equal("int32", cast({ 100000 }, { dtype = "float16" }, "int32").dtype)
    fails('--keep "[": malformed', cast, { 1 }, { dtype = "float16", keep = { "[" } })
  end)
end)
