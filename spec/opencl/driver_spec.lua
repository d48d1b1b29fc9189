local driver = require "spec.opencl.driver"
local scratch = require("spec.files.scratch").each(before_each, after_each)

-- Prints what came of a transfer each way and a kernel, twice, and then shows that the CPU works.
local ATTEMPTS = [[
  for _ = 1, 2 do
    print(select(2, pcall(function()
      local t = tensa.tensor({ 1, 2, 3 }, "float32"):to("opencl"):reverse():clone()
      tensa.synchronize()
      return t.device .. " has " .. table.concat(t:to_table(), " ")
    end)))
  end
  print(tensa.range(1, 4):sum())
]]
local RIGHT = "opencl:1 has 3.0 2.0 1.0\n"

local function assert_refused(output, fragment)
  local first, second = output:match "([^\n]*)\n([^\n]*)\n10\n$"
  assert.matches(fragment, first or output, 1, true)
  assert.matches(fragment, second, 1, true)
end

describe("a broken driver", function()
  local function with_library(path)
    scratch:write("broken.icd", path .. "\n")
    return driver.run("", ATTEMPTS, { OCL_ICD_VENDORS = scratch.folder })
  end

  it("counts as none if its library is missing, no library or no driver", function()
    for _, path in ipairs { scratch "gone.so", scratch:write("text.so", "text"), "libm.so.6" } do
      assert_refused(with_library(path), "no OpenCL device was found")
    end
  end)

  it("does not hide a working one", function()
    scratch:shell "cp /etc/OpenCL/vendors/pocl.icd ."
    assert.equal(RIGHT .. RIGHT .. "10\n", with_library(scratch "gone.so"))
  end)

  it("is named if it offers no device", function()
    assert_refused(driver.run("clGetPlatformIDs", ATTEMPTS), "no OpenCL device was found")
    assert_refused(driver.run("clGetDeviceIDs", ATTEMPTS), "offers none")
  end)

  it("has its unusable device refused, with the reason", function()
    assert_refused(driver.run("clGetDeviceInfo", ATTEMPTS), "its driver fails to describe it")
    assert_refused(driver.run("old", ATTEMPTS), "older than OpenCL 1.2")
    assert_refused(driver.run("no-compiler", ATTEMPTS), "no compiler")
  end)

  for call, action in pairs {
    clCreateContext = "start",
    clCreateCommandQueue = "start",
    clEnqueueMapBuffer = "receive data",
    clEnqueueWriteBuffer = "receive data",
    clFlush = "receive data",
    clCreateProgramWithSource = "load a kernel",
    clBuildProgram = "build a kernel",
    clCreateKernel = "create a kernel",
    clGetKernelWorkGroupInfo = "describe a kernel",
    clSetKernelArg = "take a kernel's arguments",
    clEnqueueNDRangeKernel = "run a kernel",
    clFinish = "finish its work",
    clEnqueueReadBuffer = "send data",
    clWaitForEvents = "send data",
  } do
    it("raises when " .. call .. " fails, and works once that passes", function()
      local failure, rest = driver.run("gpu once " .. call, ATTEMPTS):match "([^\n]*)\n(.*)"
      assert.matches("failed to " .. action .. ": OpenCL error -5", failure, 1, true)
      assert.equal(RIGHT .. "10\n", rest)
    end)
  end

  it("is out of memory when it cannot make a buffer, or place one", function()
    assert_refused(driver.run("clCreateBuffer", ATTEMPTS), "not enough memory on opencl:1")
    assert_refused(driver.run("gpu clEnqueueMigrateMemObjects", ATTEMPTS), "not enough memory")
  end)
end)

describe("PoCL without a folder for its own cache", function()
  it("is reported as offering no device", function()
    local output = driver.run("", ATTEMPTS, { POCL_CACHE_DIR = scratch:write("file", "") .. "/a" })
    assert_refused(output, "writable cache folder")
  end)
end)

describe("the queue", function()
  it("is not drained between kernels", function()
    local output = driver.run("trace", [[
      local t = tensa.tensor({ 1, 2, 3 }, "float32", "opencl")
      for _ = 1, 2101 do
        local old <close> = t
        t = old:reverse():clone()
      end
      print(t:get(1))
    ]])
    assert.equal("source\n" .. ("map_strided\n"):rep(2101) .. "3.0\n", output:match "(.-)finish")
  end)

  it("is told to start on large work, which a driver may otherwise hold back", function()
    local output = driver.run("gpu trace starts", [[
      tensa.ones({ 1000, 1000 }):to "opencl":sum(1)
    ]])
    assert.matches("\nreduce\nstarts\n", output)
  end)

  it("is drained before the driver unloads, even if the state is never closed", function()
    local output = driver.run("trace unloads", 'tensa.ones({ 3 }, "int32", "opencl") os.exit(0)')
    assert.matches("^source\nmap_strided\nfinish\nunloads\n", output)
  end)
end)

describe("a device with memory of its own", function()
  it("gets and returns every byte, through more chunks than are pinned at once", function()
    driver.run("gpu", [[
      local words = {}
      for i = 1, 1009 do words[i] = ("i4"):pack(i * 1000003) end
      local bytes = table.concat(words):rep(2900) .. "end"
      local host = tensa.from_bytes(bytes, "uint8", { #bytes })
      local t = host:to "opencl"
      host:free()
      assert(t:to_bytes() == bytes)
      assert(t[{ { 6, -2 } }]:to_bytes() == bytes:sub(6, -2))
      local small = {}
      for i = 1, 20 do small[i] = tensa.tensor({ i }, "int32", "opencl") end
      for i = 1, 20 do assert(small[i]:get(1) == i) end
    ]])
  end)
end)

describe("a GPU", function()
  it("shares out the running sums of long lines of integers", function()
    local output = driver.run("gpu trace", [[
      local array = require "spec.support.array"
      local check = require "spec.support.check"
      for _, shape in ipairs { { 2, 300, 3 }, { 1, 20001, 1 } } do
        local t, a = require("spec.support.generate").dense("int64", shape)
        check.result(t:cumsum(2), array.along(a, 2, "int64", function(line)
          for i = 2, #line do line[i] = line[i - 1] + line[i] end
          return line
        end))
      end
    ]])
    assert.matches("sum_chunks\nsum_chunks\nscan\nscan_chunks\nscan_chunks\n", output)
  end)

  it("runs every kernel of the program that has the most", function()
    driver.run("gpu", [[
      local ones = tensa.ones({ 300 }, "int64"):to "opencl"
      assert(ones:cumsum(1)[300] == 300 and ones:bincount()[2] == 300)
      assert(ones:cumprod(1)[300] == 1)
    ]])
  end)
end)

describe("a fused function whose numbers overflow the room for arguments", function()
  it("gets them through a buffer", function()
    local output = driver.run("small-arguments", [[
      local add_all = tensa.fuse(function(x)
        for i = 1, 125 do x = x + i end
        return x
      end)
      print(add_all(tensa.tensor({ 0, 5 }, "int64", "opencl")):get(2))
    ]])
    assert.equal(5 + 125 * 126 // 2 .. "\n", output)
  end)
end)
