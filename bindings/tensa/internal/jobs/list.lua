--- Reads the paths of a `--list`.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local lfs = require "lfs"

local LIST_PIECE_BYTES, LONGEST_LINE = 1 << 16, 1 << 20

--- Spaces around a line are a slip of the hand, unless a file really has that name.
---@param entry string
---@return string
local function without_padding(entry)
  local trimmed = entry:match "%S.*":match ".*%S"
  return trimmed ~= entry and lfs.symlinkattributes(entry, "mode") and entry or trimmed
end

---@param path string
---@param visit fun(path: string)
return function(path, visit)
  local file <close>, cause = disk.open_stream(path == "-" and "/dev/stdin" or path, true)
  if not file then
    error("cannot read the list " .. cause, 0)
  end
  local number, unfinished = 1, ""
  repeat
    local piece, failure = file:read(LIST_PIECE_BYTES)
    if failure then
      errors.fail("cannot read the list %s: %s", path, failure)
    end
    for line, ending in (unfinished .. (piece or "\n")):gmatch "([^\r\n]*)([\r\n]?)" do
      if line:find("\0", 1, true) then
        errors.fail("%s: line %d has a zero byte, as UTF-16 text does; save the list as UTF-8, "
          .. "with one path on each line", path, number)
      elseif #line > LONGEST_LINE then
        errors.fail("%s: line %d has more than %d bytes", path, number, LONGEST_LINE)
      end
      unfinished, number = ending == "" and line or "", number + (ending == "\n" and 1 or 0)
      -- Lists that were joined have a byte order mark on later lines too.
      local entry = line:gsub("^\u{FEFF}", "")
      if ending ~= "" and entry:find "%S" then
        visit(without_padding(entry))
      end
    end
  until not piece
end
