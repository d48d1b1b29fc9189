--- Sequences of strings that wait in temporary files, so that their length costs no memory.
local errors = require "tensa.internal.errors"

---@alias tensa.jobs.Strings fun(): string?

---@class tensa.jobs.Spool
---@field private file file*
local Spool = {}
Spool.__index = Spool

local function check(result, cause)
  return result or errors.fail("cannot use a temporary file: %s", cause)
end

---@return tensa.jobs.Spool
function Spool.new()
  return setmetatable({ file = check(io.tmpfile()) }, Spool)
end

---@param text string
function Spool:add(text)
  check(self.file:write(string.pack("<s8", text)))
end

--- Gives the strings once, and then discards the file.
---@return tensa.jobs.Strings
function Spool:drain()
  local file = self.file
  check(file:seek "set")
  return function()
    local length, cause = file:read(8)
    if length or cause then
      return check(file:read((string.unpack("<I8", check(length, cause)))))
    end
    file:close()
  end
end

return Spool
