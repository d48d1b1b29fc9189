local process = require "spec.support.process"

-- Kinds of OpenCL device that are not at hand, imitated by spec/c/mock_device.c.

local PRELUDE = [[
  local array = require "spec.support.array"
  local check = require "spec.support.check"
  local generate = require "spec.support.generate"
  local operations = require "spec.support.operations"
  local holds, raises, tensor = check.holds, check.raises, check.tensor
]]

local function on(words, code) process.run(PRELUDE .. code, process.mock_device(words)) end

describe("a device without float64", function()
  it("says so, and goes on with float32 and integers", function()
    on("no-fp64", [[
      local t = tensor { 1.0, 2, 3 }
      raises("cast", function() t:cast "float64" end, "float64", check.device)
      raises("+", function() return tensor({ 1 }, "complex128") + 1 end, "float64")
      raises("sum", function() tensor({ 1, 2 }, "float64"):sum() end, "float64")
      holds(t / 2, "float32", { 0.5, 1, 1.5 })
      holds(t:cumsum(1), "float32", { 1, 3, 6 })
      assert(t:mean() == 2)
      holds(tensor({ 2049 }):cast "float16", "float16", { 2048 })
      holds(tensor { 7 } // 2, "int64", { 3 })
      holds(tensa.range(0, 1, 0.5, nil, check.device), "float32", { 0, 0.5, 1 })
      holds(tensa.linspace(0, 1, 3, nil, check.device), "float32", { 0, 0.5, 1 })
    ]])
  end)
end)

describe("a device that flushes float32 subnormals", function()
  it("refuses float32 arithmetic, and still moves, casts and counts exactly", function()
    on("no-subnormals", [[
      local t = tensor { 2 ^ -149, 2 ^ -130 }
      raises("+", function() return t + t end, "subnormals", check.device)
      raises("sum", function() t:sum() end, "subnormals")
      raises("cast", function() t:cast "float64" end, "subnormals")
      holds(t:reverse():clone(), "float32", { 2 ^ -130, 2 ^ -149 })
      holds(t:cast "bfloat16", "bfloat16", { 0, 2 ^ -130 })
      holds(tensor({ 2 ^ -24 }, "float16"):cast "float32", "float32", { 2 ^ -24 })
      holds(tensor({ 255 }, "uint8"):cast "float32", "float32", { 255 })
      assert(tensor({ 1, 2 }):sum() == 3)
    ]])
  end)
end)

describe("a device without correctly rounded division", function()
  it("divides and takes roots correctly all the same", function()
    on("inexact-division", [[
      generate.trials(1, function()
        local t, a = generate.dense("float32", { 2000 })
        local u, b = generate.dense("float32", { 2000 })
        check.result(t / u, operations.apply("divide", a, b))
        check.result(t:sqrt(), operations.apply("sqrt", a))
      end)
    ]])
  end)

  it("raises if it has no float64 to do that in", function()
    on("inexact-division no-fp64", [[
      local t = tensor { 3.0 }
      raises("/", function() return t / t end, "correctly rounded", check.device)
      raises("sqrt", function() t:sqrt() end, "correctly rounded")
      holds(t * t, "float32", { 9 })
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
