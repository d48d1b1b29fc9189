local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local device, holds, raises, tensor = check.device, check.holds, check.raises, check.tensor

describe("tensa.tensor", function()
  it("refuses a few tables that stand for billions", function()
    local shared = {}
    for _ = 1, 15 do
      shared = { shared, shared, shared, shared, shared, shared, shared, shared }
    end
    check.raises("tensor", function() tensa.tensor(shared) end, "too large")
  end)

  it("chooses bool, int64 or float32", function()
    holds(tensor { true, false }, "bool", { true, false })
    holds(tensor { { 1, 2 }, { 3, 4 } }, "int64", { { 1, 2 }, { 3, 4 } })
    holds(tensor { 1, 2.0 }, "float32", { 1, 2 })
    holds(tensor {}, "float32", {})
    holds(tensor(7), "int64", 7)
    assert.same({ 2, 0 }, tensor({ {}, {} }).shape)
    assert.equal("cpu", tensa.tensor(1).device)
  end)

  it("keeps integers exact up to each dtype's limits, and rejects what lies beyond", function()
    for _, dtype in ipairs(dtypes.integers) do
      local low, high = dtypes.traits[dtype].low, dtypes.traits[dtype].high
      local t = tensor({ low, high }, dtype)
      holds(t, dtype, { low, high })
      assert.equal("integer", math.type(t[2]))
      for _, beyond in ipairs(dtypes.traits[dtype].size < 8 and { low - 1, high + 1 } or {}) do
        raises("tensor", function() tensor({ beyond }, dtype) end, tostring(beyond), dtype)
      end
    end
    holds(tensor({ 2 ^ 63 }, "uint64"), "uint64", { math.mininteger })
    raises("tensor", function() tensor({ 2 ^ 63 }, "int64") end, "int64")
    raises("tensor", function() tensor({ 2.5 }, "int32") end, "2.5", "int32")
    raises("tensor", function() tensor({ 0 / 0 }, "int32") end, "nan", "int32")
  end)

  it("takes 0 and 1 as bool, and booleans as numbers", function()
    holds(tensor({ 0, 1 }, "bool"), "bool", { false, true })
    holds(tensor({ true, false }, "float16"), "float16", { 1, 0 })
    raises("tensor", function() tensor({ 2 }, "bool") end, "2", "bool")
  end)

  it("rejects ragged, cyclic and holed tables", function()
    local cycle = {}
    cycle[1] = cycle
    raises("tensor", function() tensor { { 1, 2 }, { 3 } } end, "{2}")
    raises("tensor", function() tensor { { 1, 2 }, 3 } end, "{2}")
    raises("tensor", function() tensor(cycle) end, "cyclic")
    raises("tensor", function() tensor { 1, nil, 3 } end)
    raises("tensor", function() tensor { [1] = 1, [3] = 3 } end)
    raises("tensor", function() tensor { 1, "2" } end, '"2"')
  end)

  it("lists the dtypes and devices when one is unknown", function()
    raises("tensor", function() tensor(1, "float") end, '"float"', "float32", "uint8")
    raises("tensor", function() tensa.tensor(1, "int8", "cuda") end, '"cuda"', "cpu", "opencl")
  end)
end)

describe("filled tensors", function()
  it("come in every dtype, float32 by default", function()
    holds(tensa.zeros({ 2 }, nil, device), "float32", { 0, 0 })
    holds(tensa.ones({ 2 }, nil, device), "float32", { 1, 1 })
    holds(tensa.full({ 2 }, 7, nil, device), "float32", { 7, 7 })
    holds(tensa.eye(2, nil, device), "float32", { { 1, 0 }, { 0, 1 } })
    generate.for_each(check.all_or(dtypes.all, { "bool", "complex128" }), function(dtype)
      local function expected(shape, value_at)
        return array.cast(array.build("int64", shape, value_at), dtype)
      end
      local shape = generate.shape()
      check.result(tensa.zeros(shape, dtype, device), expected(shape, function() return 0 end))
      check.result(tensa.ones(shape, dtype, device), expected(shape, function() return 1 end))
      local diagonal = expected({ 5, 5 }, function(i) return i % 6 == 1 and 1 or 0 end)
      check.result(tensa.eye(5, dtype, device), diagonal)
    end)
  end)

  it("do not show what a reused buffer held", function()
    tensa.full({ 1 << 16 }, 7, "uint8", device):free()
    assert.is_true(tensa.zeros({ 1 << 16 }, "uint8", device):to_bytes() == ("\0"):rep(1 << 16))
  end)

  it("take a shape as a table of whole numbers or as an index tensor", function()
    assert.same({ 2, 3 }, tensa.zeros({ 2.0, 3 }, nil, device).shape)
    assert.same({ 2, 3 }, tensa.zeros(tensor({ 2, 3 }, "int32"), nil, device).shape)
    raises("zeros", function() tensa.zeros { 2.5 } end, "2.5")
    raises("zeros", function() tensa.zeros { "2" } end, '"2"')
    raises("zeros", function() tensa.zeros { 2, -3 } end, "{2, -3}")
    raises("zeros", function() tensa.zeros(tensor { 2.0 }) end, "int32 or int64")
    raises("full", function() tensa.full({ 2 }, 300, "uint8", device) end, "300", "uint8")
  end)

  it("have up to 16 axes, and sizes that fit 64 bits and the memory", function()
    local shape = array.list(16, function() return 1 end)
    assert.equal(16, tensa.zeros(shape, nil, device).ndim)
    shape[17] = 1
    raises("zeros", function() tensa.zeros(shape) end, "16")
    raises("zeros", function() tensa.zeros { 1 << 32, 1 << 32 } end, "{4294967296, 4294967296}")
    raises("zeros", function() tensa.zeros({ 1 << 56 }, "uint8", device) end, "not enough memory")
  end)
end)

describe("tensa.range and tensa.linspace", function()
  it("count as the formula says", function()
    holds(tensa.range(1, 4, nil, nil, device), "int64", { 1, 2, 3, 4 })
    holds(tensa.range(5, -1.5, -3, nil, device), "int64", { 5, 2, -1 })
    holds(tensa.range(1, 0, 1, nil, device), "int64", {})
    holds(tensa.range(0, 1, 0.375, nil, device), "float32", { 0, 0.375, 0.75 })
    local top = math.maxinteger
    holds(tensa.range(top - 1, top, 1, nil, device), "int64", { top - 1, top })
    holds(tensa.range(-top, top, top, nil, device), "int64", { -top, 0, top })
    holds(tensa.range((1 << 60) - 1, 2 ^ 60, 1, nil, device), "int64", { (1 << 60) - 1, 1 << 60 })
    holds(tensa.range((1 << 60) + 1, 2 ^ 60, 1, nil, device), "int64", {})
    local tenths = array.build("float64", { 101 }, function(i) return -3 + (i - 1) * 0.1 end)
    check.result(tensa.range(-3, 7.05, 0.1, "float64", device), tenths)
  end)

  it("include both ends of a linspace", function()
    holds(tensa.linspace(1, -1, 5, nil, device), "float32", { 1, 0.5, 0, -0.5, -1 })
    holds(tensa.linspace(3, 9, 1, nil, device), "float32", { 3 })
    holds(tensa.linspace(3, 9, 0, nil, device), "float32", {})
    local t = tensa.linspace(0.1, 0.7, 50, "float64", device)
    assert.same({ 0.1, 0.7 }, { t[1], t[-1] })
  end)

  it("reject what cannot be counted or stored", function()
    raises("range", function() tensa.range(1, 5, 0) end, "step")
    raises("range", function() tensa.range(1, math.huge) end, "inf")
    raises("range", function() tensa.range(250, 260, 1, "uint8") end, "260", "uint8")
    raises("linspace", function() tensa.linspace(0, 1, -2) end, "count", "-2")
    raises("linspace", function() tensa.linspace(0, 1000, 3, "uint8") end, "1000", "uint8")
    raises("linspace", function() tensa.linspace(0.5, 4, 3, "int32") end, "0.5", "int32")
    holds(tensa.linspace(0, 255, 3, "uint8", device), "uint8", { 0, 127, 255 })
  end)
end)

describe("reading a tensor", function()
  it("gives back the bytes that made it", function()
    generate.for_each(dtypes.all, function(dtype)
      local a = generate.array(dtype, { 3, 7 })
      check.result(check.upload(a), a)
    end)
    holds(tensa.from_bytes("\1\2", "uint16", {}):to(device), "uint16", 0x0201)
    assert.equal("\0\1\1", tensa.from_bytes("\0\2\255", "bool", { 3 }):to(device):to_bytes())
    raises("from_bytes", function() tensa.from_bytes("abc", "int16", { 2 }) end, "3 bytes", "4")
  end)

  it("gives every element through get, item and to_table", function()
    generate.for_each(dtypes.all, function(dtype)
      local t, a = generate.dense(dtype, { 2, 3 }, generate.moderate)
      local value = a.values[6]
      if dtype == "bool" then value = value == 1 end
      local results = type(value) == "table" and value or { value }
      assert.same(results, { t:get(2, -1) })
      assert.same(results, { t:slice({ 2 }, { 3 }):item() })
      assert.same(results[2] and { re = value[1], im = value[2] } or value, t:to_table()[2][3])
    end)
    raises("item", function() tensor({ 1, 2 }):item() end, "{2}")
  end)

  it("gives its fields, in fresh tables", function()
    local t = check.counting({ 2, 3, 4 }, "int16")
    t.shape[1], t.strides[1] = 9, 9
    assert.same(
      { { 2, 3, 4 }, { 12, 4, 1 }, 3, 24, "int16", device, 2 },
      { t.shape, t.strides, t.ndim, t.size, t.dtype, t.device, #t }
    )
    raises("#", function() return #tensor(1) end, "no axes")
    raises("index", function() return t.shpae end, '"shpae"', '"shape"')
    raises("assign", function() t.shape = { 24 } end, "read-only")
  end)

  it("keeps == as identity, and points from < to lt", function()
    local t = tensor { 1 }
    assert.same({ true, false }, { t == t, t == t:contiguous() })
    raises("compare", function() return t < t end, "lt", "le")
    raises("compare", function() return t >= 1 end, "lt", "le")
  end)

  it("offers each method as a function too", function()
    local t = tensor { 1, 2 }
    for name in ("cast reshape slice assign sum matmul to free to_table lt pad"):gmatch "%S+" do
      assert.equal(t[name], tensa[name], name)
    end
    raises("reshape", function() t.reshape { 2 } end, "tensor")
  end)
end)

describe("to, clone and contiguous", function()
  it("give a new handle, and share storage only when there is nothing to copy", function()
    local t = check.counting { 2, 2 }
    local moved, packed, copy, turned = t:to(device), t:contiguous(), t:clone(), t:transpose()
    local turned_copy = turned:contiguous()
    assert.is_false(rawequal(t, moved) or rawequal(t, packed))
    t:set(1, 1, 9)
    assert.same({ 9, 9, 1, 1 }, { moved[1][1], packed[1][1], copy[1][1], turned_copy[1][1] })
    assert.same({ false, true }, { turned:is_contiguous(), turned_copy:is_contiguous() })
  end)

  it("carry any view to the CPU and back", function()
    generate.trials(40, function()
      local t, a = generate.view(generate.choice(dtypes.one_of_each_size), generate.shape())
      assert.equal("cpu", t:to("cpu").device)
      check.same(t:to("cpu"):to(device), a)
      check.result(t:clone(), a)
    end)
  end)
end)
