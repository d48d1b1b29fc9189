--- The lines of text files as a job's inputs. Each is found again by its place in its file.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local sources = require "tensa.internal.jobs.sources"
local walk = require "tensa.internal.data.walk"

---@class tensa.jobs.Lines
---@field private is_json boolean
---@field private stamps table<string, string> of each file as it was listed, by path
---@field private faults table<string, string> why a file could not be listed
---@field private current? { path: string, file: file* }
local Lines = {}
Lines.__index = Lines

local JSON_EXTENSIONS = { jsonl = true, ndjson = true }
local HEAD_BYTES = 4096

---@param is_json boolean
---@return tensa.jobs.Lines
function Lines.new(is_json)
  return setmetatable({ is_json = is_json, stamps = {}, faults = {} }, Lines)
end

--- Whether a file in a folder is an input.
---@param path string
---@return boolean
function Lines:takes(path)
  local extension = walk.extension(path)
  return self.is_json and JSON_EXTENSIONS[extension] or not self.is_json and extension == "txt"
end

---@param path string
---@return file*
local function open(path)
  do -- A pipe could not be read a second time.
    local regular <close> = disk.open(path)
    local start = regular:read_start(HEAD_BYTES)
    if start:find "\0" then
      errors.fail "it has zero bytes, as UTF-16 and compressed files do; save it as UTF-8 text"
    elseif start:find "\r[^\r\n]" and not start:find "\n" then
      errors.fail "its lines end with CR alone; save it with LF or CRLF"
    end
  end
  local file, cause = disk.open_stream(path)
  return file or error(errors.without(path, cause), 0)
end

--- Files that were joined have a byte order mark on later lines too.
---@param line string
---@return string
local function without_marks(line)
  local last = #line - (line:byte(-1) == 10 and 1 or 0)
  last = last - (line:byte(last) == 13 and 1 or 0)
  return line:sub(line:find "^\u{FEFF}" and 4 or 1, last)
end

--- A file that cannot be read is one input, which fails.
---@param path string
---@param add fun(key?: string, index?: integer) takes a line's number, and where it starts
function Lines:list(path, add)
  if JSON_EXTENSIONS[walk.extension(path)] and not self.is_json then
    errors.fail("%s is JSON Lines; say which field has the text, as in --field text", path)
  end
  self.stamps[path] = sources.stamp(path)
  local ok, opened = pcall(open, path)
  if not ok then
    self.faults[path] = tostring(opened)
    return add()
  end
  local file <close>, number, position = opened, 0, 1
  for line in file:lines "L" do
    number = number + 1
    if not self.is_json or without_marks(line):find "%S" then
      add(tostring(number), position)
    end
    position = position + #line
  end
end

---@param input tensa.jobs.Input
---@return string
function Lines:read(input)
  local path = input.path
  if self.faults[path] or input.stamps[path] ~= self.stamps[path] then
    error(self.faults[path] or "the file has changed since the job started", 0)
  end
  if not (self.current and self.current.path == path) then
    local _ <close> = self.current and self.current.file
    self.current = nil
    self.current = { path = path, file = open(path) }
  end
  local file = self.current.file
  file:seek("set", input.index - 1)
  local line, cause = file:read "L"
  return without_marks(line or error(cause or "the file has been cut short", 0))
end

return Lines
