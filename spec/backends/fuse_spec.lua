local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local random = math.random

-- A step computes a value from earlier ones.
local function random_step(count)
  local i, j, k, sort = random(count), random(count), random(count), random(10)
  if sort == 1 then
    local dtype, options = generate.choice(dtypes.real), { saturate = generate.coin() }
    return function(values) return values[count]:cast(dtype, options) end
  elseif sort == 2 then
    return function(values) return tensa.where(values[i]:gt(1), values[j], values[k]) end
  elseif sort == 3 then
    local name = generate.choice { "exp", "tanh", "sigmoid", "log1p" }
    return function(values) return tensa[name](values[count]) end
  end
  local name, number = generate.choice(operations.names), generate.choice { 3, 0.3, true }
  return function(values)
    local other = operations.arity(name) == 2 and (sort == 4 and number or values[j]) or nil
    return operations.call(name, values[count], other)
  end
end

-- Runs each step on the inputs as it is chosen, to keep only those that their dtypes allow.
local function random_program(inputs, length)
  local values, steps = { table.unpack(inputs) }, {}
  while #steps < length do
    local step = random_step(#values)
    local is_allowed, value = pcall(step, values)
    if is_allowed then
      steps[#steps + 1], values[#values + 1] = step, value
    else
      assert.is_truthy(value:find "not defined for" or value:find "no dtype holds", value)
    end
  end
  return function(...)
    local results = { ... }
    for _, step in ipairs(steps) do
      results[#results + 1] = step(results)
    end
    return results[#results]
  end
end

describe("tensa.fuse", function()
  it("gives the eager bits for random programs on random views", function()
    generate.trials(check.all_or(600, 3), function(number)
      local shape = number % 20 == 1 and { 37, 41, 3 } or generate.shape()
      local inputs = array.list(random(3), function()
        return (generate.view(generate.choice(dtypes.real), generate.narrower(shape)))
      end)
      local program = random_program(inputs, random(check.all_or(10, 5)))
      local eager = check.download(program(table.unpack(inputs)))
      check.result(tensa.fuse(program)(table.unpack(inputs)), eager)
    end)
  end)

  it("gives the reference's bits for long programs", function()
    generate.trials(check.all_or(150, 12), function()
      local shape = generate.shape(1, 2)
      local t, a = generate.view(generate.choice(dtypes.real), shape)
      local u, b = generate.view(generate.choice(dtypes.real), generate.narrower(shape))
      local arrays, steps = { a, b }, {}
      while #steps < 8 do
        local name, x = generate.choice(operations.names), #arrays
        local y = operations.arity(name) == 2 and random(#arrays) or nil
        -- The minimum of 0 and -0 may be either, and later steps could tell.
        if
          operations.takes(name, dtypes.promote(arrays[x].dtype, arrays[y or x].dtype))
          and not name:find "mum$"
        then
          steps[#steps + 1], arrays[x + 1] =
            { name, x, y }, operations.apply(name, arrays[x], arrays[y])
        end
      end
      local fused = tensa.fuse(function(...)
        local values = { ... }
        for _, step in ipairs(steps) do
          values[#values + 1] = operations.call(step[1], values[step[2]], values[step[3]])
        end
        return values[#values]
      end)
      check.result(fused(t, u), arrays[#arrays])
    end)
  end)

  if check.on_cpu then
    it("keeps hundreds of wide values at once, on a large tensor", function()
      for _, terms in ipairs { 250, 500 } do
        local fused = tensa.fuse(function(x)
          local multiples = { x }
          for i = 2, terms do
            multiples[i] = multiples[i - 1] + x
          end
          local total = table.remove(multiples)
          for _, multiple in ipairs(multiples) do
            total = total + multiple
          end
          return total
        end)
        local length = 180000
        local x = tensa.range(1, 3 * (length + 1), 1, "float64")
        x = x:cast("complex128"):reshape(3, -1)[{ {}, { 1, length } }]
        assert.is_true(fused(x):equal(x * (terms * (terms + 1) // 2)))
      end
    end)
  end

  it("normalises an NHWC batch into NCHW", function()
    generate.trials(1, function()
      local pixels, a = generate.dense("uint8", { 2, 37, 41, 3 })
      local mean, b = generate.dense("float32", { 3, 1, 1 }, generate.moderate)
      local std, c = generate.dense("float32", { 3, 1, 1 }, generate.moderate)
      local normalise = tensa.fuse(function(x) return (x:cast "float32" / 255 - mean) / std end)
      local scaled = operations.apply(
        "divide",
        array.permute(a, { 1, 4, 2, 3 }),
        array.new("float32", {}, { 255.0 })
      )
      local expected = operations.apply("divide", operations.apply("subtract", scaled, b), c)
      check.result(normalise(pixels:permute(1, 4, 2, 3)), expected)
    end)
  end)

  it("raises if it branches on a reduction, or drops one", function()
    local t = check.tensor { -1.0, 2 }
    local function branch(x) return x:gt(0):all() and x or -x end
    check.raises("fuse", function() tensa.fuse(branch)(t) end, "does not return")
    check.raises("fuse", function() tensa.fuse(tensa.fuse(branch))(t) end, "does not return")
    local function is_zero(x) return x:sum() == 0 end
    check.raises("fuse", function() tensa.fuse(is_zero)(t) end, "does not return")
    assert.equal(1, select(2, tensa.fuse(function(x) return -x, x:sum() end)(t)))
  end)

  it("ends in any one reduction", function()
    local t = check.counting { 2, 3 }
    for _, name in
      ipairs(
        check.all_or(
          { "sum", "prod", "mean", "var", "std", "min", "max", "any", "all", "argmin", "argmax" },
          { "sum" }
        )
      )
    do
      local function reduce(x, ...) return tensa[name](x * x - 4, ...) end
      assert.equal(reduce(t), tensa.fuse(reduce)(t))
      check.result(tensa.fuse(reduce)(t, 2), check.download(reduce(t, 2)), name)
    end
  end)

  if check.on_cpu then
    it("sums in the eager order, however wide or long the function is", function()
      local functions = {
        function(x, labels) return labels:eq(1) * x end,
        function(x, _, y) return x * y end,
        function(x) return x * x end,
        function(x) return 3 - x end,
        function(x) return x:fmin(0.5) end,
        function(_, labels) return labels:cast "float32" end,
        function(x) return (x:cast "float64" * 3):cast "float32" end,
        function(x) return tensa.complex(x, x):abs() end,
        function(x)
          local multiples, total = {}, x
          for i = 1, 60 do
            multiples[i] = x * i
          end
          for _, multiple in ipairs(multiples) do
            total = total + multiple
          end
          return total
        end,
      }
      for _, shape in ipairs { { 5000 }, { 150001 }, { 70, 2900 }, { 1000, 50, 3 } } do
        local generator = tensa.random(1)
        local x, labels = generator:normal(shape), generator:integers(0, 3, shape)
        local y = generator:normal(shape)
        for number, f in ipairs(functions) do
          for _, name in ipairs { "sum", "var" } do
            for _, axis in ipairs { 1, -1 } do
              local function reduced(...) return tensa[name](f(...), axis) end
              local same = tensa.fuse(reduced)(x, labels, y):equal(reduced(x, labels, y))
              assert.is_true(same, ("%s of function %d along %d"):format(name, number, axis))
            end
          end
        end
      end
    end)
  end

  it("sees what it captures as it is at each call", function()
    local scale, offsets, weights = 2, { 1, 1 }, tensor { 1.0, 1 }
    local fused = tensa.fuse(function(x) return x * scale * weights + offsets end)
    local t = tensor { 1.0, 2 }
    holds(fused(t), "float32", { 3, 5 })
    scale, offsets[2], weights[1] = 3, 10, -1
    holds(fused(t), "float32", { -2, 16 })
  end)

  it("passes other values through, and shows a tracer's shape", function()
    local t = check.counting { 2, 3 }
    local seen, doubled, word = tensa.fuse(
      function(x, text) return { x.shape, x.ndim, x.size, x.dtype, x.device, #x }, x + x, text end
    )(t, "word")
    assert.same({ { 2, 3 }, 2, 6, "float32", check.device, 2 }, seen)
    holds(doubled, "float32", { { 2, 4, 6 }, { 8, 10, 12 } })
    assert.equal("word", word)
  end)

  it("takes a function that closes its temporaries", function()
    local fused = tensa.fuse(function(x)
      local shifted <close> = x + 1
      return shifted * 2
    end)
    holds(fused(tensor { 1, 2 }), "int64", { 4, 6 })
  end)

  it("inlines a fused function that another one calls", function()
    local double = tensa.fuse(function(x) return x + x end)
    holds(tensa.fuse(function(x) return double(double(x)) end)(tensor { 1.0 }), "float32", { 4 })
  end)

  it("refuses what is not elementwise, and says so", function()
    local t = check.counting { 2, 2 }
    local refused = {
      function(x) return x:reshape(4) end,
      function(x) return x:matmul(x) end,
      function(x) return t:matmul(x) end,
      function(x) return x:cumsum(1) end,
      function(x) return tensa.concat({ x, x }, 1) end,
      function(x) return x[1] end,
      function(x) return t[x:gt(1)] end,
      function(x) return x:item() end,
      function(x) return x:to_table() end,
      function(x) return x:equal(x) end,
      function(x) x[1] = 0 end,
      function(x) t:assign(x * 0) end,
      function(x) return x < 1 end,
      function(x) return t <= x end,
      function(x) return x == x + 1 end,
      function(x) return t == x end,
      function(x) return x - x:mean() end,
      function(x) return x:sum(1):sum() end,
      function(x) return x:min(), x:max() end,
      function(x) return tostring(x) end,
    }
    for number, f in ipairs(refused) do
      local succeeded, message = pcall(tensa.fuse(f), t)
      assert.is_false(succeeded, "function " .. number)
      assert.matches(number == 14 and "use lt" or "cannot be fused", message, 1, true)
    end
    holds(t, "float32", { { 1, 2 }, { 3, 4 } })
    raises("fuse", function() tensa.fuse(3) end, "function", "3")
  end)

  it("does not let a tracer outlive its call", function()
    local kept
    assert.error_matches(function()
      tensa.fuse(function(x)
        kept = x
        error "the caller's own"
      end)(tensor { 1.0 })
    end, "the caller's own")
    raises("+", function() return kept + 1 end, "outlived")
    raises("tostring", function() return tostring(kept) end, "outlived")
  end)

  it("never gives a stale result when the function writes to its input", function()
    local t = tensor { 1.0, 2 }
    local fused = tensa.fuse(function(x)
      local doubled = x + x
      t[1] = 100
      return doubled
    end)
    raises("fuse", function() fused(t) end, "writes to a tensor")
  end)

  it("names its limits when a function is too long", function()
    local fused = tensa.fuse(function(x)
      for _ = 1, 5000 do
        x = x * x
      end
      return x
    end)
    raises("*", function() fused(tensor { 1.0 }) end, "too many", "limits")
  end)
end)
