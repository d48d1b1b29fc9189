--- Finds the files that a user's code reads, so that a job can tell when its results are stale.
local disk = require "tensa.internal.disk"
local features = require "tensa.internal.features"
local system = require "tensa.internal.system"
local types = require "tensa.internal.types"

local sources = {}

local LARGEST_DIGESTED = 16 << 20
local MOST_LASTING = 16 -- files besides modules; each adds to the stamps of every later input

--- Changes when the file does. It is empty if there is no such file.
---@param path string
---@return string
function sources.stamp(path)
  return table.concat({ system.file_state(path) }, " ")
end

--- As `stamp`, but the same for a copy. A large file is known by its size and its start.
---@param path string
---@return string
---@return boolean is_whole
function sources.digest(path)
  local ok, file = pcall(disk.open, path)
  if not ok then
    return "", true
  end
  local _ <close> = file
  local digest = features.load "sha256" ():add(file:read_start(LARGEST_DIGESTED)):hex()
  return file:size() .. " " .. digest, file:size() <= LARGEST_DIGESTED
end

local reading ---@type table<string, true>?
local known_modules ---@type table<string, true>?
local is_module = {} ---@type table<string, true> by path

---@param library table
---@param name string
local function note_paths_of(library, name)
  local original = library[name]
  library[name] = function(...)
    local path, mode = ...
    local is_writing = name == "open" and tostring(mode):find "[wa]"
    if reading and type(path) == "string" and not is_writing then
      reading[path] = true
    end
    return original(...)
  end
end

---@return table<string, true>
local function start_watching()
  for _, name in ipairs { "open", "lines", "input" } do
    note_paths_of(io, name)
  end
  note_paths_of(_G, "dofile")
  note_paths_of(_G, "loadfile")
  local loaded = {}
  for name in pairs(package.loaded) do
    loaded[name] = true
  end
  return loaded
end

--- Calls `action` as pcall does, and first returns the files and the new modules that it read.
---@param action function
---@return string[] paths in order
---@return any ...
function sources.of(action, ...)
  known_modules = known_modules or start_watching()
  local found, results, arguments = {}, table.pack(), table.pack(...)
  reading = found
  local log = system.log_reads(function()
    results = table.pack(pcall(action, table.unpack(arguments, 1, arguments.n)))
  end)
  reading = nil
  for path in log:gmatch "[^\0]+" do
    found[path] = true
  end
  for name in pairs(package.loaded) do
    if not known_modules[name] and type(name) == "string" and not (name .. "."):find "^tensa%." then
      local path = package.searchpath(name, package.path) or package.searchpath(name, package.cpath)
      if path then
        found[path], is_module[path] = true, true
      end
    end
    known_modules[name] = true
  end
  local paths = {}
  for path in pairs(found) do
    paths[#paths + 1] = path
  end
  table.sort(paths, types.precedes)
  return paths, table.unpack(results, 1, results.n)
end

---@param path string
---@return string
local function stem_of(path)
  return ("/" .. path):match ".*/([^.]*)"
end

local lasting, lasting_count = {}, 0 ---@type table<string, string>, integer

--- The stamps of what an input's row was made from. Code may read a file once and keep it, as with
--- a module or a cache, so one that is not named after its input counts for later inputs too.
---@param input string a path or a key
---@param paths string[] those that were read for it
---@return table<string, string>
function sources.stamp_input(input, paths)
  local stamps, stem = {}, stem_of(input)
  for _, path in ipairs(paths) do
    stamps[path] = sources.stamp(path)
    local name = stem_of(path)
    local is_own = name:sub(1, #stem) == stem and not name:find("^%w", #stem + 1)
    if not lasting[path] and (is_module[path] or not is_own and lasting_count < MOST_LASTING) then
      lasting[path], lasting_count = stamps[path], lasting_count + (is_module[path] and 0 or 1)
    end
  end
  for path, stamp in pairs(lasting) do
    stamps[path] = stamp
  end
  return stamps
end

return sources
