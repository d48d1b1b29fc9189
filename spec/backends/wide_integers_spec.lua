-- Integers that float32 cannot hold, and numbers that an integer dtype cannot.
local array = require "spec.support.array"
local check = require "spec.support.check"
local driver = require "spec.opencl.driver"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local inf, nan = math.huge, 0 / 0
local SECONDS, NANOSECONDS = 1700000001, 1700000000123456789

-- Each case compiles several programs, so OpenCL gets a sample of them.
local thoroughly = check.all_or(it, function() end)

local function float32(x) return (string.unpack("f", string.pack("f", x))) end

local function near(expected, got, relative)
  assert.near(expected, got, math.abs(expected) * relative)
end

local OPERATORS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["//"] = function(a, b) return a // b end,
  ["%"] = function(a, b) return a % b end,
}

describe("a wide integer and a Lua float", function()
  thoroughly("keep the digits that float32 would drop", function()
    for _, dtype in ipairs { "int32", "uint32", "int64", "uint64" } do
      local t = tensor({ SECONDS }, dtype)
      holds(t % 2 ^ 16, "float32", { 61697 })
      holds(t % { 2 ^ 16 }, "float32", { 61697 })
      holds(1700000000.25 - t, "float32", { -0.75 })
      holds(tensa.fuse(function(x) return (x - 1.7e9) * 2 end)(t), "float32", { 2 })
    end
    holds(tensor { NANOSECONDS } - 1.7e18, "float32", { float32(123456789) })
    holds(tensor { NANOSECONDS, -NANOSECONDS } % 1e3, "float32", { 789, 211 })
    holds(tensor({ -1 }, "uint64") - 2 ^ 64, "float32", { -1 })
    holds(tensor({ 50331651 }, "int32") / 3, "float32", { 16777216 })
    holds(tensor { 50331651 } / 3, "float32", { 16777216 })
  end)

  -- Each line has an operator, whether the float comes first, the operands and the result.
  local REFERENCE = [[
import math, operator, random, struct, numpy
from fractions import Fraction
random.seed(1)
def integer():
    bits = random.choice([3, 24, 26, 31, 53, 54, 63])
    edge = (1 << bits) - random.randint(1, 2)
    return random.choice([-1, 1]) * random.choice([edge, random.randint(1, edge)])
def real(x):
    return random.choice([-1, 1]) * random.choice([
        float(x), x + 0.5, x * (1 + 2.0 ** -random.randint(1, 52)), float(integer()), 0.1, 1e9,
        2.0 ** random.randint(-70, 70), (1 + random.random()) * 2.0 ** random.randint(-220, 200),
        5e-324, 1e308])
for name, f in zip("+ - * / // %".split(), [operator.add, operator.sub, operator.mul,
        operator.truediv, operator.floordiv, operator.mod]):
    for is_first in 0, 1:
        for _ in range(400):
            x = integer(); c = real(x)
            exact = f(Fraction(c), x) if is_first else f(x, Fraction(c))
            rounded = float(max(min(exact, 10 ** 300), -10 ** 300))
            with numpy.errstate(all="ignore"):
                bits = struct.unpack("I", numpy.float32(rounded).tobytes())[0]
            print(name, is_first, x, c.hex(), bits)
]]

  it("give the exact result, rounded to float64 and then to float32", function()
    local cases = {}
    local pipe = assert(io.popen(("/usr/bin/python3 -c '%s'"):format(REFERENCE)))
    for line in pipe:lines() do
      local key, x, c, bits = line:match "^(%S+ %d) (%S+) (%S+) (%S+)"
      cases[key] = cases[key] or { x = {}, c = {}, results = {} }
      table.insert(cases[key].x, tonumber(x))
      table.insert(cases[key].c, tonumber(c))
      table.insert(cases[key].results, (string.unpack("f", string.pack("I4", tonumber(bits)))))
    end
    assert(pipe:close())
    for key, case in pairs(cases) do
      local f, is_first = OPERATORS[key:match "%S+"], key:sub(-1) == "1"
      local function apply(t, c) return is_first and f(c, t) or f(t, c) end
      local expected = array.new("float32", { 400 }, case.results)
      if check.all_or(true, not is_first) then
        check.close(apply(tensor(case.x), case.c), expected, 0, key)
      end
      for i = 1, check.on_cpu and 400 or 0 do -- alone, small ones take the processor's own float64
        assert.equal(case.results[i], apply(tensor(case.x[i]), case.c[i]):item(), key .. " " .. i)
      end
    end
  end)

  thoroughly("treat zeros, infinities and NaN as floats do", function()
    local numbers = { { 0.0 }, { -0.0 }, { inf }, { -inf }, { nan }, { 1.5 }, { -3.0 } }
    holds(tensor { 3, -3 } % inf, "float32", { 3, inf })
    for _, values in ipairs { { 0, 3, -3 }, { 0, 3, -3, 1 << 60 } } do
      local t, floats = tensor(values), tensa.tensor(values, "float64")
      for name, f in pairs(OPERATORS) do
        check.same(f(t, numbers), check.download(f(floats, numbers):cast "float32"), name)
        check.same(f(numbers, t), check.download(f(numbers, floats):cast "float32"), name)
      end
    end
  end)

  thoroughly("are not rounded before a product with a table", function()
    holds(tensor({ { SECONDS, SECONDS - 1 } }):tensordot({ 0.5, -0.5 }, 1), "float32", { 0.5 })
    holds(tensor({ { SECONDS, SECONDS - 1 } }):matmul { 0.5, -0.5 }, "float32", { 0.5 })
    assert.equal(0.5, tensor({ SECONDS, SECONDS - 1 }):dot { 0.5, -0.5 })
  end)

  thoroughly("are not rounded before a power or a periodic function", function()
    near(0.9999999 ^ 20000001, (0.9999999 ^ tensor(20000001)):item(), 2 ^ -23)
    near(SECONDS ^ 3.7, (tensor(SECONDS) ^ 3.7):item(), 2 ^ -23)
    near(math.sin(SECONDS), tensor(SECONDS):sin():item(), 2 ^ -23)
    holds((-1) ^ tensor { SECONDS }, "float32", { -1 })
  end)
end)

describe("comparisons of integers", function()
  local NAMES = { "eq", "ne", "lt", "le", "gt", "ge" }

  thoroughly("with a table are those with each of its numbers", function()
    local floats = { -inf, -2 ^ 63, -0.5, 0.0, 1 - 1e-12, 255.5, 1700000000.5, 2 ^ 63, inf, nan }
    local integers = { math.mininteger, -1, 0, 1, 256, SECONDS, NANOSECONDS, math.maxinteger }
    local dtypes = { "bool", "uint8", "int8", "int32", "int64", "uint64" }
    generate.for_each(dtypes, function(dtype)
      local t = tensor(integers):cast(dtype):reshape(-1, 1)
      for _, numbers in ipairs { floats, integers } do
        for _, name in ipairs(NAMES) do
          local columns = {}
          for i, number in ipairs(numbers) do columns[i] = t[name](t, number) end
          assert.same(tensa.concat(columns, 2):to_table(), t[name](t, numbers):to_table())
        end
      end
    end)
    holds(tensor({ SECONDS }):gt { 1700000000.5 }, "bool", { true })
    holds(tensa.lt({ 1700000000.5 }, tensor { SECONDS }), "bool", { true })
    assert.is_true(tensa.gt(SECONDS, 1700000000.5):item())
    assert.is_false(tensor({ SECONDS }):equal { 1.7e9 })
    assert.is_true(tensor({ -1 }, "uint64"):equal { -1 })
  end)

  thoroughly("within a tolerance see the last digits", function()
    local t, options = tensor { NANOSECONDS, math.mininteger }, { rtol = 0, atol = 1.5 }
    assert.same({ true, false }, { t:allclose(t + 1, options), t:allclose(t + 2, options) })
    assert.is_false(t:allclose({ NANOSECONDS, math.maxinteger }, options))
    holds(t:isclose(t + { 2, 1 }, options), "bool", { false, true })
  end)

  it("with a float tensor are exact", function()
    local t = tensor { SECONDS, 1700000000, math.maxinteger, math.mininteger }
    local floats = tensor { 1.7e9, 1.7e9, 2 ^ 63, -2 ^ 63 }
    holds(t:gt(floats), "bool", { true, false, false, false })
    holds(floats:eq(t), "bool", { false, true, false, true })
    holds(tensor({ 2 ^ 24 }):lt { 0, 1 << 24 }, "bool", { false, false })
    holds(tensor({ 2 ^ 24 }):lt { 0, (1 << 24) + 1 }, "bool", { false, true })
    holds(tensor({ 2049 }, "int16"):gt(tensor({ 2048 }, "float16")), "bool", { true })
  end)
end)

describe("a bound that no integer can pass", function()
  thoroughly("is no bound", function()
    local t = tensor { SECONDS, -7 }
    holds(t:clamp(0, inf), "int64", { SECONDS, 0 })
    holds(t:clamp(-inf, inf), "int64", { SECONDS, -7 })
    holds(t:maximum(-inf), "int64", { SECONDS, -7 })
    holds(t:fmax(-inf):fmin(inf), "int64", { SECONDS, -7 })
    holds(tensor({ 5 }, "uint64"):fmax(-1), "uint64", { 5 })
    holds(t:minimum { inf, -9 }, "int64", { SECONDS, -9 })
    holds(tensa.fuse(function(x) return x:clamp(-inf, 0) end)(t), "int64", { 0, -7 })
    holds(tensor({ 5, -1 }, "uint64"):clamp(-1, 10), "uint64", { 5, 10 })
    holds(tensor({ 5, -1 }, "uint64"):clamp({ -1 }, inf), "uint64", { 5, -1 })
    holds(tensor({ 5 }, "uint8"):clamp(-1, 1000), "uint8", { 5 })
    holds(tensor({ 0 }):clamp(0.5, inf), "float32", { 0.5 })
  end)

  thoroughly("must fit if it would be the result, as must a divisor", function()
    local t = tensor({ 5 }, "uint64")
    raises("minimum", function() t:minimum(-1) end, "-1", "uint64")
    raises("clamp", function() tensor({ 5 }, "uint8"):clamp(300) end, "300", "uint8")
    raises("%", function() return t % -3 end, "-3", "uint64")
  end)
end)

describe("statistics of integers", function()
  local DEVIATION = math.sqrt((60 ^ 2 - 1) / 12) -- of any 60 consecutive numbers

  thoroughly("come from the exact values", function()
    local firsts = { int32 = -SECONDS, uint32 = 4000000000, int64 = NANOSECONDS, uint64 = -60 }
    for _, dtype in ipairs { "int32", "uint32", "int64", "uint64" } do
      local first = firsts[dtype]
      local t = tensa.range(first, first + 59, 1, dtype, check.device)
      local mean = first + 29.5 + (dtype == "uint64" and 2 ^ 64 or 0)
      near(mean, t:mean(), 2 ^ -52)
      near(DEVIATION, t:std(), 2 ^ -51)
      near(305, t:var { ddof = 1 }, 2 ^ -51)
      near(DEVIATION, tensa.fuse(function(x) return (x - 1):std() end)(t), 2 ^ -51)
      holds(t:reshape(1, 60):mean(2), "float32", { float32(mean) })
      near(DEVIATION, t:reshape(60, 1):broadcast_to(60, 2):std(1)[2], 2 ^ -21)
    end
  end)

  thoroughly("neither overflow nor cancel", function()
    local t = tensor { math.maxinteger, math.maxinteger, math.mininteger, math.mininteger + 1 }
    assert.equal(-0.25, t:mean())
    near(2 ^ 63, t:std(), 2 ^ -51)
    holds(t:reshape(1, 4):mean(2), "float32", { -0.25 })
    near(2 ^ 63, t:reshape(1, 4):std(2):item(), 2 ^ -21)
    assert.equal(0, tensor({ NANOSECONDS, NANOSECONDS, NANOSECONDS }):var())
  end)

  thoroughly("are not rounded to float32 as Lua numbers", function()
    assert.equal(1 / 3, tensor({ true, false, false }):mean())
    assert.equal(7 / 3, tensor({ 1, 2, 4 }, "uint8"):mean())
    near(65535 ^ 2 * 2 / 9, tensor({ -32768, 32767, 32767 }, "int16"):var(), 2 ^ -51)
  end)

  thoroughly("include softmax", function()
    near(1 / (1 + math.exp(1)), tensor({ SECONDS, SECONDS + 1 }):softmax()[1], 2 ^ -20)
  end)

  if not check.on_cpu then
    it("need no float64 of the device, and nor does arithmetic", function()
      local output = driver.run("no-fp64", [[
        local t = tensa.range(1700000000, 1700000059, 1, "int64", "opencl")
        print(("%.9f %.1f"):format(t:std(), (t % 2 ^ 16)[2]))
      ]])
      assert.matches("^17.318102282 61697.0\n", output)
    end)
  end
end)

describe("an integer that the default dtype would change", function()
  it("raises, and names float64", function()
    raises("tensor", function() tensor { 20240001, 0.5 } end, "20240001", "float64")
    raises("tensor", function() tensor { { 0.5 }, { 20240001 } } end, "{2, 1}", "float64")
    raises("full", function() tensa.full({ 1 }, 20240001) end, "float64")
    raises("range", function() tensa.range(20240001, 20240002, 0.5) end, "float64")
    raises("linspace", function() tensa.linspace(0, 20240001, 2) end, "float64")
    raises("eq", function() tensor({ 1 }):eq { NANOSECONDS, 0.5 } end, "int64")
    holds(tensor({ 20240001, 0.5 }, "float64"), "float64", { 20240001, 0.5 })
    holds(tensor({ 20240001 }, "float32"), "float32", { 20240000 })
    holds(tensor { 1 << 40, 0.5 }, "float32", { 2 ^ 40, 0.5 })
  end)
end)

describe("a statistic of narrow floats", function()
  thoroughly("is not rounded to them as a Lua number", function()
    assert.equal(70000, tensa.ones({ 70000 }, "float16", check.device):sum())
    assert.equal(1e6, tensor({ -1000, 1000 }, "float16"):var())
  end)
end)

describe("linspace", function()
  local function linspace(first, last, count, dtype)
    return tensa.linspace(first, last, count, dtype, check.device)
  end

  it("spans more than the largest float", function()
    holds(linspace(-1e308, 1e308, 5, "float64"), "float64", { -1e308, -5e307, 0, 5e307, 1e308 })
    holds(linspace(0, inf, 2), "float32", { 0, inf })
  end)

  it("spaces integers exactly", function()
    local first = NANOSECONDS
    holds(linspace(first, first + 4, 3, "int64"), "int64", { first, first + 2, first + 4 })
    local low, high = math.mininteger, math.maxinteger
    holds(linspace(low, high, 3, "int64"), "int64", { low, 0, high })
    assert.equal(1, linspace(0, 2, 99, "int32")[50])
  end)
end)
