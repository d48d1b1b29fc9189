-- Specs of what a device without float64 can do in it all the same. They compile many programs, so
-- only scripts/test-drivers runs them.
local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local image = require "tensa.image"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local random = math.random

local function at_scale(least, most) return (random() - 0.5) * 2.0 ^ random(least, most) end

-- Also near the limits of narrower dtypes, and of products and quotients.
local function hard(dtype)
  local scale = generate.choice { { -160, 135 }, { 0, 66 }, { -540, -500 }, { -1074, -1015 }, {} }
  return scale[1] and at_scale(scale[1], scale[2]) or generate.any(dtype)
end

local function doubles(draw)
  local a = array.build("float64", { 8000 }, function() return (draw or hard) "float64" end)
  return check.upload(a), a
end

local function within(ulps) return function(x) return ulps * dtypes.ulp(x, "float64") end end

describe("float64 in integer arithmetic", function()
  before_each(function() math.randomseed(1) end)

  local EXACT = "add subtract multiply divide sqrt negate abs floor ceil trunc round "
    .. "eq ne lt le gt ge isnan isinf isfinite minimum maximum"
  for name in EXACT:gmatch "%S+" do
    it("gives the reference's bits for " .. name, function()
      local t, a = doubles()
      local u, b
      if operations.arity(name) == 2 then u, b = doubles() end
      check.result(operations.call(name, t, u), operations.apply(name, a, b))
    end)
  end

  it("passes over NaN in fmin and fmax", function()
    local t, u = check.tensor({ 1, 0 / 0, 3 }, "float64"), check.tensor({ 2, -1, 0 / 0 }, "float64")
    check.holds(t:fmin(u), "float64", { 1, -1, 3 })
    check.holds(t:fmax(u):copysign(-1), "float64", { -2, -1, -3 })
  end)

  for dtype in ("bool int8 uint16 int32 int64 uint64 bfloat16 float32"):gmatch "%S+" do
    it("casts to and from " .. dtype, function()
      local t, a = doubles()
      check.result(t:cast(dtype), array.cast(a, dtype))
      local u, b = generate.dense(dtype, { 2000 }, dtype == "float32" and generate.extreme or nil)
      check.result(u:cast "float64", array.cast(b, "float64"))
    end)
  end

  for _, name in ipairs { "sin", "cos", "tan", "exp", "log" } do
    it("has " .. name, function()
      local t, a = doubles()
      check.close(t[name](t), array.map(a, "float64", math[name]), within(3))
    end)
  end

  it("has powers", function()
    local t, a = doubles(function(dtype) return random(2) == 1 and hard(dtype) or random() * 2 end)
    local u, b = doubles(function(dtype)
      return generate.choice { generate.any(dtype), generate.small(dtype), at_scale(0, 12) }
    end)
    local exact = array.build("float64", a.shape, function(i) return a.values[i] ^ b.values[i] end)
    check.close(t ^ u, exact, within(16))
  end)

  it("reduces and sorts", function()
    local t = check.tensor({ 2 ^ 52, 3, -1, 0.5, 0.5 }, "float64")
    assert.same({ 2 ^ 52 + 3, -3 * 2 ^ 50, -1 }, { t:sum(), t:prod(), t:min() })
    check.holds(t:sort(), "float64", { -1, 0.5, 0.5, 3, 2 ^ 52 })
  end)

  it("moves complex128", function()
    local t, a = generate.dense("complex128", { 9 })
    check.result(t:reverse():clone(), array.reverse(a, { 1 }))
    check.result(t:take(check.tensor { 9, 2 }, 1), array.select(a, { { 9, 2 } }))
  end)

  it("serves the operations on integers that pass through it", function()
    local large, exactly = (1 << 40) + 1, { rtol = 0, atol = 1 }
    local t = check.tensor { large, large + 1 }
    assert.same({ true, false }, { t:allclose(large, exactly), t:allclose(large - 1, exactly) })
    assert.equal(large + 0.5, t:median())
    local sines = array.new("float32", { 2 }, { math.sin(large), math.sin(large + 1) })
    check.close(t:sin(), sines, 1e-7)
    assert.near(math.log(math.exp(1) + math.exp(2)), check.tensor { 1, 2 }:logsumexp(), 1e-12)
  end)

  it("serves the operations on images that pass through it", function()
    local img = tensa.random(1):integers(0, 255, { 31, 47, 3 }, "uint8")
    local function changed(t)
      return image.adjust(image.rotate(t, 20, { filter = "bicubic" }), { hue = 0.2 })
    end
    assert.equal(changed(img):to_bytes(), changed(img:to(check.device)):to_bytes())
  end)
end)
