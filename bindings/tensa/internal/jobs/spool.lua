--- Sequences of strings that wait in temporary files, so that their length costs no memory.
local errors = require "tensa.internal.errors"

---@alias tensa.jobs.Strings fun(): string?

local MOST_SORTED_IN_MEMORY = 1024

---@class tensa.jobs.Spool
---@field private file file*
local Spool = {}
Spool.__index = Spool

local function check(result, cause)
  return result or errors.fail("cannot keep the list of inputs in a temporary file: %s", cause)
end

---@return tensa.jobs.Spool
function Spool.new()
  return setmetatable({ file = check(io.tmpfile()) }, Spool)
end

---@param text string
function Spool:add(text)
  check(self.file:write(string.pack("<s4", text)))
end

--- Gives the strings once, and then discards the file.
---@return tensa.jobs.Strings
function Spool:drain()
  local file = self.file
  check(file:seek "set")
  return function()
    local length, cause = file:read(4)
    if length or cause then
      return check(file:read((string.unpack("<I4", check(length, cause)))))
    end
    file:close()
  end
end

---@param list string[]
---@return tensa.jobs.Strings
local function sorted_in_memory(list)
  table.sort(list)
  local position = 0
  return function()
    position = position + 1
    return list[position]
  end
end

---@param left tensa.jobs.Strings
---@param right tensa.jobs.Strings
---@return tensa.jobs.Strings
local function merge(left, right)
  local merged, a, b = Spool.new(), left(), right()
  while a or b do
    if a and not (b and b < a) then
      merged:add(a)
      a = left()
    elseif b then
      merged:add(b)
      b = right()
    end
  end
  return merged:drain()
end

--- A merge sort. The order is that of the bytes, because the locale stays "C" in a process that
--- runs no user's code.
---@param strings tensa.jobs.Strings
---@return tensa.jobs.Strings
function Spool.sort(strings)
  local runs, newest = {}, {} -- as in a binary counter, runs[n] is twice as long as runs[n - 1]
  for text in strings do
    newest[#newest + 1] = text
    if #newest == MOST_SORTED_IN_MEMORY then
      local run, level = sorted_in_memory(newest), 1
      while runs[level] do
        run, runs[level], level = merge(runs[level], run), nil, level + 1
      end
      runs[level], newest = run, {}
    end
  end
  local all = sorted_in_memory(newest)
  for _, run in pairs(runs) do
    all = merge(run, all)
  end
  return all
end

return Spool
