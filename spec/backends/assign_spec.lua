local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local slices = require "spec.support.slices"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor

describe("assignment", function()
  it("broadcasts and casts any view into any slice", function()
    generate.trials(check.all_or(600, 100), function()
      local to = generate.choice(check.all_or(dtypes.all, { "float32" }))
      local from = generate.choice(check.all_or(dtypes.all, { "uint8", "float32" }))
      local t, a = generate.dense(to, generate.shape())
      local index, apply = slices.lua(a.shape)
      local places = apply(array.positions(a.shape))
      local value, written = generate.view(from, generate.narrower(places.shape))
      if dtypes.traits[from].kind > dtypes.traits[to].kind then
        raises("assign", function() t[index] = value end, from, to)
        return check.same(t, a)
      end
      t[index] = value
      check.same(t, array.assign(a, places, array.cast(written, to)))
    end)
  end)

  it("reads an overlapping value in full first", function()
    generate.trials(400, function()
      local side = generate.choice { 2, 3, 5, 40 }
      local t, a = generate.dense(generate.choice(dtypes.one_of_each_size), { side + 2, side + 2 })
      local function window()
        local top, left = math.random(3), math.random(3)
        local order, axes = generate.order(2), generate.axes(2)
        local rows, columns = { top, top + side - 1 }, { left, left + side - 1 }
        local wanted = { array.sequence(table.unpack(rows)), array.sequence(table.unpack(columns)) }
        return t:slice(rows, columns):permute(order):reverse(axes), function(whole)
          return array.reverse(array.permute(array.select(whole, wanted), order), axes)
        end
      end
      local target, places_of = window()
      local source, values_of = window()
      local written = values_of(a)
      if math.random(4) == 1 then source, written = source[1], array.select(written, { { 1 } }) end
      target:assign(source)
      check.same(t, array.assign(a, places_of(array.positions(a.shape)), written))
    end)
  end)

  it("converts in place through a view of another dtype", function()
    local t = tensor({ 1, 2, 3 }, "int32")
    t:bitcast("float32"):assign(t)
    holds(t:bitcast "float32", "float32", { 1, 2, 3 })
  end)

  it("takes numbers, booleans, tables, extra leading 1s and tensors from the CPU", function()
    local t = tensa.zeros({ 5, 2 }, "int16", check.device)
    t[1] = 7.0
    t[2] = true
    t[3] = { { { 8, 9 } } }
    t[{ 4, { 2, 1, -1 } }] = tensa.tensor({ 1, 2 }, "int16")
    t[{ -1, 1 }] = -3
    t:set(-1, -1, -4)
    holds(t, "int16", { { 7, 7 }, { 1, 1 }, { 8, 9 }, { 2, 1 }, { -3, -4 } })
    assert.equal(t, t:assign(5))
    assert.same({ 5, 5 }, tensa.zeros({ 2 }):assign(t[1]):to_table())
  end)

  it("keeps a table's doubles and 64-bit integers exact", function()
    holds(tensor({ 0, 0 }, "float64"):assign { 0.1, 1e300 }, "float64", { 0.1, 1e300 })
    holds(tensor({ 0, 0 }, "int64"):assign { (1 << 53) + 1, 2.0 }, "int64", { (1 << 53) + 1, 2 })
  end)

  it("changes nothing when it raises", function()
    local t = check.counting({ 2, 3 }, "uint8")
    raises("assign", function() t:assign { 7, 8, 256 } end, "256", "uint8")
    raises("assign", function() t[1] = 0.5 end, "0.5", "uint8")
    raises("assign", function() t[1] = { 1, 2 } end, "{2}", "{3}")
    raises("assign", function() t[1] = t end, "{2, 3}", "{3}")
    raises("assign", function() t[3] = 0 end, "position 3")
    raises("assign", function() t[1] = nil end, "nil")
    raises("assign", function() t[1] = "7" end, "a string does not fit uint8")
    raises("set", function() t:set(1, 1, -1) end, "-1", "uint8")
    raises("set", function() t:set(1, 4, 0) end, "position 4")
    raises("assign", function() t:broadcast_to(2, 2, 3):assign(0) end, "broadcast", "{2, 2, 3}")
    raises("set", function() t:broadcast_to(2, 2, 3):set(1, 1, 1, 0) end, "broadcast")
    holds(t, "uint8", { { 1, 2, 3 }, { 4, 5, 6 } })
  end)

  it("writes to a broadcast view whose elements are distinct", function()
    local t = tensor { 1, 2 }
    t:broadcast_to(1, 2)[1] = { 8, 9 }
    holds(t, "int64", { 8, 9 })
  end)
end)
