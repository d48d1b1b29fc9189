local driver = require "spec.opencl.driver"

local RUN_CLASSES = [[
  for _, case in ipairs(require "spec.opencl.classes") do
    print("expecting " .. case.kernel .. ": " .. case.name)
    math.randomseed(1)
    case.run()
  end
]]

local AT_ANY_SIZE = { TENSA_INTERNAL_CLASSES_FROM = "1" }

local function kernels_run(output)
  local names = {}
  for name in output:gmatch "\n(map_%a+)" do
    names[#names + 1] = name
  end
  return names
end

describe("the layout classes", function()
  for _, device in ipairs { "cpu", "gpu" } do
    it("give the right elements on a " .. device, function()
      local output = driver.run(device .. " trace", RUN_CLASSES, AT_ANY_SIZE)
      local cases = 0
      for kernel, name, rest in output:gmatch "expecting (%S+): ([^\n]*)()" do
        assert.equal(kernel, kernels_run(output:sub(rest))[1], name)
        cases = cases + 1
      end
      assert.equal(#require "spec.opencl.classes", cases)
    end)
  end

  it("fold in strips on a cpu, along whichever axis is long enough", function()
    local output = driver.run("cpu trace", [[
      local array = require "spec.support.array"
      local check = require "spec.support.check"
      local generate = require "spec.support.generate"
      local function fold_with(combine)
        return function(line)
          for i = 2, #line do line[i] = combine(line[i - 1], line[i]) end
          return line[#line]
        end
      end
      local sum, largest = fold_with(function(a, b) return a + b end), fold_with(math.max)
      math.randomseed(1)
      for _, shape in ipairs { { 130, 2, 131 }, { 2, 4200, 3 } } do
        local t, a = generate.dense("float32", shape, generate.small)
        for _, axes in ipairs { { 1 }, { 2 }, { 3 }, { 1, 2 }, { 1, 3 } } do
          check.close(t:sum(axes), array.reduce(a, axes, "float32", sum), 0)
        end
      end
      local t, a = generate.dense("int64", { 70, 2, 67 })
      check.result(t:max { 1, 3 }, array.reduce(a, { 1, 3 }, "int64", largest))
    ]], AT_ANY_SIZE)
    assert.matches("\nreduce_strips\n", output)
  end)

  it("keep to a device's limits on work-groups and local memory", function()
    local output = driver.run("gpu cramped trace", [[
      local array = require "spec.support.array"
      local check = require "spec.support.check"
      for _, dtype in ipairs { "float32", "float64" } do
        local a = array.cast(array.positions { 37, 45 }, dtype)
        check.result(check.upload(a):transpose():clone(), array.permute(a, { 2, 1 }))
      end
    ]], AT_ANY_SIZE)
    assert.same({ "map_tiles", "map_rows" }, { table.unpack(kernels_run(output), 2) })
  end)

  it("are for large tensors, and small ones of any layout share a program", function()
    local output = driver.run("trace", [[
      for _, side in ipairs { 40, 50, 600, 700 } do
        local t = tensa.zeros({ side, side }):to "opencl"
        t:clone()
        t:transpose():clone()
      end
    ]])
    local small, large = ("map_strided\n"):rep(4), "map_packs\nmap_tiles\n"
    local first_large = "source\nmap_packs\nsource\nmap_tiles\n"
    assert.equal("source\n" .. small .. first_large .. large, output:match "(.-)finish")
  end)
end)
