local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local random = math.random

local function resized(shape, axis, size)
  return array.list(#shape, function(k) return k == axis and size or shape[k] end)
end

describe("concat, stack and split", function()
  it("join any views, and part them again", function()
    generate.trials(150, function()
      local dtype, shape = generate.moved_dtype(), generate.shape(1)
      local axis, tensors, arrays, sizes, whole = random(#shape), {}, {}, {}, nil
      for i = 1, generate.choice { 1, 2, 3, 4, 8, 9, 12 } do
        sizes[i] = random(0, 4)
        tensors[i], arrays[i] = generate.view(dtype, resized(shape, axis, sizes[i]))
        whole = whole and array.concat(whole, arrays[i], axis) or arrays[i]
      end
      local joined = tensa.concat(tensors, generate.spelling(axis, #shape))
      check.result(joined, whole)
      local parts = joined:split(sizes, generate.spelling(axis, #shape))
      assert.equal(#sizes, #parts)
      for i, part in ipairs(parts) do
        check.same(part, arrays[i])
      end
    end)
  end)

  it("stack along a new axis", function()
    generate.trials(100, function()
      local dtype, shape = generate.moved_dtype(), generate.shape()
      local axis, tensors, whole = random(#shape + 1), {}, nil
      local slab = { table.unpack(shape) }
      table.insert(slab, axis, 1)
      for i = 1, random(3) do
        local t, a = generate.view(dtype, shape)
        a = array.reshape(a, slab)
        tensors[i], whole = t, whole and array.concat(whole, a, axis) or a
      end
      check.result(tensa.stack(tensors, generate.spelling(axis, #slab)), whole)
    end)
  end)

  it("promote when joining, and give views when splitting", function()
    local joined = tensa.concat({ tensor({ 1 }, "uint8"), tensor { 2.5 } }, 1)
    holds(joined, "float32", { 1, 2.5 })
    joined:split({ 1, 1 }, 1)[2]:assign(7)
    holds(joined, "float32", { 1, 7 })
  end)

  it("say which part does not fit", function()
    local t, u = check.counting { 2, 3 }, check.counting { 2, 4 }
    raises("concat", function() tensa.concat({ t, u }, 1) end, "tensor 2", "{2, 3}", "{2, 4}")
    raises("stack", function() tensa.stack({ t, u }, 1) end, "tensor 2", "{2, 3}", "{2, 4}")
    raises("concat", function() tensa.concat({}, 1) end, "empty")
    raises("concat", function() tensa.concat({ t, "u" }, 1) end, '"u"')
    raises("concat", function() tensa.concat({ t }, 3) end, "axis 3")
    raises("split", function() t:split({ 1, 1 }, 2) end, "sizes", "3", "axis 2")
    raises("split", function() t:split({ 4, -1 }, 2) end, "negative")
  end)
end)

describe("tile", function()
  it("repeats any view", function()
    generate.trials(100, function()
      local t, a = generate.view(generate.moved_dtype(), generate.shape())
      local counts, wanted = {}, {}
      for axis, size in ipairs(a.shape) do
        counts[axis] = random(10) == 1 and 0 or random(2)
        wanted[axis] = array.list(size * counts[axis], function(i) return (i - 1) % size + 1 end)
      end
      check.result(t:tile(counts), array.select(a, wanted))
    end)
  end)

  it("copies even once, and rejects negative counts", function()
    local t = tensor { 1, 2 }
    t:tile({ 1 }):assign(0)
    holds(t, "int64", { 1, 2 })
    raises("tile", function() t:tile { -1 } end, "{-1}")
  end)
end)

describe("pad", function()
  local SOURCES = {
    edge = function(position, size) return math.min(math.max(position, 1), size) end,
    reflect = function(position, size)
      while size > 1 and (position < 1 or position > size) do
        position = position < 1 and 2 - position or 2 * size - position
      end
      return size > 1 and position or 1
    end,
  }

  for _, mode in ipairs { "edge", "reflect" } do
    it("extends any view in the mode " .. mode .. ", by more than its size too", function()
      generate.trials(80, function()
        local t, a = generate.view(generate.moved_dtype(), generate.shape(0, 1))
        local widths, wanted = {}, {}
        for axis, size in ipairs(a.shape) do
          local before, after = generate.choice { 0, 0, 1, 2, 5 }, generate.choice { 0, 0, 1, 2, 5 }
          widths[axis] = { before, after }
          wanted[axis] = array.list(
            before + size + after,
            function(i) return SOURCES[mode](i - before, size) end
          )
        end
        check.result(t:pad(widths, { mode = mode }), array.select(a, wanted))
      end)
    end)
  end

  it("surrounds any view with a value, zero by default", function()
    generate.trials(80, function()
      local t, a = generate.view(generate.moved_dtype(), generate.shape())
      local value, widths, shape, inside = generate.coin() and 1 or nil, {}, {}, {}
      for axis, size in ipairs(a.shape) do
        widths[axis] = { random(0, 2), random(0, 2) }
        shape[axis] = widths[axis][1] + size + widths[axis][2]
        inside[axis] = array.sequence(widths[axis][1] + 1, widths[axis][1] + size)
      end
      local fill = dtypes.from_number(value or 0, a.dtype)
      local background = array.build(a.dtype, shape, function() return fill end)
      local expected = array.assign(background, array.select(array.positions(shape), inside), a)
      check.result(t:pad(widths, { value = value }), expected)
    end)
  end)

  it("rejects bad widths, modes and values", function()
    local t = tensor({ 1, 2 }, "uint8")
    raises("pad", function() t:pad { { 1, 1 }, { 1, 1 } } end, "{2}", "got 2")
    raises("pad", function() t:pad { { -1, 0 } } end, "{-1, 0}")
    raises("pad", function() t:pad { { 1 } } end, "{before, after}")
    raises("pad", function() t:pad({ { 1, 1 } }, { mode = "wrap" }) end, '"wrap"', "reflect")
    raises("pad", function() t:pad({ { 1, 1 } }, { value = -1 }) end, "-1", "uint8")
    raises("pad", function() tensor({}):pad({ { 1, 1 } }, { mode = "edge" }) end, "empty")
  end)
end)
