local check = require "spec.support.check"
local driver = require "spec.opencl.driver"
local process = require "spec.support.process"
local tensa = require "tensa"

describe("devices", function()
  it("are listed as tensors spell them, the CPU first", function()
    local devices = tensa.devices()
    assert.same({ "cpu", "opencl:1" }, { devices[1].id, devices[2].id })
    for _, device in ipairs(devices) do
      assert.equal(device.id, tensa.zeros({ 1 }, nil, device.id).device)
      assert.matches("%w", device.name)
      tensa.synchronize(device.id)
    end
    local missing = "opencl:" .. #devices
    check.raises("to", function() tensa.zeros({ 1 }):to(missing) end, missing, "opencl:1")
    check.raises("memory", function() tensa.memory "opencl:0" end, "opencl:0")
  end)

  it("are not mixed by an operation", function()
    local here, there = tensa.ones { 2 }, tensa.ones({ 2 }, nil, "opencl")
    local function raises(name, call) check.raises(name, call, "cpu", there.device) end
    raises("+", function() return here + there end)
    raises("where", function() tensa.where(here:gt(0), there, 0) end)
    raises("equal", function() here:equal(there) end)
    raises("matmul", function() there:matmul(here) end)
    raises("concat", function() tensa.concat({ here, there }, 1) end)
    raises("take", function() there:take(tensa.tensor { 1 }, 1) end)
    raises("index", function() return there[here:gt(0)] end)
  end)

  it("use the best kernels that the processor has and TENSA_CPU allows", function()
    local function name(level)
      return process.run("print(tensa.devices()[1].name)", { TENSA_CPU = level })
    end
    local info <close> = io.open "/proc/cpuinfo"
    local flags = info:read "a"
    local held = flags:find " avx2 " and "AVX2" or "baseline"
    local best = flags:find " avx512_vbmi2 " and "AVX-512" or held
    local levels = { baseline = "baseline", avx2 = held, avx512 = best, [""] = best }
    for level, expected in pairs(levels) do
      assert.equal(("CPU (%s kernels)\n"):format(expected), name(level))
    end
    assert.matches('TENSA_CPU must be .*, got "AVX"', select(2, pcall(name, "AVX")))
  end)
end)

describe("with no OpenCL driver", function()
  it("the CPU works, and asking for OpenCL says what to install", function()
    local folder = io.popen("mktemp -d"):read "l"
    finally(function() os.remove(folder) end)
    local output = process.run([[
      print(#tensa.devices(), tensa.range(1, 4):sum())
      print(select(2, pcall(tensa.zeros, { 1 }, "float32", "opencl")))
      print(select(2, pcall(tensa.to, tensa.range(1, 4), "opencl:1")))
    ]], { OCL_ICD_VENDORS = folder })
    local advice = "[^\n]*install[^\n]*pocl%-opencl%-icd[^\n]*\n"
    assert.matches("^1\t10\nzeros: " .. advice .. "to: " .. advice .. "$", output)
  end)
end)

describe("OpenCL programs", function()
  it("are built once per fused function and dtypes, whatever the shapes and numbers", function()
    local output = driver.run("trace", [[
      local affine = tensa.fuse(function(x, scale) return x * scale + { 1, 2 } end)
      for _, dtype in ipairs { "float32", "int32" } do
        print(dtype)
        for rows = 2, 6 do
          local x = tensa.full({ rows, rows, 2 }, 3, dtype):to "opencl"
          assert(affine(x, rows):get(rows, 1, 2) == 3 * rows + 2)
          assert(affine(x:reverse(), 1):get(1, 1, 1) == 4)
        end
      end
    ]])
    local builds = output:gsub("map_strided\n", ""):gsub("finish\n", "")
    assert.equal("float32\nsource\nint32\nsource\n", builds)
  end)
end)
