local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local slices = require "spec.support.slices"

local holds, raises = check.holds, check.raises
local random = math.random

local function copy(list) return { table.unpack(list) } end

local function random_factors(count)
  local shape = {}
  for _ = 1, random(0, 3) do
    local size = random(6)
    if count % size == 0 then shape[#shape + 1], count = size, count // size end
  end
  table.insert(shape, random(#shape + 1), count)
  return shape
end

-- Each takes a tensor and its reference, and returns the same view of both.
local STEPS = {
  function(t, a)
    local order = generate.order(t.ndim)
    return t:permute(generate.spellings(order, t.ndim)), array.permute(a, order)
  end,
  function(t, a)
    local axes = generate.axes(t.ndim)
    return t:reverse(generate.spellings(axes, t.ndim)), array.reverse(a, axes)
  end,
  function(t, a)
    local index, apply = slices.lua(a.shape)
    return t:slice(table.unpack(index)), apply(a)
  end,
  function(t, a)
    local axis, shape = random(t.ndim + 1), copy(a.shape)
    table.insert(shape, axis, 1)
    return t:expand_dims(generate.spelling(axis, #shape)), array.reshape(a, shape)
  end,
  function(t, a)
    local shape = {}
    for _, size in ipairs(a.shape) do
      shape[#shape + 1] = size ~= 1 and size or nil
    end
    return t:squeeze(), array.reshape(a, shape)
  end,
  function(t, a)
    local shape = random_factors(#a.values)
    local asked = copy(shape)
    if #a.values > 0 and generate.coin() then asked[random(#asked)] = -1 end
    return t:reshape(asked), array.reshape(a, shape)
  end,
  function(t, a)
    local shape = { random(3), table.unpack(a.shape) }
    for axis = 2, #shape do
      if shape[axis] == 1 then shape[axis] = random(2) end
    end
    return t:broadcast_to(shape), array.broadcast(a, shape)
  end,
}

-- Whether fixed strides can visit these storage positions in this shape.
local function fits_strides(places, shape)
  for axis, size in ipairs(shape) do
    local later = array.select(array.reshape(places, shape), { [axis] = array.sequence(2, size) })
    local earlier =
      array.select(array.reshape(places, shape), { [axis] = array.sequence(1, size - 1) })
    for i, place in ipairs(later.values) do
      if place - earlier.values[i] ~= later.values[1] - earlier.values[1] then return false end
    end
  end
  return true
end

describe("views", function()
  it("compose, in random chains", function()
    generate.trials(500, function()
      local t, a = generate.dense(generate.choice(dtypes.one_of_each_size), generate.shape())
      for _ = 1, 5 do
        t, a = generate.choice(STEPS)(t, a)
        check.same(t, a)
      end
      check.result(t:clone(), a)
    end)
  end)

  it("share the storage that they came from", function()
    local t = check.counting { 1, 2, 3 }
    local views = {
      t:reshape(3, 2),
      t:expand_dims(-1),
      t:reverse(),
      t:squeeze(1),
      t:permute(3, 1, 2),
      t:transpose(),
      t:flatten(),
      t:broadcast_to(2, 2, 3),
    }
    t:assign(7)
    for _, view in ipairs(views) do
      assert.equal(dtypes.encode({ 7 }, "float32"):rep(view.size), view:to_bytes())
    end
  end)

  it("work with 16 axes", function()
    generate.trials(1, function()
      local t, a = generate.dense("uint8", array.list(16, function() return 2 end))
      local order = generate.order(16)
      check.result(t:permute(order):clone(), array.permute(a, order))
      raises("expand_dims", function() t:expand_dims(1) end, "16")
      raises("slice", function() t:slice "new" end, "16")
    end)
  end)
end)

describe("reshape", function()
  it("is a view exactly when the strides allow one", function()
    generate.trials(400, function()
      local places = array.positions(generate.shape(1, 1))
      local base = check.upload(places)
      local t = base
      for _ = 1, 2 do
        t, places = STEPS[random(3)](t, places)
      end
      if t.size == 0 then return end
      local shape = random_factors(t.size)
      local reshaped = t:reshape(shape)
      base:assign(0)
      assert.equal(fits_strides(places, shape), reshaped:flatten()[1] == 0)
    end)
  end)

  it("takes a table, a tensor or spread sizes, and works out a -1", function()
    local t = check.counting { 2, 6 }
    assert.same({ 3, 4 }, t:reshape(3, -1).shape)
    assert.same({ 4, 3 }, t:reshape(check.tensor({ -1, 3 }, "int32")).shape)
    assert.same({ 12 }, t:reshape(12.0).shape)
    assert.same({}, check.counting({ 1, 1 }):reshape({}).shape)
    assert.same({ 0, 12 }, check.counting({ 0, 3, 4 }):reshape(0, -1).shape)
    assert.same({ 0, 5, 2 }, check.counting({ 0, 3, 4 }):reshape(0, 5, -1).shape)
    assert.same({ 0, 5 }, check.counting({ 0, 3, 4 }):reshape(-1, 5).shape)
  end)

  it("shows both shapes when they do not fit", function()
    local t = check.counting { 2, 3 }
    raises(
      "reshape",
      function() t:reshape(4, -1) end,
      "cannot reshape {2, 3} (6 elements) to {4, -1}"
    )
    raises("reshape", function() t:reshape(-1, -1) end, "{-1, -1}")
    raises("reshape", function() t:reshape(-2, -3) end, "{-2, -3}")
    raises("reshape", function() t:reshape(0, -1) end, "{0, -1}")
    raises("reshape", function() t:reshape(2.5, 2) end, "2.5")
    raises("reshape", function() t:reshape "6" end, '"6"')
    raises("reshape", function() t:reshape(6, 1 << 32, 1 << 32) end, "4294967296")
  end)
end)

describe("axis arguments", function()
  local t = check.counting { 2, 1, 3 }

  it("have defaults", function()
    holds(t:reverse(), "float32", { { { 6, 5, 4 } }, { { 3, 2, 1 } } })
    holds(t:reverse {}, "float32", t:to_table())
    holds(t:reverse(1, -1), "float32", t:reverse():to_table())
    assert.same({ 2, 3, 1 }, t:transpose().shape)
    holds(t:transpose(1, -1), "float32", { { { 1, 4 } }, { { 2, 5 } }, { { 3, 6 } } })
    assert.same({ 2, 1, 3 }, t:squeeze({}).shape)
    assert.same({ 2, 3 }, t:squeeze({ -2 }).shape)
    holds(t:transpose(1, 3):flatten(), "float32", { 1, 4, 2, 5, 3, 6 })
    assert.same({ 2, 3 }, t:flatten(2, -1).shape)
    assert.same({ 1 }, check.tensor(5):flatten().shape)
    assert.same({ 0, 6 }, check.counting({ 0, 2, 3 }):flatten(2, 3).shape)
  end)

  it("must exist and not repeat, on empty tensors too", function()
    local empty = check.counting { 0, 2 }
    raises("reverse", function() empty:reverse(3) end, "axis 3")
    raises("reverse", function() empty:reverse(2, -1) end, "repeated")
    raises("reverse", function() t:reverse(0) end, "axis 0")
    raises("permute", function() t:permute(1, 2) end, "{2, 1, 3}", "3 axes")
    raises("permute", function() t:permute(1, 1, 2) end, "axis 1", "repeated")
    raises("expand_dims", function() t:expand_dims(5) end, "axis 5")
    raises("expand_dims", function() t:expand_dims(math.mininteger) end, "out of range")
    raises("squeeze", function() t:squeeze(1) end, "axis 1", "{2, 1, 3}")
    raises("transpose", function() check.counting({ 3 }):transpose() end, "{3}")
    raises("flatten", function() t:flatten(3, 1) end, "3", "1")
    raises("broadcast_to", function() t:broadcast_to(2, 2, 4) end, "{2, 1, 3}", "{2, 2, 4}")
    raises("broadcast_to", function() t:broadcast_to(1, 3) end, "{2, 1, 3}", "{1, 3}")
  end)
end)
