local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local inf, nan, random = math.huge, 0 / 0, math.random

-- Lua has no expm1, log1p, tanh or erf. These forms lose nothing to cancellation.
local function expm1(x)
  local grown = math.exp(x)
  if grown == 1 then return x end
  return math.abs(x) > 1 and grown - 1 or (grown - 1) * x / math.log(grown)
end

local function log1p(x)
  local sum = 1 + x
  if sum == 1 or x == inf then return x end
  return math.log(sum) * (x / (sum - 1))
end

local function tanh(x)
  if math.abs(x) > 20 then return x > 0 and 1.0 or -1.0 end
  return expm1(2 * x) / (expm1(2 * x) + 2)
end

local function erf(x)
  if math.abs(x) > 6 then return x > 0 and 1.0 or -1.0 end
  local series = 1
  for n = 200, 1, -1 do
    series = 1 + series * 2 * x * x / (2 * n + 1)
  end
  return 2 / math.sqrt(math.pi) * math.exp(-x * x) * x * series
end

local function sigmoid(x)
  return x < 0 and math.exp(x) / (1 + math.exp(x)) or 1 / (1 + math.exp(-x))
end

-- Bounds in ULPs: `cpu` is SLEEF's, 1 unless given, and `opencl` is from the OpenCL 1.2
-- specification, section 7.4. `slack` is the reference's own error, which only shows in float64.
local FUNCTIONS = {
  { "exp", math.exp, opencl = 3 },
  { "expm1", expm1, opencl = 3, slack = 3 },
  { "log", math.log, opencl = 3 },
  { "log1p", log1p, opencl = 2, slack = 3 },
  { "log2", function(x) return math.log(x, 2) end, opencl = 3 },
  { "log10", function(x) return math.log(x, 10) end, opencl = 3, slack = 2 },
  { "sin", math.sin, opencl = 4 },
  { "cos", math.cos, opencl = 4 },
  { "tan", math.tan, opencl = 5 },
  { "tanh", tanh, cpu = 1.0001, opencl = 5, slack = 4 },
  { "erf", erf, cpu_when_tiny = 2, opencl = 16, slack = 32 },
  -- An exponential, a sum and a quotient.
  { "sigmoid", sigmoid, cpu = 3, opencl = 7, slack = 3 },
}

local function argument(dtype)
  local scale = generate.choice { 1, 4, 80, 700, 2.0 ^ random(-30, 30) }
  return random(4) == 1 and generate.any(dtype)
    or dtypes.from_number((random() * 2 - 1) * scale, dtype)
end

-- Compares with values that have not been rounded, unless they overflow.
local function check_within(result, exact, row)
  local dtype = result.dtype
  local ulps = check.on_cpu and (row.cpu or 1) or row.opencl
  if dtype == "float64" then ulps = ulps + (row.slack or 1) end
  if dtypes.working(dtype) ~= dtype then ulps = 0.501 end
  local expected = array.map(exact, dtype, function(x)
    return math.abs(x) > dtypes.traits[dtype].largest and dtypes.from_number(x, dtype) or x
  end)
  check.close(result, expected, function(x) return ulps * dtypes.ulp(x, dtype) end, row[1])
end

describe("transcendental functions", function()
  it("give a value the same result wherever it stands, and whatever is beside it", function()
    local values = { 0.3, -0.99, 1.01, 7.5, -90, -103, 200, 3e6, 1e30, -inf, nan }
    local mixed = check.tensor(values):tile { 40 }
    for _, name in ipairs(check.all_or({ "exp", "tanh", "sin", "cos" }, { "exp" })) do
      local alone = {}
      for i, value in ipairs(values) do
        alone[i] = tensa[name](tensa.full({ 64 }, value, "float32", check.device))[{ { 1 } }]
      end
      check.same(tensa[name](mixed), check.download(tensa.concat(alone):tile { 40 }), name)
    end
  end)

  it("include a softmax that reaches subnormals", function()
    local logits = array.build("float32", { 256 }, function(i) return i - 1.0 end)
    local expected = array.map(logits, "float32", function(x)
      return math.exp(x - 255) * (1 - math.exp(-1))
    end)
    check.close(check.upload(logits):softmax(), expected, function(x)
      return 6 * dtypes.ulp(x, "float32")
    end)
  end)

  for _, row in ipairs(FUNCTIONS) do
    local name, reference = row[1], row[2]
    it(name .. " is within its bound, element by element", function()
      generate.for_each(check.all_or(dtypes.floats, { "float32", "float64" }), function(dtype)
        local a = array.build(dtype, { 4003 }, function() return argument(dtype) end)
        check_within(tensa[name](check.upload(a)), array.map(a, "float64", reference), row)
      end)
    end)
  end

  for _, row in ipairs(FUNCTIONS) do
    it(row[1] .. " keeps its bound among float32's subnormals", function()
      generate.trials(1, function()
        local a = array.build("float32", { 4003 }, function(i)
          return i % 4 == 0 and dtypes.from_number(random() * 20 - 105, "float32")
            or generate.extreme "float32"
        end)
        local bounds = { row[1], cpu = row.cpu_when_tiny or row.cpu, opencl = row.opencl }
        check_within(tensa[row[1]](check.upload(a)), array.map(a, "float64", row[2]), bounds)
      end)
    end)
  end

  it("^ keeps its bound among float32's subnormals", function()
    generate.trials(1, function()
      local t, a = generate.dense("float32", { 300, 1 }, generate.extreme)
      local u, b = generate.dense("float32", { 60 }, function(dtype)
        return generate.choice { generate.small, generate.moderate, generate.extreme }(dtype)
      end)
      local exact = array.build("float64", { 300, 60 }, function(i)
        return a.values[(i - 1) // 60 + 1] ^ b.values[(i - 1) % 60 + 1]
      end)
      check_within(t ^ u, exact, { "^", opencl = 16 })
    end)
  end)

  it("^ is within its bound, and follows C at the edges", function()
    local edges = { 0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, -0.5, inf, -inf, nan }
    generate.for_each({ "float32", "float64" }, function(dtype)
      local a =
        array.concat(array.new(dtype, { 11 }, edges), generate.array(dtype, { 90 }, argument), 1)
      local b = array.concat(
        array.new(dtype, { 11 }, edges),
        generate.array(dtype, { 90 }, generate.moderate),
        1
      )
      local exact = array.build("float64", { 101, 101 }, function(i)
        return a.values[(i - 1) // 101 + 1] ^ b.values[(i - 1) % 101 + 1]
      end)
      check_within(check.upload(a):expand_dims(2) ^ check.upload(b), exact, { "^", opencl = 16 })
    end)
  end)

  it("turn integers into float32", function()
    local logs = array.new("float64", { 3 }, { -inf, 0.0, 3.0 })
    local result = check.tensor({ 0, 1, 8 }, "uint8"):log2()
    assert.equal("float32", result.dtype)
    check_within(result, logs, { "log2", opencl = 3 })
    for _, row in ipairs(FUNCTIONS) do
      assert.equal("float32", tensa[row[1]](check.tensor({}, "bool")).dtype)
    end
  end)

  it("give an element the same bits wherever it lies", function()
    generate.trials(10, function()
      local t = generate.dense("float32", { 37 }, argument)
      check.same(t:reverse():exp():reverse(), check.download(t:exp()))
    end)
  end)
end)
