-- Runs Lua in a process of its own, for what is decided once per process.
local assert = require "luassert"

local process = {}

local function quote(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

-- The path of something that spec/c/CMakeLists.txt builds.
local function built(name)
  local build = package.searchpath("tensa.internal.core", package.cpath):match "(.*)/lua/tensa/"
  local path = build .. "/spec/c/" .. name
  assert(io.open(path)):close()
  return path
end

local function output_of(program, arguments, environment)
  local words = { "exec timeout 900 env" } -- so that a hang names its spec
  for name, value in pairs(environment or {}) do
    words[#words + 1] = quote(name .. "=" .. value)
  end
  words[#words + 1] = quote(program)
  for _, argument in ipairs(arguments) do
    words[#words + 1] = quote(argument)
  end
  local pipe = io.popen(table.concat(words, " ") .. " 2>&1 </dev/null")
  local output = pipe:read "a"
  local succeeded, how, number = pipe:close()
  assert.is_true(succeeded, ("%s\nended with %s %s"):format(output:sub(-8000), how, number))
  return output
end

-- Returns all that `lua5.4 arguments...` prints, and fails the spec if it fails.
function process.lua(arguments, environment) return output_of("lua5.4", arguments, environment) end

-- The same, in the interpreter that has spec/robustness/rig.lua.
function process.rigged(arguments, environment)
  return output_of(built "rigged_lua", arguments, environment)
end

-- `code` sees the module as `tensa`.
function process.run(code, environment)
  return process.lua({ "-e", 'local tensa = require "tensa" ' .. code }, environment)
end

return process
