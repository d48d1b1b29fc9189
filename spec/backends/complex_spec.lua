local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor

local function times(z, w) return { z[1] * w[1] - z[2] * w[2], z[1] * w[2] + z[2] * w[1] } end
local function modulus(z) return math.sqrt(z[1] ^ 2 + z[2] ^ 2) end
local function over(z, w) return times(z, { w[1] / modulus(w) ^ 2, -w[2] / modulus(w) ^ 2 }) end
local function exp(z) return times({ math.exp(z[1]), 0 }, { math.cos(z[2]), math.sin(z[2]) }) end
local function log(z) return { math.log(modulus(z)), math.atan(z[2], z[1]) } end
local function power(z, w) return exp(times(w, log(z))) end

-- Euler's formulas.
local function wave(z, sign, divisor)
  local forward, backward = exp(times(z, { 0, 1 })), exp(times(z, { 0, -1 }))
  return over({ forward[1] + sign * backward[1], forward[2] + sign * backward[2] }, divisor)
end
local function sin(z) return wave(z, -1, { 0, 2 }) end
local function cos(z) return wave(z, 1, { 2, 0 }) end
local function tan(z) return over(sin(z), cos(z)) end

local FUNCTIONS = {
  { "/", over, function(t, u) return t / u end },
  { "^", power, function(t, u) return t ^ u end },
  { "sqrt", function(z) return power(z, { 0.5, 0 }) end },
  { "exp", exp },
  { "log", log },
  { "tanh", function(z) return times(tan(times(z, { 0, 1 })), { 0, -1 }) end },
  { "log2", function(z) return over(log(z), { math.log(2), 0 }) end },
  { "log10", function(z) return over(log(z), { math.log(10), 0 }) end },
  { "sin", sin },
  { "cos", cos },
  { "tan", tan },
}

describe("complex arithmetic", function()
  local sampled = check.all_or(dtypes.complex, { "complex64" })

  it("adds, subtracts and multiplies with one rounding for each real operation", function()
    generate.for_each(sampled, function(dtype)
      local t, a = generate.view(dtype, { 9, 31 })
      local u, b = generate.view(dtype, { 9, 31 })
      local function real(name, x, y) return operations.apply(name, x, y) end
      local function part(z, which)
        return array.map(z, dtypes.traits[dtype].part, function(pair) return pair[which] end)
      end
      local function join(re, im)
        return array.build(dtype, re.shape, function(i) return { re.values[i], im.values[i] } end)
      end
      local p, q, r, s = part(a, 1), part(a, 2), part(b, 1), part(b, 2)
      check.result(t + u, join(real("add", p, r), real("add", q, s)))
      check.result(t - u, join(real("subtract", p, r), real("subtract", q, s)))
      local re = real("subtract", real("multiply", p, r), real("multiply", q, s))
      check.result(t * u, join(re, real("add", real("multiply", p, s), real("multiply", q, r))))
      check.result(t:conj(), join(p, real("negate", q)))
      check.result(tensa.complex(t:imag(), t:real()), join(q, p))
      check.result(t:isnan(), real("bor", real("isnan", p), real("isnan", q)))
    end)
  end)

  for _, row in ipairs { table.unpack(FUNCTIONS, 1, check.all_or(#FUNCTIONS, 6)) } do
    local name, reference = row[1], row[2]
    it(name .. " agrees with its textbook formula", function()
      generate.for_each(sampled, function(dtype)
        local t, a = generate.dense(dtype, { 301 }, generate.moderate)
        local u, b = generate.dense(dtype, { 301 }, generate.moderate)
        local expected = array.build(dtype, a.shape, function(i)
          return reference(a.values[i], b.values[i])
        end)
        local unit = 64 * dtypes.ulp(1, dtypes.traits[dtype].part)
        local result = row[3] and row[3](t, u) or t[name](t)
        check.close(result, expected, function(z) return unit * (1 + modulus(z)) end)
      end)
    end)
  end

  it("neither overflows nor underflows on the way to a modulus or a quotient", function()
    local scales = tensor({ 1, 2 ^ 100, 2 ^ -100 }, "float32")
    local z = tensa.complex(3 * scales, -4 * scales)
    holds(z:abs(), "float32", { 5, 5 * 2 ^ 100, 5 * 2 ^ -100 })
    local one = { re = 1, im = 0 }
    holds(z / z, "complex64", { one, one, one })
  end)

  it("does not take a complex number for options", function()
    local z = tensor { { re = 1, im = 2 } }
    assert.is_true(z:allclose { re = 1, im = 2 })
    assert.is_false(z:allclose { re = 1, im = 3 })
  end)

  it("compares for equality only", function()
    local z = tensa.complex(tensor { 1.0, 1 }, tensor { 0.0, 2 })
    holds(z:eq(1), "bool", { true, false })
    raises("lt", function() z:lt(z) end, "complex64")
    raises("max", function() z:max() end, "complex64")
    raises("sort", function() z:sort(1) end, "complex64")
    raises("//", function() return z // z end, "complex64")
  end)

  it("treats real tensors as having no imaginary part", function()
    local t = tensor { 1.5, -2 }
    holds(t:real(), "float32", { 1.5, -2 })
    holds(t:conj(), "float32", { 1.5, -2 })
    holds(t:imag(), "float32", { 0, 0 })
  end)

  it("reduces, scans and multiplies matrices", function()
    local z = tensa.complex(tensor { 1.0, 3 }, tensor { 2.0, -4 })
    assert.same({ 4, -2 }, { z:sum():item() })
    assert.same({ 11, 2 }, { z:prod():item() })
    assert.same({ 2, -1 }, { z:mean():item() })
    assert.equal(10, z:var())
    holds(z:cumsum(1), "complex64", { { re = 1, im = 2 }, { re = 4, im = -2 } })
    holds(z:matmul(z), "complex64", { re = -10, im = -20 })
  end)
end)

-- The expected values are Python's, from exact fractions and from cmath.
describe("complex functions", function()
  it("keep the relative accuracy of log near the unit circle", function()
    for _, case in ipairs {
      { "complex64", 0.6000000238418579, 0.800000011920929, 2.3841857696993432e-08 },
      { "complex64", 1.0, 9.5367431640625e-07, 4.547473508862573e-13 },
      { "complex64", 0.7071067690849304, 0.7071067690849304, -1.7114271182249522e-08 },
      { "complex128", 0.6, 0.8, 2.2204460492503132e-17 },
      { "complex128", 0.5403023058681398, 0.8414709848078965, 2.4228383963033683e-17 },
    } do
      local dtype, re, im, expected = table.unpack(case)
      local allowed = math.abs(expected) * (dtype == "complex64" and 2 ^ -21 or 2 ^ -50)
      assert.near(expected, tensor({ re = re, im = im }, dtype):log():real():item(), allowed)
    end
  end)

  it("neither overflow nor underflow early", function()
    local function agrees(z, re, im)
      local got_re, got_im = z:item()
      assert.near(re, got_re, math.abs(re) * 2 ^ -20)
      assert.near(im, got_im, math.abs(im) * 2 ^ -20)
    end
    local huge = tensor { re = 1.5 * 2 ^ 127, im = 1.5 * 2 ^ 127 }
    local tiny = tensor { re = 2 ^ -149, im = 2 ^ -149 }
    agrees(huge:log(), 88.7817306, 0.785398163)
    agrees(tiny:log(), -102.932356, 0.785398163)
    agrees(huge:sqrt(), 1.75518621e+19, 7.27021934e+18)
    agrees(tiny:sqrt(), 4.11280546e-23, 1.7035798e-23)
    agrees(huge / huge, 1, 0)
    agrees(tiny / { re = 2 ^ -148, im = 2 ^ -149 }, 0.6, 0.2)
    agrees(tensor({ re = 89, im = 0.75 }):exp(), 3.28499973e+38, 3.06029412e+38)
    agrees(tensor({ re = 0.75, im = -89.625 }):sin(), 2.85869105e+38, -3.06859373e+38)
  end)
end)
