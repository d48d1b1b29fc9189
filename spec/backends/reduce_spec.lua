local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local inf, nan = math.huge, 0 / 0

local function fold(line, total, combine)
  for _, value in ipairs(line) do
    total = combine(total, value)
  end
  return total
end

local function sum(line) return fold(line, 0, function(a, b) return a + b end) end
local function mean(line) return sum(line) / #line end

local function variance(line, ddof)
  local centre = mean(line)
  return fold(line, 0, function(total, x) return total + (x - centre) ^ 2 end) / (#line - ddof)
end

local function position_of_best(line, is_better)
  local best = 1
  for i, value in ipairs(line) do
    if value ~= value then return i end
    if is_better(value, line[best]) then best = i end
  end
  return best
end

local function argmin(line, dtype)
  return position_of_best(line, function(a, b) return operations.less(a, b, dtype) end)
end

local function argmax(line, dtype)
  return position_of_best(line, function(a, b) return operations.less(b, a, dtype) end)
end

local function count_true(line)
  return fold(line, 0, function(n, x) return x ~= 0 and n + 1 or n end)
end
local function sign_or_one(dtype) return dtypes.from_number(generate.choice { 1, 1, -1 }, dtype) end
local function own(dtype) return dtype end
local function always(dtype) return function() return dtype end end

-- The fold of one line, the result's dtype, and values whose result does not depend on the order.
local REDUCTIONS = {
  sum = { sum, dtypes.summed, generate.small },
  prod = {
    function(line)
      return fold(line, 1, function(a, b) return a * b end)
    end,
    dtypes.summed,
    sign_or_one,
  },
  mean = { mean, dtypes.floating, generate.small, ulps = 1 },
  var = { function(line) return variance(line, 0) end, dtypes.floating, generate.small, ulps = 8 },
  std = {
    function(line) return variance(line, 0) ^ 0.5 end,
    dtypes.floating,
    generate.small,
    ulps = 8,
  },
  min = { function(line, dtype) return line[argmin(line, dtype)] end, own, needs_one = true },
  max = { function(line, dtype) return line[argmax(line, dtype)] end, own, needs_one = true },
  any = { function(line) return math.min(count_true(line), 1) end, always "bool", generate.small },
  all = {
    function(line) return count_true(line) == #line and 1 or 0 end,
    always "bool",
    generate.small,
  },
  argmin = { argmin, always "int64", needs_one = true },
  argmax = { argmax, always "int64", needs_one = true },
}

local function check_reduction(name, t, a, axes, keepdims)
  local row = REDUCTIONS[name]
  local dtype, spelled = row[2](a.dtype), generate.spellings(axes, #a.shape)
  if name:find "^arg" or (#axes == 1 and generate.coin()) then spelled = spelled[1] end
  local expected = array.reduce(a, axes, dtype, function(line)
    return dtypes.from_number(row[1](line, a.dtype), dtype)
  end, keepdims)
  local label = ("%s over {%s} of %s {%s}"):format(
    name,
    table.concat(axes, ", "),
    a.dtype,
    table.concat(a.shape, ", ")
  )
  check.close(t[name](t, spelled, { keepdims = keepdims }), expected, function(x)
    return row.ulps and row.ulps * dtypes.ulp(x, dtype) or 0
  end, label)
end

local SAMPLED_DTYPES = {
  sum = { "uint8", "float16" },
  prod = { "int64" },
  mean = { "float32" },
  var = { "float32" },
  std = { "float32" },
  min = { "uint64" },
  max = { "float32" },
  any = { "bool" },
  all = { "bool" },
  argmin = { "uint64" },
  argmax = { "float32" },
}

describe("reductions", function()
  for name in ("sum prod mean var std min max any all argmin argmax"):gmatch "%S+" do
    local row = REDUCTIONS[name]
    it(name .. " folds any axes of any view", function()
      generate.trials(check.all_or(150, 30), function()
        local dtype = generate.choice(check.all_or(dtypes.real, SAMPLED_DTYPES[name]))
        local shape = generate.shape(name:find "^arg" and 1, row.needs_one and 1)
        local axes = name:find "^arg" and { math.random(#shape) } or generate.axes(#shape)
        local t, a = generate.view(dtype, shape, row[3])
        check_reduction(name, t, a, axes, generate.coin())
      end)
    end)
  end

  it("fold long axes, channels and many parts", function()
    local shapes = { { 300001 }, { 70001, 3 }, { 3, 70001 }, { 131, 2053 }, { 2, 151, 163, 3 } }
    generate.for_each(shapes, function(shape)
      local t, a = generate.dense("float32", shape, generate.small)
      for subset = 1, (1 << #shape) - 1, #shape > 2 and 3 or 1 do
        local axes = {}
        for axis = 1, #shape do
          axes[#axes + 1] = subset >> (axis - 1) & 1 == 1 and axis or nil
        end
        check_reduction("sum", t, a, axes)
      end
    end)
  end)

  it("fold larger views", function()
    generate.trials(24, function()
      local order, sizes =
        generate.order(3), { math.random(4), math.random(9, 20), math.random(120, 300) }
      local name = generate.choice { "sum", "max", "argmax", "mean" }
      local shape = array.list(3, function(axis) return sizes[order[axis]] end)
      local t, a = generate.view("float32", shape, generate.small)
      check_reduction(name, t, a, name == "argmax" and { math.random(3) } or generate.axes(3))
    end)
  end)

  it("find extremes in short lines, and in lines that lie side by side", function()
    local names = { "min", "max", "argmin", "argmax" }
    generate.for_each(check.all_or(dtypes.real, { "float32" }), function(dtype)
      for _, shape in ipairs { { 3, 5, 1100 }, { 1100, 3 }, { 9, 33 }, { 5, 130 }, { 70, 16 } } do
        local t, a = generate.dense(dtype, shape, generate.coin() and generate.small or nil)
        for _, name in ipairs(names) do check_reduction(name, t, a, { 2 }) end
      end
    end)
  end)

  it("find positions in a computed value, and in a huge broadcast", function()
    local t, a = generate.dense("int32", { 4, 3, 5 }, generate.small)
    local negated = operations.apply("negate", a)
    local fused = tensa.fuse(function(x, ...) return (-x):argmax(...) end)
    local computed = { argmax = function(_, ...) return fused(t, ...) end }
    for axis = 1, 3 do check_reduction("argmax", computed, negated, { axis }) end
    local row = tensor({ 1, 7, 7, 2 }, "int32")
    holds(row:broadcast_to(1 << 21, 4):argmax(2)[{ { 1, -1, 1 << 20 } }], "int64", { 2, 2 })
    assert.equal(2, row:broadcast_to(1 << 21, 4):argmax())
  end)

  it("find one extreme or NaN wherever it lies in a long tensor", function()
    for _, position in ipairs { 1, 2049, 131073, 299999, 300001 } do
      local t = tensa.zeros({ 300001 }, "float32", check.device)
      t[position], t[-1] = 1, 1
      assert.same({ 1, position }, { t:max(), t:argmax() })
      t[position] = nan
      assert.same({ true, position }, { t:max() ~= t:max(), t:argmax() })
    end
  end)

  it("give Lua values without axes, and tensors with them", function()
    local t = tensor({ { 1, 200 }, { 200, 4 } }, "uint8")
    assert.same({ 405, 200, 2, 101.25, true }, { t:sum(), t:max(), t:argmax(), t:mean(), t:all() })
    assert.equal("integer", math.type(t:sum()))
    holds(t:sum { 1, 2 }, "int64", 405)
    holds(t:sum {}, "int64", t:to_table())
    holds(t:sum { keepdims = true }, "int64", { { 405 } })
    holds(t:sum(tensor { 2 }), "int64", { 201, 204 })
  end)

  it("wrap integers, and keep float16 sums in float32", function()
    assert.equal(math.mininteger, tensor({ math.maxinteger, 1 }):sum())
    assert.equal(3 * 5 * 7, tensor({ 3, 5, 7 }):prod())
    assert.equal(8192, tensa.ones({ 8192 }, "float16", check.device):sum())
    assert.equal(60000, tensa.full({ 100 }, 60000, "float16", check.device):mean())
  end)

  it("sum the extremes of small integers exactly, and so take their mean", function()
    local count = 300007
    for dtype, value in pairs { uint8 = 255, int8 = -128, uint16 = 65535, int16 = -32768 } do
      local t = tensa.full({ count, 3 }, value, dtype, check.device)
      assert.equal(3 * count * value, t:sum())
      assert.equal(count * value, t[{ {}, 2 }]:sum())
      holds(t:sum(1), "int64", { count * value, count * value, count * value })
      assert.near(value, t:mean(), math.abs(value) * 2 ^ -23)
    end
  end)

  it("keep infinities", function()
    local t = tensa.ones({ 1000 }, "float32", check.device)
    t[500] = inf
    assert.same({ inf, inf }, { t:sum(), t:mean() })
    holds(t:cumsum(1):slice { -1 }, "float32", { inf })
  end)

  it("take ddof, and do not lose a variance beside a large mean", function()
    local t = tensor { 1e6 + 1, 1e6 + 2, 1e6 + 3 }
    assert.same({ 1, 1 }, { t:var { ddof = 1 }, t:std(1, { ddof = 1 }):item() })
  end)

  it("keep the float32 mean of 100 million values within 1e-6", function()
    generate.trials(1, function()
      local t, a = generate.dense("float32", { 100000 }, function(dtype)
        return dtypes.from_number(math.random(), dtype)
      end)
      local values <close> = t:broadcast_to(1000, 100000):clone()
      assert.near(1, values:mean() / mean(a.values), 1e-6)
      assert.near(1, values:reshape(-1, 4):mean(1):mean() / mean(a.values), 1e-6)
    end)
  end)

  it("have identities, and otherwise say that a tensor is empty", function()
    local empty = check.counting { 0, 2 }
    assert.same({ 0, 1, false, true }, { empty:sum(), empty:prod(), empty:any(), empty:all() })
    assert.same({ 0 }, empty:max(2).shape)
    raises("max", function() empty:max(1) end, "{0, 2}")
    raises("argmin", function() empty:argmin() end, "{0, 2}")
  end)

  it("take axes from table.pack", function()
    local t = check.counting({ 2, 2 }, "int64")
    holds(t:sum(table.pack(2)), "int64", { 3, 7 })
    holds(t:sum(table.pack()), "int64", { { 1, 2 }, { 3, 4 } })
  end)

  it("reject bad axes and options", function()
    local t = check.counting { 2, 3 }
    raises("sum", function() t:sum(3) end, "axis 3")
    raises("sum", function() t:sum { 1, -2 } end, "repeated")
    raises("mean", function() t:mean { keepdim = true } end, '"keepdim"', "keepdims")
    raises("sum", function() t:sum { ddof = 1 } end, '"ddof"')
    raises("var", function() t:var { ddof = -1 } end, "ddof", "-1")
    raises("argmax", function() t:argmax { 1, 2 } end, "axis")
  end)
end)
