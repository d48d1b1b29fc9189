-- Runs Lua in a process of its own, for what is decided once per process.
local assert = require "luassert"

local process = {}

local function quote(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

-- Returns all that `lua5.4 arguments...` prints, and fails the spec if it fails.
function process.lua(arguments, environment)
  local words = { "env" }
  for name, value in pairs(environment or {}) do
    words[#words + 1] = quote(name .. "=" .. value)
  end
  words[#words + 1] = "lua5.4"
  for _, argument in ipairs(arguments) do
    words[#words + 1] = quote(argument)
  end
  local pipe = io.popen(table.concat(words, " ") .. " 2>&1")
  local output = pipe:read "a"
  assert.is_true(pipe:close(), output)
  return output
end

-- `code` sees the module as `tensa`.
function process.run(code, environment)
  return process.lua({ "-e", 'local tensa = require "tensa" ' .. code }, environment)
end

-- An environment in which the OpenCL device imitates another: see spec/c/mock_device.c.
function process.mock_device(words)
  local build = package.searchpath("tensa.internal.core", package.cpath):match "(.*)/lua/tensa/"
  local library = build .. "/spec/c/libmock_device.so"
  assert(io.open(library)):close()
  return { LD_PRELOAD = library, MOCK_DEVICE = words, TENSA_TEST_DEVICE = "opencl" }
end

return process
