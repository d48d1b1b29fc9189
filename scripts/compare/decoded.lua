#!/usr/bin/env lua5.4
--- Checks image.load against a table of reference digests.
--- Usage: lua5.4 scripts/compare/decoded.lua FOLDER
--- FOLDER/decoded.tsv has a heading, then rows of: a path within the folder, height, width, and the
--- SHA-256 of the upright RGB bytes.
local image = require "tensa.image"

---@param bytes string
---@return string
local function sha256(bytes)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
  local digest <close> = assert(io.popen("sha256sum " .. path))
  local hex = digest:read(64)
  os.remove(path)
  return assert(hex, "sha256sum gave nothing")
end

---@param folder string
---@param row string
local function check(folder, row)
  local name, expected = row:match "^([^\t]+)\t(%d+\t%d+\t%x+)%s*$"
  assert(name, "not a row of the table")
  local pixels = image.load(folder .. "/" .. name)
  local got = ("%d\t%d\t%s"):format(pixels.shape[1], pixels.shape[2], sha256(pixels:to_bytes()))
  assert(got == expected, "got " .. got)
end

if #arg ~= 1 then
  io.stderr:write "usage: decoded.lua FOLDER\n"
  os.exit(2)
end

local rows = io.lines(arg[1] .. "/decoded.tsv")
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
