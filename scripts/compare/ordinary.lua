#!/usr/bin/env lua5.4
--- Checks files against descriptions of their right results.
--- Usage: lua5.4 scripts/compare/ordinary.lua FOLDER
--- FOLDER/expected.tsv has a heading, then rows of: a path within the folder, what it is, and its
--- result in words. Every claim below that the words make is checked, and there must be one.
local audio = require "tensa.audio"
local image = require "tensa.image"
local preprocess = require "tensa.preprocess"
local sha256 = require "tensa.internal.sha256"
local tensa = require "tensa"

---@param value any a scalar or a nested list
---@return string
local function spelled(value)
  if type(value) ~= "table" then
    return (type(value) == "string" and '"%s"' or "%g"):format(value)
  end
  local parts = {}
  for at, element in ipairs(value) do
    parts[at] = spelled(element)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param got string
---@param expected string
local function expect(got, expected)
  assert(got == expected, ("got %s for %s"):format(got, expected))
end

---@param path string a file, or a folder of shards
---@return tensa.Reader
local function open(path)
  return tensa.open(path:find "%.%w+$" and path or path .. "/model.safetensors.index.json")
end

---@param path string
---@param name string
---@return tensa.Tensor
local function member(path, name)
  local reader <close> = open(path)
  return reader:get(name)
end

local photo = tensa.zeros({ 300, 451, 3 }, "uint8")

--- A pattern's captures follow the path.
---@type table<string, fun(path: string, ...: string)>
local CLAIMS = {
  ["^uint8 (%b{}), SHA%-256 (%x+)"] = function(path, shape, digest)
    local pixels = image.load(path)
    expect(spelled(pixels.shape), shape)
    expect(sha256():add(pixels:to_bytes()):hex(), digest)
  end,
  ["^(%d+ samples at %d+ Hz, root mean square [%d.]+)"] = function(path, facts)
    local samples, rate = audio.load(path)
    local words = "%d samples at %d Hz, root mean square %.4f"
    expect(words:format(#samples, rate, (samples ^ 2):mean() ^ 0.5), facts)
  end,
  ["at (%d+) Hz; FFmpeg gives (%d+) samples"] = function(path, rate, count)
    local samples, own_rate = audio.load(path)
    expect(#samples .. " at " .. own_rate, count .. " at " .. rate)
  end,
  ["^(%w+) is (%w+ %b{})"] = function(path, name, value)
    local tensor = member(path, name)
    expect(tensor.dtype .. " " .. spelled(tensor:to_table()), value)
  end,
  ["; (%w+) is (%b{})"] = function(path, name, value)
    expect(spelled(member(path, name):to_table()), value)
  end,
  ["(%w+) is listed, and casts to (%b{})"] = function(path, name, value)
    expect(spelled(member(path, name):cast "float32":to_table()), value)
  end,
  ["info lists both, and only reading (%w+) raises"] = function(path, name)
    local reader <close> = open(path)
    assert(#reader:keys() == 2 and reader:info(name), name .. " is not listed")
    assert(not pcall(reader.get, reader, name), name .. " was read")
  end,
  ["^(%w+) is .*, and nothing else"] = function(path, name)
    local reader <close> = open(path)
    expect(table.concat(reader:keys(), ", "), name)
  end,
  ["({1, 3, %d+, %d+})"] = function(path, shape)
    expect(spelled(preprocess.from_config(path)(photo).pixel_values.shape), shape)
  end,
  ["features for audio, .* patches for an image"] = function(path)
    local processor = preprocess.from_config(path)
    assert(processor(tensa.zeros { 16000 }, 16000).input_features, "no features for audio")
    assert(processor(photo).image_grid_thw, "no patches for an image")
  end,
}

---@param folder string
---@param row string
local function check(folder, row)
  local name, result = row:match "^([^\t]+)\t[^\t]*\t(.*)$"
  assert(name, "not a row of the table")
  local is_understood = false
  for pattern, claim in pairs(CLAIMS) do
    if result:find(pattern) then
      claim(folder .. "/" .. name, result:match(pattern))
      is_understood = true
    end
  end
  assert(is_understood, "no known claim is made")
end

if #arg ~= 1 then
  io.stderr:write "usage: ordinary.lua FOLDER\n"
  os.exit(2)
end

local rows = io.lines(arg[1] .. "/expected.tsv")
local passed, failed = 0, 0
rows() -- the heading
for row in rows do
  local matches, cause = pcall(check, arg[1], row)
  if matches then
    passed = passed + 1
  else
    failed = failed + 1
    print(("FAILED %s\n  %s"):format(row, cause))
  end
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0)
