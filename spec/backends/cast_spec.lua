local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor

-- Each dtype's limits, and the values on and beside the ties of every float format.
local function edge_values(dtype)
  local values, part = {}, dtypes.traits[dtype].part
  local function add(number)
    for _, signed in ipairs { number, -number } do
      local value = dtypes.from_number(signed, part or dtype)
      values[#values + 1] = part and { value, generate.any(part) } or value
    end
  end
  for _, power in ipairs { 0, 7, 8, 15, 16, 24, 31, 32, 53, 62, 63, 64 } do
    for _, precision in ipairs { 3, 4, 8, 11, 24, 53, 64 } do
      for nudge = -1, 1 do
        add((1 << power) + (1 << power >> precision) + nudge)
        add(2.0 ^ power * (1 + 3 * 2.0 ^ -precision + nudge * 2.0 ^ -52))
        add(2.0 ^ power * (1 - 2.0 ^ -precision))
      end
    end
  end
  for _, float in ipairs { "float32", table.unpack(dtypes.narrow) } do
    local largest = dtypes.traits[float].largest
    for _, nudge in ipairs { 1, 1 - 2 ^ -52, 1 + 2 ^ -52, 1 - 2 ^ -23, 1 + 2 ^ -23 } do
      add(nudge * (largest + dtypes.ulp(largest, float) / 2))
      add(nudge * dtypes.ulp(0, float) / 2)
    end
  end
  add(math.huge)
  add(0 / 0)
  add(0.0)
  return array.new(dtype, { #values }, values)
end

local function every_value(dtype)
  local count = 1 << 8 * dtypes.traits[dtype].size
  return array.build(dtype, { count }, function(i) return dtypes.from_bits(i - 1, dtype) end)
end

local SAMPLED_TARGETS = {
  bool = { "float16" },
  uint8 = { "float32" },
  int8 = { "uint64" },
  int32 = { "bfloat16" },
  uint64 = { "float32", "int16" },
  int64 = { "float64" },
  float16 = { "int8" },
  float32 = { "uint64", "int32", "bool" },
  float64 = { "int64", "float32" },
  complex64 = { "bool" },
  complex128 = { "complex64" },
  float8_e5m2 = { "float8_e4m3fn" },
}

describe("cast", function()
  for _, from in ipairs(dtypes.all) do
    local targets = check.all_or(dtypes.all, SAMPLED_TARGETS[from])
    if targets then
      it("converts edge and random values from " .. from, function()
        generate.trials(1, function()
          local a = array.concat(edge_values(from), generate.array(from, { 301 }), 1)
          local t = check.upload(a)
          for _, to in ipairs(targets) do
            check.result(t:cast(to), array.cast(a, to), "plain")
            check.result(t:cast(to, { saturate = true }), array.cast(a, to, true), "saturating")
          end
        end)
      end)
    end
  end

  for _, narrow in ipairs(dtypes.narrow) do
    it("widens every " .. narrow .. " exactly", function()
      local a = every_value(narrow)
      check.result(check.upload(a):cast "float32", array.new("float32", a.shape, a.values))
    end)

    it("rounds once to " .. narrow .. ", on and beside its ties", function()
      local below = every_value(narrow).values
      for _, from in ipairs { "float32", "float64" } do
        local values = {}
        for i = 1, #below, #below > 256 and 5 or 1 do
          local tie = below[i] + dtypes.ulp(below[i], narrow) / 2
          for nudge = -1, math.abs(tie) < math.huge and 1 or -2 do
            values[#values + 1] = tie + nudge * dtypes.ulp(tie, from)
          end
        end
        local a = array.new(from, { #values }, values)
        check.result(check.upload(a):cast(narrow), array.cast(a, narrow), "from " .. from)
      end
    end)
  end

  it("agrees with values worked out by hand", function()
    local floats = tensor({ -1.9, 255.9, 1e30, 0 / 0 }, "float32")
    holds(floats:cast "int32", "int32", { -1, 255, 2147483647, 0 })
    holds(tensor({ -1 }, "int8"):cast "uint64", "uint64", { -1 })
    holds(tensor({ -1 }, "int8"):cast("uint64", { saturate = true }), "uint64", { 0 })
    local halves = tensor({ 2049, 2051, 65519, 65520, 2 ^ -24 }, "float32"):cast "float16"
    holds(halves, "float16", { 2048, 2052, 65504, math.huge, 2 ^ -24 })
    local bytes = tensor({ 1, 464, 465 }, "float32"):cast("float8_e4m3fn"):to_bytes()
    assert.equal("\x38\x7e\x7f", bytes)
  end)

  -- spec/kernels/narrow_floats_test.c takes these dtypes through every code and every tie.
  it("gives the bytes of ml_dtypes in the float8 dtypes without a negative zero", function()
    local values = tensor({ 1, -0.0, -1.5, 0.3, 247, 248, 6e4, 2 ^ -17, 0 / 0 }, "float32")
    for dtype, bytes in pairs {
      float8_e4m3fnuz = "\x40\x00\xc4\x32\x7f\x80\x80\x00\x80",
      float8_e5m2fnuz = "\x40\x00\xc2\x39\x60\x60\x7f\x01\x80",
      float8_e8m0fnu = "\x7f\xff\xff\x7d\x87\x87\x8f\x6e\xff",
    } do
      assert.equal(bytes, values:cast(dtype):to_bytes(), dtype)
    end
  end)

  it("lets two 8-bit floats meet in a dtype that holds both", function()
    local infinite = tensor({ math.huge }, "float8_e5m2")
    local tiny = tensor({ 2 ^ -17 }, "float8_e5m2fnuz")
    holds(tensa.concat { infinite, tiny }, "float16", { math.huge, 2 ^ -17 })
    holds(tensa.concat { tiny, tensor({ 2 ^ -127 }, "float8_e8m0fnu") }, "bfloat16",
      { 2 ^ -17, 2 ^ -127 })
  end)

  it("takes any view", function()
    generate.trials(check.all_or(300, 10), function()
      local from = check.all_or(generate.choice(dtypes.all), "uint8")
      local to = check.all_or(generate.choice(dtypes.all), "float32")
      local t, a = generate.view(from, generate.shape())
      check.result(t:cast(to), array.cast(a, to), "from " .. from)
    end)
  end)

  it("copies even to the same dtype", function()
    local t = tensor { 1, 2 }
    t:cast("int64"):set(1, 9)
    holds(t, "int64", { 1, 2 })
  end)

  it("rejects unknown dtypes and options", function()
    local t = tensor { 1 }
    raises("cast", function() t:cast "double" end, '"double"', "float64")
    raises("cast", function() t:cast() end, "dtype", "nil")
    raises("cast", function() t:cast("int8", { saturated = true }) end, '"saturated"', "saturate")
    raises("cast", function() t:cast("int8", { saturate = 1 }) end, "saturate", "boolean")
  end)

  it("is all that the 8-bit floats compute", function()
    local t = tensor({ 1, 2 }, "float8_e5m2")
    raises("+", function() return t + t end, "float8_e5m2", "cast")
    raises("sum", function() t:sum() end, "float8_e5m2", "cast")
    raises("sort", function() t:sort(1) end, "float8_e5m2", "cast")
    raises("matmul", function() t:matmul(t) end, "float8_e5m2", "cast")
  end)
end)

describe("bitcast", function()
  it("is a view of the same bits", function()
    local t = tensor({ 1, -2 }, "float32")
    local bits = t:reverse():bitcast "uint32"
    holds(bits, "uint32", { 0xc0000000, 0x3f800000 })
    bits[1] = 0x40400000
    holds(t, "float32", { 1, 3 })
    holds(tensor({ 1 }, "complex64"):bitcast "int64", "int64", { 0x3f800000 })
  end)

  it("needs two dtypes of one size, neither of them bool", function()
    raises("bitcast", function() tensor({ 1 }):bitcast "int32" end, "int64", "int32")
    raises("bitcast", function() tensor({ true }):bitcast "uint8" end, "bool", "uint8")
    raises("bitcast", function() tensor({ 1 }, "uint8"):bitcast "bool" end, "bool", "uint8")
  end)
end)
