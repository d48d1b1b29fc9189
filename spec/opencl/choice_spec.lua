local driver = require "spec.opencl.driver"

local THREE_DEVICES = { POCL_DEVICES = "basic basic basic" }
local COMMAND = 'print("status", require "tensa.internal.cli" { "devices", %s })'

describe('"opencl"', function()
  for _, case in ipairs {
    { "a GPU before a CPU", "cpu | integrated no-fp64 small-memory | cpu", 2 },
    { "a discrete GPU before an integrated one", "cpu | integrated | gpu no-fp64 small-memory", 3 },
    { "a GPU that lacks less", "gpu no-subnormals | gpu small-memory | integrated", 2 },
    { "a GPU with more memory", "gpu small-memory | gpu | gpu", 2 },
    { "any device before one that cannot be used", "gpu old | gpu no-compiler | cpu", 3 },
  } do
    it("picks " .. case[1], function()
      local output = driver.run(case[2], 'print(tensa.zeros({}):to "opencl".device)', THREE_DEVICES)
      assert.equal("opencl:" .. case[3] .. "\n", output)
    end)
  end
end)

describe("tensa devices", function()
  it("shows each device's kind, its memory and what it lacks", function()
    local words = "integrated no-fp64 inexact-division small-memory | gpu no-subnormals | cpu old"
    local output = driver.run(words, COMMAND:format "", THREE_DEVICES)
    assert.matches("^cpu +CPU +[%d.]+ [GT]B +CPU [^\n]*%)\n", output)
    assert.matches("\nopencl:1 +integrated GPU +1.0 GB .- lacks float64, exact division\n", output)
    assert.matches('\nopencl:2 +discrete GPU [^\n]* chosen by "opencl"; lacks subnormals\n', output)
    assert.matches("\nopencl:3 +CPU [^\n]* cannot be used: it is older than OpenCL 1.2\n", output)
  end)
end)

describe("tensa devices --check", function()
  -- scripts/test-drivers runs the real samples.
  local function check(samples)
    return driver.run("no-fp64", ([[
      local function only_on_device(value, otherwise)
        return function(x) return tensa.tensor({ 1, x.device == "cpu" and otherwise or value }) end
      end
      require "tensa.internal.cli.device_samples".list = { %s }
    ]]):format(samples) .. COMMAND:format '"--check"')
  end

  it("names each sample that differs or raises, and fails", function()
    local output = check [[
      { name = "nan", run = only_on_device(0 / 0, 0 / 0) },
      { name = "near", tolerance = 0.1, run = only_on_device(2.1, 2.0) },
      { name = "far", tolerance = 0.01, run = only_on_device(2.5, 2.0) },
      { name = "finite", tolerance = 0.01, run = only_on_device(2.5, math.huge) },
      { name = "zero", run = only_on_device(-0.0, 0.0) },
      { name = "flushed", run = only_on_device(0.0, 2 ^ -149) },
      { name = "raises", run = function(x) return x.a:cast "float64":tanh() end },
    ]]
    assert.matches("\nok +nan\nok +near\nFAILED +far: 1 of 2 [^\n]* 2.5, not 2.0\n", output)
    assert.matches("\nFAILED +finite: [^\n]*\nFAILED +zero: [^\n]*\nFAILED +flushed: ", output)
    assert.matches("\nFAILED +raises: [^\n]*float64[^\n]*", output)
    assert.matches("\n2 passed, 5 failed\nCopy rate.* GB/s.* GB/s.*\nstatus\t1\n", output)
  end)

  it("finds out a device that flushes subnormals without saying so", function()
    local output = driver.run("hides-flushing", [[
      local samples = require "tensa.internal.cli.device_samples"
      samples.list = { samples.list[1] }
    ]] .. COMMAND:format '"--check"')
    assert.matches("\nFAILED +%+: %d+ of 96000 elements differ", output)
  end)

  it("says once why a device cannot be used", function()
    local output = driver.run("rusticl-22", COMMAND:format '"--check"')
    assert.matches("^tensa: [^\n]*upgrade to Mesa 25\nstatus\t1\n$", output)
  end)
end)
