local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local inf, nan = math.huge, 0 / 0

local function check_operation(name, t, a, u, b)
  local result, expected = operations.call(name, t, u), operations.apply(name, a, b)
  local label = ("%s of %s and %s"):format(name, a.dtype, b and b.dtype)
  -- Either zero may be the minimum of 0 and -0.
  if name == "minimum" or name == "maximum" then return check.close(result, expected, 0, label) end
  check.result(result, expected, label)
end

-- OpenCL's compiler has its own ideas about these, so each gets the dtype most likely to differ.
local SAMPLED_DTYPES = {
  add = { "float16" },
  multiply = { "uint16", "float32" },
  divide = { "float32" },
  floor_divide = { "int32", "uint64" },
  modulo = { "int64", "float32" },
  shift_left = { "int8" },
  shift_right = { "int32" },
  bnot = { "bool" },
  lt = { "uint64" },
  ne = { "float32" },
  minimum = { "float32" },
  abs = { "int8" },
  sign = { "float64" },
  round = { "float32" },
  sqrt = { "float32" },
}

describe("elementwise operations", function()
  for _, name in ipairs(operations.names) do
    local sampled = check.all_or(dtypes.real, SAMPLED_DTYPES[name])
    if sampled then
      it(name .. " gives the reference's bits on edge and random values", function()
        generate.for_each(sampled, function(dtype)
          if not operations.takes(name, dtype) then return end
          local t, a = generate.dense(dtype, { 701 })
          if operations.arity(name) == 1 then return check_operation(name, t, a) end
          check_operation(name, t, a, generate.dense(dtype, { 701 }))
        end)
      end)
    end
  end

  it("broadcast and promote any two views", function()
    generate.trials(check.all_or(1500, 12), function()
      local name, shape = generate.choice(operations.names), generate.shape()
      local t, a = generate.view(generate.choice(dtypes.real), generate.narrower(shape))
      local u, b
      if operations.arity(name) == 2 then
        u, b = generate.view(generate.choice(dtypes.real), generate.narrower(shape))
      end
      if operations.takes(name, dtypes.promote(a.dtype, (b or a).dtype)) then
        check_operation(name, t, a, u, b)
      end
    end)
  end)

  it("repeat a short operand along an image", function()
    generate.trials(check.all_or(60, 12), function()
      local shape = { math.random(20, 40), math.random(30, 60), math.random(2, 5) }
      local t, a = generate.view("float32", shape)
      local narrow = generate.choice { { shape[3] }, { shape[2], 1 }, { shape[1], 1, shape[3] } }
      check_operation("multiply", t, a, generate.view("float32", narrow))
    end)
  end)

  it("floor float quotients as NumPy does", function()
    local a = tensor({ 7.5, -7.5, 1, 0, -1, 1, -1, 1, inf, 0 }, "float64")
    local b = tensor({ 2, 2, 0.1, -3, inf, inf, 0, -0.0, 2, 0 }, "float64")
    local quotients = { 3, -4, 9, -0.0, -1, 0, -inf, -inf, nan, nan }
    check.result(a // b, array.new("float64", { 10 }, quotients))
  end)

  it("choose with where and limit with clamp", function()
    generate.trials(check.all_or(100, 10), function()
      local shape, dtype = generate.shape(), check.all_or(generate.choice(dtypes.real), "float32")
      local t, a = generate.view(dtype, shape)
      local u, b = generate.view(dtype, generate.narrower(shape))
      local v, c = generate.view(dtype, generate.narrower(shape))
      local clamped = operations.apply("minimum", operations.apply("maximum", a, b), c)
      check.close(t:clamp(u, v), clamped, 0)

      local condition, flags = generate.view("bool", shape)
      b, c = array.broadcast(b, shape), array.broadcast(c, shape)
      local chosen = array.build(dtype, shape, function(i)
        return (flags.values[i] == 1 and b or c).values[i]
      end)
      check.result(tensa.where(condition, u, v), chosen)
    end)
    holds(tensa.where(tensor { true, false }, 1, 2.5), "float32", { 1, 2.5 })
  end)

  it("say what is wrong with their operands", function()
    local t = check.counting { 2, 3 }
    raises("+", function() return t + check.counting { 4 } end, "{2, 3}", "{4}")
    raises("maximum", function() t:maximum { 1, 2 } end, "{2, 3}", "{2}")
    raises("&", function() return t & 1 end, "float32")
    raises("-", function() return -tensor { true } end, "bool")
    raises("*", function() return t * "2" end, '"2"')
    raises("where", function() tensa.where(t, 1, 2) end, "condition", "float32")
    raises("lt", function() t:lt() end, "nil")
    raises("sqrt", function() t:sqrt(2) end, "at most 1 argument, got 2")
  end)
end)

describe("promotion", function()
  local function empty(dtype) return tensa.zeros({ 0 }, dtype, check.device) end

  it("gives two tensors the dtype that the rules name", function()
    for _, a in ipairs(dtypes.arithmetic) do
      for _, b in ipairs(dtypes.arithmetic) do
        local common = dtypes.promote(a, b)
        if common then
          local product, quotient = empty(a) * empty(b), empty(a) / empty(b)
          assert.same({ common, dtypes.floating(common) }, { product.dtype, quotient.dtype })
        else
          raises("*", function() return empty(a) * empty(b) end, a, b)
        end
      end
    end
    assert.equal("int16", dtypes.promote("uint8", "int8"))
    assert.equal("float32", dtypes.promote("float16", "bfloat16"))
  end)

  it("gives Lua values the tensor's dtype, unless their kind is higher", function()
    for _, dtype in ipairs(dtypes.arithmetic) do
      local t, whole = empty(dtype), dtype == "bool" and "int64" or dtype
      local floating = dtypes.floating(dtype)
      assert.same({ dtype, whole, whole }, { (t * true).dtype, (2 * t).dtype, (t * { 2 }).dtype })
      for _, result in ipairs { t * 2.0, { 0.5 } * t, t ^ 2 } do
        assert.equal(floating, result.dtype)
      end
    end
  end)

  it("gives an empty table the tensor's dtype", function()
    holds(tensor({}, "int32") + {}, "int32", {})
    holds(tensor({}, "bool") & {}, "bool", {})
    holds(tensa.where({}, tensor({}, "uint8"), 0), "uint8", {})
    holds(tensor({ {}, {} }, "int32"):matmul {}, "int32", { 0, 0 })
  end)

  it("keeps operands in order, and as exact as the dtype", function()
    holds(1 - tensor({ 0.5 }, "float64"), "float64", { 0.5 })
    holds(tensor({ 1, 1 }, "float64") - { 0.1, 0.3 }, "float64", { 1 - 0.1, 1 - 0.3 })
    holds(tensor({ 250 }, "uint8") + 10, "uint8", { 4 })
  end)

  it("keeps Lua numbers in float32 beside float16", function()
    holds(tensor({ 2 ^ -10 }, "float16") * 2 ^ 20, "float16", { 1024 })
    holds(tensor({ 2048 }, "float16") + 1.0004, "float16", { 2050 })
  end)

  it("rejects an integer that does not fit", function()
    local t = tensor({ 1 }, "uint8")
    raises("+", function() return t + 256 end, "256", "uint8")
    raises("*", function() return t * { -1 } end, "-1", "uint8")
  end)

  it("compares integers exactly with any Lua number", function()
    local numbers = { -1, 0, 0.5, -0.5, 127, 128, 256, 2 ^ 24, 2 ^ 53, (1 << 53) + 1, 2 ^ 63 }
    table.move({ -2 ^ 63, math.maxinteger, math.mininteger, inf, -inf, nan }, 1, 6, 12, numbers)
    local sampled = check.all_or({ "bool", "uint8", "int8", "int32", "int64" }, { "int64" })
    generate.for_each(sampled, function(dtype)
      local near = array.build(dtype, { #numbers, 3 }, function(i)
        return dtypes.wrap(dtypes.from_number(numbers[(i + 2) // 3], dtype) + i % 3 - 1, dtype)
      end)
      if dtype == "bool" then near = array.new(dtype, { 2 }, { 0, 1 }) end
      local t = check.upload(near)
      for _, number in ipairs(numbers) do
        local tests = {
          eq = function(x) return x == number end,
          ne = function(x) return x ~= number end,
          lt = function(x) return x < number end,
          le = function(x) return x <= number end,
          gt = function(x) return x > number end,
          ge = function(x) return x >= number end,
        }
        for name, test in pairs(tests) do
          local expected = array.map(near, "bool", function(x) return test(x) and 1 or 0 end)
          check.result(t[name](t, number), expected, name .. " " .. number)
        end
        check.result(tensa.gt(number, t), check.download(t:lt(number)))
      end
    end)
    holds(tensor({ -1, 0 }, "uint64"):gt(2 ^ 63), "bool", { true, false })
  end)
end)

describe("equal and allclose", function()
  it("compare shapes and values", function()
    local t = tensor { 1.0, 2 }
    assert.is_true(t:equal(tensor { 1.0, 2 }))
    assert.is_true(t:equal { 1, 2 })
    assert.is_false(t:equal { 1, 3 })
    assert.is_false(t:equal { { 1, 2 } })
    assert.is_false(tensor({ nan }):equal { nan })
    assert.is_true(tensor({}):equal {})
  end)

  it("allow atol plus rtol times the second operand", function()
    local function close(a, b, options) return tensor({ a }, "float32"):allclose({ b }, options) end
    assert.same({ true, false }, { close(1, 1.000001), close(1, 1.001) })
    assert.same({ true, false }, { close(1, 2, { rtol = 0.5 }), close(2, 1, { rtol = 0.5 }) })
    assert.same(
      { true, false },
      { close(0, 0.25, { atol = 0.25 }), close(0, 0.5, { atol = 0.25 }) }
    )
    assert.same({ true, false, false }, { close(inf, inf), close(1, inf), close(nan, nan) })
    raises("allclose", function() close(1, 1, { tol = 1 }) end, '"tol"', "rtol", "atol")
    raises("allclose", function() close(1, 1, { atol = -1 }) end, "atol", "-1")
  end)
end)
