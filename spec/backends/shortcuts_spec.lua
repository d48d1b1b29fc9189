-- The CPU has quick kernels for moderate operands and for Lua numbers, which edge values miss.
local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"

local random = math.random
local DIVISIONS = { "floor_divide", "modulo" }

local function check_with_tensor(name, a, b)
  local result = operations.call(name, check.upload(a), check.upload(b))
  check.result(result, operations.apply(name, a, b), name .. " of " .. a.dtype)
end

local function check_with_number(name, a, number)
  local expected = operations.apply(name, a, array.new(a.dtype, {}, { number }))
  local label = ("%s of %s and %s"):format(name, a.dtype, number)
  check.result(operations.call(name, check.upload(a), number), expected, label)
end

local function below(bits, dtype)
  local sign = dtypes.traits[dtype].low < 0 and generate.choice { 1, -1 } or 1
  return dtypes.wrap(sign * (random(0) >> (64 - bits)), dtype)
end

-- A rounded quotient would go wrong on or beside a multiple of the divisor.
local function near_multiple(divisor, bits, dtype)
  local value = below(bits, dtype)
  return dtypes.wrap(value - (divisor == 0 and 0 or value % divisor) + random(-1, 1), dtype)
end

describe("// and %", function()
  it("are right for every pair of bytes", function()
    generate.for_each(check.all_or({ "uint8", "int8" }, { "uint8" }), function(dtype)
      local all = array.build(dtype, { 256 }, function(i) return dtypes.wrap(i, dtype) end)
      for _, name in ipairs(DIVISIONS) do
        check_with_tensor(name, array.reshape(all, { 256, 1 }), all)
        for _, divisor in ipairs(all.values) do check_with_number(name, all, divisor) end
      end
    end)
  end)

  it("are right beside the multiples of integers of any width", function()
    generate.for_each(check.all_or(dtypes.integers, { "int32" }), function(dtype)
      local width = 8 * dtypes.traits[dtype].size
      for _, bits in ipairs(width < 64 and { width } or { 20, 46, 47, 48, 50, 53, 62 }) do
        local b = array.build(dtype, { 901 }, function() return below(random(bits), dtype) end)
        local a = array.map(b, dtype, function(divisor)
          return near_multiple(divisor, bits, dtype)
        end)
        for _, name in ipairs(DIVISIONS) do
          check_with_tensor(name, a, b)
          for _, divisor in ipairs { 0, 1, table.unpack(b.values, 1, 8) } do
            local near = array.build(dtype, { 67 }, function()
              return near_multiple(divisor, bits, dtype)
            end)
            check_with_number(name, near, divisor)
          end
        end
      end
    end)
  end)

  it("are right beside the multiples of floats of any scale", function()
    generate.for_each(check.all_or({ "float32", "float64" }, { "float32" }), function(dtype)
      local traits = dtypes.traits[dtype]
      local function rounded(x) return dtypes.cast(x, "float64", dtype) end
      for _, bits in ipairs { 2, 10, traits.precision - 4, traits.precision + 2 } do
        for _, exponent in ipairs { 0, traits.least_exponent - 8, -traits.least_exponent - 60 } do
          local b = array.build(dtype, { 601 }, function()
            return rounded(generate.choice { 1, -1 } * (1 + random()) * 2.0 ^ exponent)
          end)
          local a = array.map(b, dtype, function(divisor)
            local multiple = rounded(divisor * random(-(1 << bits), 1 << bits))
            return rounded(multiple + random(-1, 1) * dtypes.ulp(multiple, dtype))
          end)
          check_with_tensor("modulo", a, b)
          -- Lua's own // rounds first. As in NumPy, a quotient near 2^precision may be inexact.
          local quotients = array.build(dtype, a.shape, function(i)
            local x, y = a.values[i], b.values[i]
            return ((x - x % y) / y + 0.5) // 1
          end)
          local allowed = bits < traits.precision and 0 or 8
          check.close(check.upload(a) // check.upload(b), quotients, allowed)
        end
      end
    end)
  end)
end)

describe("a Lua number", function()
  it("shifts by any count", function()
    generate.for_each(check.all_or(dtypes.integers, { "int8" }), function(dtype)
      local a, low = generate.array(dtype, { 77 }), dtypes.traits[dtype].low
      for count = low < 0 and -2 or 0, 8 * dtypes.traits[dtype].size + 1 do
        check_with_number("shift_left", a, count)
        check_with_number("shift_right", a, count)
      end
    end)
  end)

  it("as an exponent follows C at the edges", function()
    local bases = { 0.0, -0.0, 1.0, -1.0, 2.25, -4.0, 0.0625, math.huge, -math.huge, 0 / 0 }
    generate.for_each({ "float32", "float64" }, function(dtype)
      local a = array.build(dtype, { 30 * #bases }, function(i) return bases[i % #bases + 1] end)
      for _, exponent in ipairs { 2, 0.5, 3 } do
        local expected = array.map(a, dtype, function(base) return base ^ exponent end)
        local result = check.upload(a) ^ exponent
        check.close(result, expected, function(x) return 16 * dtypes.ulp(x, dtype) end)
        check.same(result[{ { 1, 2 } }], array.new(dtype, { 2 }, { (-0.0) ^ exponent, 1.0 }))
      end
    end)
  end)
end)

describe("a cast", function()
  it("between int64 and floats is right for moderate values among huge ones", function()
    for _, bits in ipairs { 8, 31, 32, 33, 54, 63 } do
      local a = array.build("int64", { 203 }, function() return below(random(bits), "int64") end)
      for _, dtype in ipairs(check.all_or({ "float32", "float64", "uint8" }, { "float32" })) do
        local cast = array.cast(a, dtype)
        check.result(check.upload(a):cast(dtype), cast)
        check.result(check.upload(cast):cast "int64", array.cast(cast, "int64"))
      end
    end
  end)
end)
