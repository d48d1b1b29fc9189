--- NumPy's .npz files.
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local flat = require "tensa.internal.files.flat"
local native = features.load "npz"

local npz = {}

local LONGEST_MEMBER_NAME = 0xffff
local SHOWN_HEADER_BYTES = 1024

-- What zip programs add when they pack a folder.
local function is_clutter(member)
  return member:find "/$" or member:find "^__MACOSX/" or member:find "%.DS_Store$"
end

local function index_members(members)
  local names, positions = {}, {}
  for position, member in ipairs(members) do
    if not is_clutter(member) then
      local name = member:gsub("%.npy$", "")
      if positions[name] then
        errors.fail("the archive has two tensors named %s", errors.show(name))
      end
      names[#names + 1], positions[name] = name, position
    end
  end
  local listing = table.concat(members, "\0") .. "\0"
  if listing:find "/data%.pkl\0" and not listing:find "%.npy\0" then
    errors.fail "not a .npz file: it is a PyTorch checkpoint, whose name must end in .pt"
  end
  return names, positions
end

--- A member that is not a tensor is listed too, with as much as its first bytes tell.
local function read_entry(archive, position)
  local is_tensor, result = pcall(archive.read_entry, archive, position)
  if is_tensor then
    return result
  elseif result:lower():find "memory" or result:find "Malloc" then
    error(result, 0)
  end
  local has_start, start = pcall(archive.read_start, archive, position, SHOWN_HEADER_BYTES)
  local header, shape = has_start and start:match "^\x93NUMPY.*" or "", {}
  for size in (header:match "'shape': (%b())" or ""):gmatch "%d+" do
    shape[#shape + 1] = tonumber(size)
  end
  return { dtype = header:match "'descr': '(.-)'" or "unknown", shape = shape, unreadable = result }
end

--- Members are looked at only when asked for, so one that is not a tensor hides no other.
---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function npz.open(path, max_header_bytes)
  return content.open(path, ".npz", { "^PK" }, function(file)
    local archive, members = native.open(file, max_header_bytes)
    file:close()
    local names, positions = errors.closing_on_failure(archive, index_members, members)
    local function reading(method)
      return function(name)
        return errors.about_tensor(name, method, archive, positions[name])
      end
    end
    return {
      names = names,
      metadata = {},
      entry = reading(read_entry),
      read = reading(archive.read_tensor),
      close = function() archive:close() end,
    }
  end)
end

local function prepare(entries)
  for _, entry in ipairs(entries) do
    errors.about_tensor(entry.name, disk.npy_header, entry)
    entry.member_name = entry.name .. ".npy"
    if #entry.member_name > LONGEST_MEMBER_NAME or is_clutter(entry.member_name) then
      errors.fail("a zip archive cannot hold a tensor named %s", errors.show(entry.name))
    end
  end
end

--- The size of strings in the file is known only from the strings themselves.
---@param entry tensa.files.Entry
---@param tensor tensa.Tensor
local function measure_strings(entry, tensor)
  for key, value in pairs(disk.strings_entry(tensor)) do
    entry[key] = value
  end
end

---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@param fetch tensa.files.Fetch
function npz.write(path, entries, options, fetch)
  prepare(entries)
  for _, entry in ipairs(entries) do
    if entry.dtype == "string" then
      local tensor <close> = fetch(entry)
      errors.about_tensor(entry.name, measure_strings, entry, tensor)
    end
  end
  local file <close> = disk.replace(path)
  native.write(file, entries, options.compress, fetch)
  file:commit()
end

--- libzip writes an archive in one go, so the tensors wait in a file that is never committed.
---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@return tensa.files.Sink
function npz.create(path, entries, options)
  prepare(entries)
  flat.assign_offsets(entries) -- refuses what no file could hold
  local sink, waiting = flat.create(disk.replace(path), "")
  local file = errors.closing_on_failure(waiting, disk.replace, path)
  local put, filled = sink.put, 0
  function sink.put(entry, tensor)
    if entry.dtype == "string" then measure_strings(entry, tensor) end
    entry.offset = filled
    put(entry, tensor)
    filled = filled + entry.bytes
  end
  function sink.commit()
    local input <close> = waiting:as_input()
    native.write(file, entries, options.compress, function(entry)
      return input:read_tensor(entry, entry.bytes > 0 and entry.offset or 0)
    end)
    file:commit()
  end
  function sink.close()
    waiting:close()
    file:close()
  end
  return sink
end

return npz
