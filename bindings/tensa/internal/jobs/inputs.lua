--- A job's inputs. They are gathered once into a temporary file, so that their number and digest
--- are known before the work starts, and neither a long list nor a changing folder is a problem.
local Spool = require "tensa.internal.jobs.spool"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local lfs = require "lfs"
local sha256 = features.load "sha256"

local LIST_PIECE_BYTES, LONGEST_LINE = 1 << 16, 1 << 20

---@class tensa.jobs.Selection
---@field paths string[] files and folders
---@field lists string[] files of paths
---@field extensions? table<string, true> what to take from folders; by default, every file
---@field output string never taken from a folder

---@class tensa.jobs.Batch
---@field number integer
---@field paths string[]

---@class tensa.jobs.Inputs
---@field count integer
---@field digest string
---@field skipped integer files in folders that had other extensions
---@field first_skipped? string
---@field private spool tensa.jobs.Spool
local Inputs = {}
Inputs.__index = Inputs

---@param attributes? table
---@return string?
local function identity(attributes)
  return attributes and attributes.dev .. ":" .. attributes.ino
end

---@param folder string
---@return tensa.jobs.Strings
local function visible_names(folder)
  local ok, next_name, listing = pcall(lfs.dir, folder)
  if not ok then
    error(next_name, 0)
  end
  return function()
    for name in next_name, listing do
      if name:find "^[^.]" then
        return name
      end
    end
  end
end

---@param folder string
---@param barred table<string, true?> the output, and the folders that links must not lead back to
---@param visit fun(path: string)
local function walk(folder, barred, visit)
  local own = identity(lfs.attributes(folder)) --[[@as string]]
  barred[own] = true
  for name in Spool.sort(visible_names(folder)) do
    local path = folder:gsub("/*$", "/", 1) .. name
    local attributes = lfs.attributes(path)
    if not attributes then
      visit(path) -- a broken link is a bad input, not something to hide
    elseif not barred[identity(attributes)] then
      if attributes.mode == "directory" then
        walk(path, barred, visit)
      elseif attributes.mode == "file" then
        visit(path)
      end
    end
  end
  barred[own] = nil
end

--- Spaces around a line are a slip of the hand, unless a file really has that name.
---@param entry string
---@return string
local function without_padding(entry)
  local trimmed = entry:match "%S.*":match ".*%S"
  return trimmed ~= entry and lfs.symlinkattributes(entry, "mode") and entry or trimmed
end

---@param path string
---@param visit fun(path: string)
local function read_list(path, visit)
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

---@param selection tensa.jobs.Selection
---@return tensa.jobs.Inputs
local function gather(selection)
  local spool, digest = Spool.new(), sha256()
  local self = setmetatable({ count = 0, skipped = 0, spool = spool }, Inputs)

  local function add(path)
    spool:add(path)
    digest:add(path):add "\0"
    self.count = self.count + 1
  end
  local function add_if_wanted(path)
    if not selection.extensions or selection.extensions[path:lower():match "%.(%w+)$"] then
      return add(path)
    end
    self.skipped, self.first_skipped = self.skipped + 1, self.first_skipped or path
  end

  local barred, missing = { [identity(lfs.attributes(selection.output)) or ""] = true }, {}
  for _, path in ipairs(selection.paths) do
    local mode, cause = lfs.attributes(path, "mode")
    missing[#missing + 1] = cause
    if mode == "directory" then
      walk(path, barred, add_if_wanted)
    else
      add(path)
    end
  end
  for _, path in ipairs(selection.lists) do
    read_list(path, add)
  end
  -- A slip of the hand must not start a job that the corrected command would then be refused.
  if self.count == #missing and missing[1] then
    error(missing[1], 0)
  end
  self.digest = digest:hex()
  return self
end

--- May be called once.
---@param size integer
---@return fun(): tensa.jobs.Batch?
function Inputs:batches(size)
  local next_path, number, left = self.spool:drain(), 0, self.count
  return function()
    local paths = {}
    for position = 1, math.min(size, left) do
      paths[position] = next_path()
    end
    number, left = number + 1, left - #paths
    return paths[1] and { number = number, paths = paths }
  end
end

return { gather = gather }
