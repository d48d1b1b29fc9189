local array = require "spec.support.array"
local check = require "spec.support.check"
local generate = require "spec.support.generate"
local slices = require "spec.support.slices"
local tensa = require "tensa"

local holds, raises, tensor, tf = check.holds, check.raises, check.tensor, tensa.tf

describe("slicing", function()
  local t = check.counting({ 3, 4 }, "int64")

  it("selects what a numeric for visits", function()
    generate.trials(1000, function()
      local view, a = generate.view("int16", generate.shape())
      local index, apply = slices.lua(a.shape)
      local expected = apply(a)
      check.same(view:slice(table.unpack(index)), expected)
      if #expected.shape == 0 then return assert.equal(expected.values[1], view[index]) end
      check.same(view[index], expected)
    end)
  end)

  it("gives single elements as Lua values, except complex ones", function()
    assert.same({ 7, 12, 5 }, { t[{ 2, 3 }], t[-1][-1], t:get(2.0, 1) })
    assert.is_false(tensor({ true, false })[2])
    holds(t:slice(2, 3), "int64", 7)
    holds(tensor({ 1, 2 }, "complex64")[2], "complex64", { re = 2, im = 0 })
  end)

  it("ends ipairs, and raises for other positions out of range", function()
    local firsts = {}
    for i, row in ipairs(t) do
      firsts[i] = row[1]
    end
    assert.same({ 1, 5, 9 }, firsts)
    raises("index", function() return t[5] end, "position 5", "axis 1", "size 3")
    raises("index", function() return t[0] end, "position 0")
    raises("index", function() return t[-4] end, "position -4")
    raises("slice", function() t:slice(4) end, "position 4")
    raises("get", function() t:get(1, 5) end, "position 5", "axis 2", "size 4")
    raises("get", function() t:get(1) end, "{3, 4}", "2 positions")
  end)

  it("explains the usual slips", function()
    assert.same({ 0, 4 }, t:slice({ 1, 0 }).shape)
    raises("slice", function() t:slice { 0, 2 } end, "{0, 2}", "tensa.py")
    raises("slice", function() t:slice { 3, 0, -1 } end, "{3, 0", "position 0")
    raises("slice", function() t:slice({}, { 1, 2, 0 }) end, "step", "axis 2")
    raises("slice", function() t:slice("...", 1, "...") end, '"..."')
    raises("slice", function() t:slice(1.5) end, "1.5")
    raises("slice", function() t:slice "2" end, '"2"')
    raises("slice", function() t:slice { 1, 2, 1, 1 } end, "4 entries")
    raises("index", function() return t[1][{ 2, 3 }] end, "too many", "{4}", "{ {")
    raises("index", function() return t[{ {}, tensor { 1, 2 } }] end, "take")
  end)
end)

describe("tensa.py", function()
  it("selects what Python does", function()
    generate.trials(1000, function()
      local view, a = generate.view("int16", generate.shape(1))
      local text, apply = slices.python(a.shape)
      if text == "" then return end
      check.same(view:slice(tensa.py(text)), apply(a), text)
    end)
  end)

  it("makes an index that reads and writes any tensor", function()
    local last_of_even = tensa.py "::2, ..., None, -1"
    local t = check.counting({ 3, 2 }, "int64")
    holds(t[last_of_even], "int64", { { 2 }, { 6 } })
    assert.same({ 3, 2, 1 }, check.counting({ 5, 2, 2 })[last_of_even].shape)
    t[last_of_even] = 0
    holds(t, "int64", { { 1, 0 }, { 3, 4 }, { 5, 0 } })
    assert.equal(3, t[tensa.py "1, 0"])
  end)

  it("reports mistakes in Python's numbering", function()
    local t = check.counting { 3 }
    raises("py", function() tensa.py "1:x" end, '"1:x"', "character 3")
    raises("py", function() tensa.py "1:2:3:4" end, '"1:2:3:4"')
    raises("index", function() return t[tensa.py "3"] end, "position 3", "axis 0")
    assert.error_matches(function() return t[tensa.py "::0"] end, "step")
  end)
end)

describe("tensa.tf", function()
  local function spelled(list) return generate.coin() and list or tensor(list, "int64") end

  it("slices, assigns and scatters gradients under all five masks", function()
    generate.trials(600, function()
      local t, a = generate.dense("int16", generate.shape())
      local index, apply = slices.tensorflow(a.shape)
      local begin, stop, strides = spelled(index.begin), spelled(index.stop), spelled(index.strides)
      check.same(tf.strided_slice(t, begin, stop, strides, index.masks), apply(a))

      local places = apply(array.positions(a.shape))
      local value, written = generate.view("int16", places.shape)
      local gradient = tf.strided_slice_grad(a.shape, begin, stop, strides, value, index.masks)
      local zeros = array.map(a, "int16", function() return 0 end)
      check.result(gradient, array.assign(zeros, places, written))
      assert.equal(t, tf.strided_slice_assign(t, begin, stop, strides, value, index.masks))
      check.same(t, array.assign(a, places, written))
    end)
  end)

  it("counts axes from 0", function()
    local t = check.counting({ 2, 2 }, "uint8")
    holds(tf.cast(t, "float32"), "float32", { { 1, 2 }, { 3, 4 } })
    holds(tf.reshape(t, tensor({ -1 }, "int32")), "uint8", { 1, 2, 3, 4 })
    assert.same({ 1, 2, 2 }, tf.expand_dims(t, 0).shape)
    assert.same({ 2, 2, 1 }, tf.expand_dims(t, tensor { -1 }).shape)
    holds(tf.reverse(t, { false, true }), "uint8", { { 2, 1 }, { 4, 3 } })
    holds(tf.reverse_v2(t, { 0 }), "uint8", { { 3, 4 }, { 1, 2 } })
  end)

  it("rejects what TensorFlow rejects", function()
    local t = check.counting { 2, 3 }
    local function slice(...)
      local arguments = { ... }
      return function() tf.strided_slice(t, table.unpack(arguments)) end
    end
    raises("strided_slice", slice({ 0 }, { 1, 1 }, { 1 }), "1, 2 and 1")
    raises("strided_slice", slice({ 0 }, { 1 }, { 0 }), "axis 0")
    raises("strided_slice", slice({ 2 }, { 3 }, { 1 }, { shrink_axis_mask = 1 }), "position 2")
    raises("strided_slice", slice({ 1 }, { 0 }, { -1 }, { shrink_axis_mask = 1 }), "positive", "-1")
    raises(
      "strided_slice",
      slice({ 0, 0 }, { 1, 1 }, { 1, 1 }, { ellipsis_mask = 3 }),
      "ellipsis_mask"
    )
    raises("strided_slice", slice({ 0 }, { 1 }, { 1 }, { shrink_mask = 1 }), "shrink_axis_mask")
    raises("reverse", function() tf.reverse(t, { true }) end, "2 booleans")
    raises("reverse_v2", function() tf.reverse_v2(t, { 0, -2 }) end, "repeated")
    raises("expand_dims", function() tf.expand_dims(t, 3) end, "axis 3")
    raises(
      "strided_slice_grad",
      function() tf.strided_slice_grad({ 4, 3 }, { 0 }, { 2 }, { 1 }, t[1]) end,
      "{3}",
      "{2, 3}"
    )
  end)
end)
