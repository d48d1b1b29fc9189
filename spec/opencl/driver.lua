-- Runs Lua on the OpenCL device in a process of its own, behind spec/opencl/mock.
local process = require "spec.support.process"

local driver = {}

local BUILD = package.searchpath("tensa.internal.core", package.cpath):match "(.*)/lua/tensa/"

-- `changes` adds to the environment. The disk cache is off unless it says otherwise.
function driver.run(words, code, changes)
  local environment = {
    LD_PRELOAD = BUILD .. "/spec/opencl/libmock_driver.so",
    MOCK_DRIVER = words,
    TENSA_OPENCL_CACHE = "off",
    TENSA_TEST_DEVICE = "opencl",
  }
  for name, value in pairs(changes or {}) do
    environment[name] = value
  end
  return process.run(code, environment)
end

return driver
