local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

-- Sizes and layouts that reach the tuned paths: shuffles, tiles, threads and streaming stores.

local function check_permutation(dtype, shape, order, reversed)
  local t, a = generate.dense(dtype, shape)
  local label = ("{%s} in order {%s}"):format(table.concat(shape, ", "), table.concat(order, ", "))
  local expected = array.permute(array.reverse(a, reversed), order)
  check.result(t:reverse(reversed):permute(order):clone(), expected, label)
end

describe("copying", function()
  for _, dtype in ipairs(dtypes.one_of_each_size) do
    it("splits, joins and reverses the channels of " .. dtype .. " images", function()
      generate.for_each({ 2, 3, 4, 5 }, function(channels)
        local height, width = math.random(20, 30), math.random(27, 70)
        for _, reversed in ipairs { {}, { 3 }, { 2 }, { 1, 2, 3 } } do
          check_permutation(dtype, { height, width, channels }, { 1, 2, 3 }, reversed)
          check_permutation(dtype, { height, width, channels }, { 3, 1, 2 }, reversed)
          check_permutation(dtype, { channels, height, width }, { 2, 3, 1 }, reversed)
        end
        check_permutation(dtype, { height, width, channels }, { 2, 1, 3 }, {})
      end)
    end)

    it("transposes " .. dtype .. " matrices whose sides leave partial tiles", function()
      local shapes = { { 16, 64 }, { 17, 63 }, { 67, 131 }, { 531, 71 }, { 7, 1031 }, { 1031, 9 } }
      generate.for_each(shapes, function(shape)
        check_permutation(dtype, shape, { 2, 1 }, {})
        check_permutation(dtype, shape, { 2, 1 }, { math.random(2) })
      end)
      check_permutation(dtype, { 3, 19, 2, 35 }, { 3, 4, 1, 2 }, { 1 })
    end)

    it("reads and writes every nth " .. dtype .. ", up to the ends of the buffer", function()
      generate.for_each({ -5, -3, -2, -1, 2, 3, 4, 7 }, function(step)
        local count = 1100 * math.abs(step) + 1
        local t, a = generate.dense(dtype, { count })
        local range = step > 0 and { 1, count, step } or { count, 1, step }
        local wanted = { array.sequence(table.unpack(range)) }
        check.result(t:slice(range):clone(), array.select(a, wanted))
        local value, written = generate.dense(dtype, { 1101 })
        t[{ range }] = value
        check.same(t, array.assign(a, array.select(array.positions(a.shape), wanted), written))
      end)
    end)
  end

  it("takes random views of thousands of elements, in and out", function()
    generate.trials(check.all_or(150, 40), function()
      local dtype, order = generate.choice(dtypes.one_of_each_size), generate.order(3)
      local sizes = { math.random(4), math.random(15, 40), math.random(35, 80) }
      local shape = array.list(3, function(axis) return sizes[order[axis]] end)
      local t, a = generate.view(dtype, shape)
      check.result(t:clone(), a)
      local target = tensa.zeros(sizes, dtype, check.device):permute(order)
      check.same(target:reverse(generate.axes(3)):assign(t), a)
    end)
  end)
end)

describe("several short axes", function()
  local function short_shape() return array.list(5, function() return math.random(2, 5) end) end

  it("are copied and converted in any order", function()
    generate.trials(check.all_or(100, 10), function()
      local shape = short_shape()
      shape[math.random(5)] = generate.choice { 3, 17, 70 }
      local t, a = generate.view(generate.moved_dtype(), shape)
      check.result(t:clone(), a)
      check.result(t:cast "float32", array.cast(a, "float32"))
    end)
  end)

  it("are read from each of many inputs", function()
    generate.trials(check.all_or(10, 1), function()
      local shape, tensors = short_shape(), {}
      local expected = array.build("int32", shape, function() return 0 end)
      for i = 1, 30 do
        local t, a = generate.view("int32", shape)
        tensors[i], expected = t, operations.apply("bxor", expected, a)
      end
      local combine = tensa.fuse(function(total, ...)
        for _, t in ipairs { ... } do total = total ~ t end
        return total
      end)
      check.result(combine(table.unpack(tensors)), expected)
    end)
  end)

  it("may end in rows of every other byte", function()
    local t, a = generate.dense("uint8", { 9, 3, 141 })
    local expected = array.select(array.reverse(a, { 2 }), { [3] = array.sequence(1, 141, 2) })
    check.result(t:reverse(2)[{ {}, {}, { 1, -1, 2 } }]:clone(), expected)
  end)
end)

-- These are streamed whatever the size of the processor's cache.
describe("results above 16 MB", function()
  local shape = { 3, 467, 503, 3 }
  local pixels, a

  setup(function()
    generate.trials(1, function()
      pixels, a = generate.dense("uint8", shape, function() return math.random(0, 255) end)
    end)
  end)

  teardown(function()
    pixels, a = nil, nil
  end)

  local function check_floats(t, expected)
    assert.same({ "float64", check.device, expected.shape }, { t.dtype, t.device, t.shape })
    assert.is_true(t:to_bytes() == dtypes.encode(expected.values, "float64"), "the values differ")
  end

  it("come from a cast", function() check_floats(pixels:cast "float64", a) end)

  it("come from a change of channel order", function()
    local expected = array.permute(array.reverse(a, { 4 }), { 1, 4, 2, 3 })
    check_floats(pixels:reverse(4):permute(1, 4, 2, 3):cast "float64", expected)
  end)

  it("come from a view with several short axes", function()
    local sides = { 44033, 3, 16 }
    local count = array.count(sides)
    local part = array.new("uint8", sides, table.move(a.values, 1, count, 1, {}))
    local floats = pixels:flatten()[{ { 1, count } }]:cast("float64"):reshape(sides)
    check_floats(floats:reverse(2):clone(), array.reverse(part, { 2 }))
  end)

  it("come from a transpose", function()
    local sides = { 3 * 467, 503 * 3 }
    local expected = array.permute(array.reshape(a, sides), { 2, 1 })
    check_floats(pixels:cast("float64"):reshape(sides):transpose():clone(), expected)
  end)

  it("go into unaligned rows and leave the gaps alone", function()
    local rows, columns = 3 * 467, 503 * 3
    local target = tensa.full({ rows, columns + 2 }, -1, "float64", check.device)
    target[{ {}, { 2, -2 } }] = pixels:reshape(rows, columns)
    check_floats(target[{ {}, { 2, -2 } }], array.reshape(a, { rows, columns }))
    local gaps = array.build("float64", { rows, 2 }, function() return -1 end)
    check_floats(target[{ {}, { 1, -1, columns + 1 } }], gaps)
  end)

  it("shift onto themselves", function()
    local t = pixels:cast("float64"):flatten()
    t[{ { 2, -1 } }] = t[{ { 1, -2 } }]
    local shifted = table.move(a.values, 1, #a.values - 1, 2, { a.values[1] })
    check_floats(t, array.new("float64", { #shifted }, shifted))
  end)
end)
