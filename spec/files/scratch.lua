-- A folder for one spec, and the programs that the specs run in it.
local assert = require "luassert"

local scratch = {}
scratch.__index = scratch

local function quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local function first_line(command)
  local pipe <close> = assert(io.popen(command))
  return pipe:read "l"
end

local LAUNCHER = first_line "pwd" .. "/bindings/bin/tensa"

-- One object, with a fresh folder for each spec of the calling block.
function scratch.each(before_each, after_each)
  local self = setmetatable({}, scratch)
  before_each(function() self.folder = first_line "mktemp -d" end)
  after_each(function() os.execute("rm -rf " .. quote(self.folder)) end)
  return self
end

function scratch:__call(name)
  return self.folder .. "/" .. name
end

function scratch:write(name, bytes)
  local file <close> = assert(io.open(self(name), "wb"))
  assert(file:write(bytes))
  return self(name)
end

function scratch:read(name)
  local file <close> = assert(io.open(self(name), "rb"))
  return file:read "a"
end

-- Returns stdout, stderr and the exit status.
function scratch:shell(command)
  local errors = os.tmpname()
  local line = ("cd %s && { %s\n} 2>%s"):format(quote(self.folder), command, errors)
  local pipe = assert(io.popen(line))
  local output = pipe:read "a"
  local _, _, status = pipe:close()
  local file <close> = assert(io.open(errors))
  os.remove(errors)
  return output, file:read "a", status
end

function scratch.command(...)
  local words = { quote(LAUNCHER) }
  for _, word in ipairs { ... } do
    words[#words + 1] = quote(word)
  end
  return table.concat(words, " ")
end

function scratch:tensa(...)
  return self:shell(scratch.command(...))
end

function scratch:python(code)
  local imports = "import json, pickle, zipfile, numpy as np\n"
  local output, errors, status = self:shell("/usr/bin/python3 -c " .. quote(imports .. code))
  assert.equal(0, status, errors)
  return output
end

function scratch:list()
  return (self:shell "LC_ALL=C ls -A":gsub("\n$", ""):gsub("\n", " "))
end

function scratch.fails(text, action, ...)
  local ok, message = pcall(action, ...)
  assert.is_false(ok, "expected an error with: " .. text)
  assert.matches(text, message, 1, true)
end

function scratch.safetensors(header, data)
  return string.pack("<s8", header) .. (data or "")
end

return scratch
