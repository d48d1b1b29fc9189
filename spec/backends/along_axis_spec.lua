local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local random = math.random

local function stable_order(line, dtype, descending)
  local function before(x, y) return x == x and (y ~= y or operations.less(x, y, dtype)) end
  local order = array.sequence(1, #line)
  table.sort(order, function(i, j)
    local x, y = line[descending and j or i], line[descending and i or j]
    return before(x, y) or (not before(y, x) and i < j)
  end)
  return order
end

local function sorted(a, axis, descending, kept)
  local orders = {}
  local positions = array.along(a, axis, "int64", function(line, i)
    orders[i] = stable_order(line, a.dtype, descending)
    return orders[i]
  end, kept)
  local values = array.along(a, axis, a.dtype, function(line, i)
    return array.list(#line, function(k) return line[orders[i][k]] end)
  end, kept)
  return values, positions
end

local function check_ordering(t, a, axis, k)
  local options, spelled = { descending = generate.coin() }, generate.spelling(axis, t.ndim)
  local values, positions = sorted(a, axis, options.descending)
  check.result(t:sort(spelled, options), values, "sort")
  check.result(t:argsort(spelled, options), positions, "argsort")
  local top, top_positions = t:topk(k, spelled)
  values, positions = sorted(a, axis, true, k)
  check.result(top, values, "topk")
  check.result(top_positions, positions, "topk's positions")
end

describe("sort, argsort and topk", function()
  local sampled = check.all_or(dtypes.real, { "float32" })

  it("are stable and put NaN last, along any axis of any view", function()
    generate.trials(check.all_or(300, 40), function()
      local t, a = generate.view(generate.choice(sampled), generate.shape(1))
      local axis = random(t.ndim)
      check_ordering(t, a, axis, random(0, a.shape[axis]))
    end)
  end)

  it("order long lines", function()
    generate.for_each(sampled, function(dtype)
      for _, shape in ipairs { { 3, 48 }, { 3, 49 }, { 2, 1025 } } do
        local t, a = generate.view(dtype, shape)
        check_ordering(t, a, 2, generate.choice { 1, 5, shape[2] })
      end
    end)
    generate.trials(1, function()
      local t, a = generate.dense("float32", { 20011 })
      check_ordering(t, a, 1, 100)
    end)
  end)

  it("reject a bad axis, k or option", function()
    local t = tensor { 3, 1, 2 }
    raises("sort", function() t:sort(2) end, "axis 2")
    raises("sort", function() t:sort(1, { reverse = true }) end, '"reverse"', "descending")
    raises("topk", function() t:topk(4, 1) end, "k is 4", "size 3")
    raises("topk", function() t:topk(-1, 1) end, "k is -1")
  end)
end)

describe("cumsum", function()
  local function check_sums(t, a, axis)
    local dtype = dtypes.summed(a.dtype)
    local expected = array.along(a, axis, dtype, function(line)
      local total = 0
      return array.list(#line, function(i)
        total = total + line[i]
        return dtypes.from_number(total, dtype)
      end)
    end)
    check.close(t:cumsum(generate.spelling(axis, t.ndim)), expected, 0)
  end

  it("runs along any axis of any view", function()
    generate.trials(check.all_or(200, 30), function()
      local dtype = generate.choice(check.all_or(dtypes.real, { "uint8", "float32" }))
      local is_float = dtypes.traits[dtype].kind == dtypes.FLOAT
      local t, a =
        generate.view(dtype, generate.shape(1), is_float and generate.small or generate.any)
      check_sums(t, a, random(t.ndim))
    end)
  end)

  it("runs along long and wide tensors", function()
    generate.for_each({ { 70001, 1 }, { 9001, 3 }, { 3, 9001 } }, function(shape)
      local t, a = generate.dense("float32", shape, generate.small)
      check_sums(t, a, 1)
      check_sums(t, a, 2)
    end)
  end)

  it("does not drift, or round a float16 total as it runs", function()
    local tenth = dtypes.from_number(0.1, "float32")
    local sums = tensa.full({ 1000000 }, 0.1, "float32", check.device):cumsum(1)
    assert.near(1, sums[-1] / (tenth * 1000000), 1e-6)
    assert.equal(4096, tensa.ones({ 4096 }, "float16", check.device):cumsum(1)[-1])
  end)
end)

describe("softmax", function()
  it("runs along any axis of any view", function()
    generate.trials(check.all_or(200, 30), function()
      local from = generate.choice(check.all_or(dtypes.real, { "float32" }))
      local t, a = generate.view(from, generate.shape(1), generate.moderate)
      local axis, dtype = random(t.ndim), dtypes.floating(from)
      local expected = array.along(a, axis, dtype, function(line)
        local total = 0
        for _, x in ipairs(line) do
          total = total + math.exp(x)
        end
        return array.list(#line, function(i) return math.exp(line[i]) / total end)
      end)
      local ulps = dtypes.working(dtype) == dtype and 16 or 1
      check.close(t:softmax(axis), expected, function(x) return ulps * dtypes.ulp(x, dtype) end)
    end)
  end)

  it("takes large and masked logits", function()
    holds(tensor({ 1e4, -math.huge, 1e4 }):softmax(1), "float32", { 0.5, 0, 0.5 })
    raises("softmax", function() tensor({ 1.0 }):softmax(0) end, "axis 0")
  end)
end)
