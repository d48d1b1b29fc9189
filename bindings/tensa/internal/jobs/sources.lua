--- Finds the files that a user's code reads, so that a job can tell when its results are stale.
local disk = require "tensa.internal.disk"
local features = require "tensa.internal.features"
local system = require "tensa.internal.system"
local types = require "tensa.internal.types"

local sources = {}

local LARGEST_DIGESTED = 16 << 20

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
local module_files = {} ---@type string[]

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

--- Calls `action` as pcall does, and first returns the files that it read. A module is read once
--- and used many times, so it counts for every later call too.
---@param action function
---@return string[] paths in order
---@return any ...
function sources.of(action, ...)
  known_modules = known_modules or start_watching()
  local found, results, arguments = {}, nil, table.pack(...)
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
      module_files[#module_files + 1] = package.searchpath(name, package.path)
        or package.searchpath(name, package.cpath)
    end
    known_modules[name] = true
  end
  for _, path in ipairs(module_files) do
    found[path] = true
  end
  local paths = {}
  for path in pairs(found) do
    paths[#paths + 1] = path
  end
  table.sort(paths, types.precedes)
  return paths, table.unpack(results --[[@as table]], 1, results.n)
end

--- Starts the list of modules afresh, for a caller that keeps track of those so far itself.
function sources.forget_modules()
  module_files = {}
end

return sources
