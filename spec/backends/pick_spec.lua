local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local random = math.random

local function true_positions(flags)
  local positions = {}
  for i, flag in ipairs(flags.values) do
    positions[#positions + 1] = flag ~= 0 and i or nil
  end
  return positions
end

describe("take", function()
  it("picks positions of any shape, from either end, along any axis of any view", function()
    generate.trials(200, function()
      local t, a = generate.view(generate.moved_dtype(), generate.shape(1, 1))
      local axis = random(t.ndim)
      local size, picked_shape =
        a.shape[axis], array.list(random(0, 2), function() return random(0, 4) end)
      local index_dtype = generate.choice(check.all_or({ "int8", "int32", "int64" }, { "int64" }))
      local positions, spelled = generate.view(index_dtype, picked_shape, function()
        return generate.spelling(random(size), size)
      end)
      local wanted = array.map(spelled, "int64", function(p) return p < 0 and size + 1 + p or p end)
      local shape =
        table.move(picked_shape, 1, #picked_shape, axis, { table.unpack(a.shape, 1, axis - 1) })
      table.move(a.shape, axis + 1, t.ndim, #shape + 1, shape)
      local expected = array.reshape(array.select(a, { [axis] = wanted.values }), shape)
      check.result(t:take(positions, generate.spelling(axis, t.ndim)), expected)
    end)
  end)

  it("picks many rows and columns, given as a table", function()
    generate.for_each({ 1, 2 }, function(axis)
      local t, a = generate.dense("float32", { 301, 301 })
      local positions = array.list(1001, function() return random(301) end)
      check.result(t:take(positions, axis), array.select(a, { [axis] = positions }))
    end)
  end)

  it("names a position that is out of range", function()
    local t = check.counting { 2, 3 }
    for _, position in ipairs { 0, 4, -4, math.maxinteger, math.mininteger } do
      raises(
        "take",
        function() t:take({ 1, position, 2 }, 2) end,
        "position " .. position,
        "size 3"
      )
    end
    raises("take", function() t:take(tensor({ -1 }, "uint64"), 1) end, "out of range")
    raises("take", function() check.counting({ 0, 3 }):take({ 4 }, 2) end, "position 4")
    raises("take", function() t:take(tensor { 1.0 }, 1) end, "integers", "float32")
    assert.same({ 0, 3 }, t:take({}, 1).shape)
  end)
end)

describe("masks", function()
  local function check_mask(shape, covered)
    local t, a = generate.view(generate.moved_dtype(), shape)
    local mask, flags = generate.view("bool", { table.unpack(shape, 1, covered) })
    local function masked(whole)
      local rows = array.reshape(whole, { #flags.values, table.unpack(shape, covered + 1) })
      return array.select(rows, { true_positions(flags) })
    end
    check.result(t[mask], masked(a))

    local order, places = generate.order(#shape), masked(array.positions(shape))
    local target = t:permute(order):clone():permute(array.inverse(order))
    local value, written = generate.view(a.dtype, generate.narrower(places.shape))
    target[mask] = value
    check.same(target, array.assign(a, places, written))
  end

  it("read and write the leading axes of any view", function()
    generate.trials(200, function()
      local shape = generate.shape(1)
      check_mask(shape, random(#shape))
    end)
  end)

  it("read and write long tensors", function()
    generate.trials(1, function()
      check_mask({ 70001 }, 1)
      check_mask({ 101, 67, 3 }, 2)
    end)
  end)

  it("take numbers and tables, and a value or a mask that overlaps the target", function()
    local t = tensor { 1.0, 2, 3, 4 }
    t[t:gt(2)] = 0
    t[t:eq(0)] = { 7, 8 }
    t[tensor { false, true, true, true }] = t[{ { 1, 3 } }]
    holds(t, "float32", { 1, 1, 2, 7 })
    local flags = tensor { true, true, false, true }
    flags[flags:reverse()] = false
    holds(flags, "bool", { false, true, false, false })
  end)

  it("change nothing when they do not fit", function()
    local t, both = check.counting({ 2, 3 }, "uint8"), tensor { true, true }
    raises("index", function() return t[tensor { true }] end, "{1}", "{2, 3}")
    raises("assign", function() t[both] = { 1, 2 } end, "{2}", "{2, 3}")
    raises("assign", function() t[both] = 300 end, "300", "uint8")
    raises("assign", function() t[both] = tensor { 0.5 } end, "float32", "uint8")
    raises("assign", function() t[1]:broadcast_to(2, 3)[both] = 0 end, "broadcast")
    holds(t, "uint8", { { 1, 2, 3 }, { 4, 5, 6 } })
  end)
end)

describe("nonzero", function()
  it("lists the positions in row-major order", function()
    generate.trials(100, function()
      local dtype = generate.choice(check.all_or(dtypes.real, { "float32" }))
      local t, a = generate.view(dtype, generate.shape())
      local found, strides, values = true_positions(a), array.strides(a.shape), {}
      for _, position in ipairs(found) do
        for axis, size in ipairs(a.shape) do
          values[#values + 1] = (position - 1) // strides[axis] % size + 1
        end
      end
      check.result(t:nonzero(), array.new("int64", { #found, t.ndim }, values))
    end)
  end)
end)
