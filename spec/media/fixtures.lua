-- A temporary folder, filled by one of the Python scripts beside this file.
local assert = require "luassert"

local fixtures = {}
fixtures.__index = fixtures

fixtures.python = os.getenv "TENSA_TEST_PYTHON" or "/usr/bin/python3"

-- Runs a program that must succeed, and returns what it wrote to stdout and stderr.
function fixtures.run(...)
  local words = {}
  for i, word in ipairs { ... } do
    words[i] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  local pipe = io.popen(table.concat(words, " ") .. " 2>&1")
  local output = pipe:read "a"
  assert.is_true(pipe:close(), output)
  return output
end

function fixtures.make(script)
  local self = setmetatable({ folder = fixtures.run("mktemp", "-d"):match "[^\n]+" }, fixtures)
  if script then fixtures.run(fixtures.python, "-B", "spec/media/" .. script, self.folder) end
  return self
end

function fixtures:remove() fixtures.run("rm", "-r", self.folder) end

function fixtures:path(name) return self.folder .. "/" .. name end

function fixtures:read(name)
  local file <close> = io.open(self:path(name), "rb")
  assert.is_not_nil(file, name)
  return file:read "a"
end

function fixtures:write(name, bytes)
  local file <close> = io.open(self:path(name), "wb")
  file:write(bytes)
  return self:path(name)
end

-- The names of the fixtures in a subfolder, of which there must be some.
function fixtures:group(subfolder)
  local names = {}
  for name in fixtures.run("ls", self:path(subfolder)):gmatch "[^\n]+" do
    names[#names + 1] = subfolder .. "/" .. name
  end
  assert.is_true(#names > 0, subfolder)
  return names
end

-- Compares with what image_cases.py expects.
function fixtures:check_pixels(pixels, name, variant)
  local label = name .. "." .. variant
  local shape, bytes = self:read("expected/" .. label):match "^(.-)\n(.*)"
  assert.equal(shape, table.concat(pixels.shape, " "), label)
  assert.is_true(pixels:to_bytes() == bytes, label)
  assert.is_true(pixels:is_contiguous(), label)
end

function fixtures.raises(fragments, f, ...)
  local succeeded, message = pcall(f, ...)
  assert.is_false(succeeded, "no error about " .. table.concat(fragments, ", "))
  for _, fragment in ipairs(fragments) do
    assert.matches(fragment, message, 1, true)
  end
end

-- Overwrites bytes from position `at` on.
function fixtures.patch(bytes, at, new)
  return bytes:sub(1, at - 1) .. new .. bytes:sub(at + #new)
end

return fixtures
