local driver = require "spec.opencl.driver"
local process = require "spec.support.process"

-- Kinds of OpenCL device that are not at hand, imitated by spec/opencl/mock. scripts/test-drivers
-- has the longer checks of a device that lacks everything.

local PRELUDE = [[
  local array = require "spec.support.array"
  local check = require "spec.support.check"
  local generate = require "spec.support.generate"
  local operations = require "spec.support.operations"
  local holds, raises, tensor = check.holds, check.raises, check.tensor
]]

local function on(words, code) driver.run(words, PRELUDE .. code) end

describe("a device without float64", function()
  it("refuses what it has no stand-in for, with advice that works there", function()
    on("no-fp64", [[
      local wide, advice = tensor({ 1, 0.1 }, "float64"), "float32 or complex64"
      local pairs = tensor({ 1, 2 }, "complex128")
      raises("tanh", function() wide:tanh() end, check.device, advice)
      raises("//", function() return wide // 2 end, advice)
      raises("+", function() return pairs + 1 end, advice)
      raises("sum", function() pairs:sum() end, advice)
      check.result(wide:cast "float32", array.cast(check.download(wide), "float32"))
      check.result(pairs:cast "complex64", array.cast(check.download(pairs), "complex64"))
    ]])
  end)

  it("has weighted counts, which are float64, and running sums and products", function()
    on("no-fp64", [[
      local labels, weights = tensor { 2, 0, 2 }, tensor { 2 ^ 40, 0.5, 1 }
      holds(labels:bincount { weights = weights }, "float64", { 0.5, 0, 2 ^ 40 + 1 })
      local far = 2 ^ 60
      local lines = tensor({ { far, 1, -far, 0.5 }, { 3, math.huge, 2, 1 } }, "float64")
      local beyond = { 3, math.huge, math.huge, math.huge }
      holds(lines:cumsum(2), "float64", { { far, far, 1, 1.5 }, beyond })
      holds(lines:cumprod(2), "float64", { { far, far, -2 ^ 120, -2 ^ 119 }, beyond })
    ]])
  end)
end)

describe("a device that lacks only some of float32's features", function()
  for _, words in ipairs {
    "no-subnormals", "inexact-division", "inexact-division gpu", "inexact-division no-fp64",
  } do
    it("divides and takes roots correctly with " .. words, function()
      on(words, [[
        math.randomseed(1)
        local t, a = generate.dense("float32", { 2000 }, generate.extreme)
        local u, b = generate.dense("float32", { 2000 }, generate.extreme)
        check.result(t / u, operations.apply("divide", a, b))
        check.result(t:sqrt(), operations.apply("sqrt", a))
      ]])
    end)
  end

  it("keeps subnormals on their way to and from float64", function()
    on("no-subnormals", [[
      local thirds = tensa.fuse(function(x) return (x:cast "float64" / 3):cast "float32" end)
      holds(thirds(tensor { 2 ^ -149, -7 * 2 ^ -149, 3 }), "float32", { 0, -2 ^ -148, 1 })
    ]])
  end)
end)

describe("a device with small work-groups", function()
  it("transposes all the same", function()
    process.run(PRELUDE .. [[
      local t = check.counting({ 2, 40, 50 }, "int32")
      local expected = tensa.range(1, 4000, 1, "int32"):reshape(2, 40, 50):transpose():to_table()
      holds(t:transpose():clone(), "int32", expected)
    ]], { POCL_MAX_WORK_GROUP_SIZE = "64", TENSA_TEST_DEVICE = "opencl" })
  end)
end)

describe("a device that takes 1 KB of kernel arguments", function()
  it("fuses as many tensors as any other", function()
    on("small-arguments", [[
      local parts = {}
      for i = 1, 31 do parts[i] = tensor({ { i, 100 }, { 0, -i } }):transpose() end
      local function add(total, ...)
        for _, part in ipairs { ... } do total = total + part end
        return total
      end
      holds(tensa.fuse(add)(table.unpack(parts)), "int64", { { 496, 0 }, { 3100, -496 } })
      assert(tensa.fuse(function(...) return add(...):sum() end)(table.unpack(parts)) == 3100)
    ]])
  end)
end)

describe("a GPU", function()
  it("gets the same sums from its own way of sharing them out", function()
    on("gpu", [[
      generate.trials(30, function(number)
        local shape = number == 1 and { 100003 } or { math.random(5), math.random(300), 67 }
        local t, a = generate.view("float32", shape, generate.small)
        local axes = number == 1 and { 1 } or generate.axes(3)
        check.close(t:sum(axes), array.reduce(a, axes, "float32", function(line)
          local total = 0.0
          for _, value in ipairs(line) do total = total + value end
          return total
        end), 0)
      end)
    ]])
  end)
end)
