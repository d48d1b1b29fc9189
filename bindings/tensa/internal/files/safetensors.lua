--- Single .safetensors files. The C module checks a header that is read; this writes one.
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local flat = require "tensa.internal.files.flat"
local json = require "tensa.internal.files.json"
local types = require "tensa.internal.types"
local native = features.load "json"

local safetensors = {}

local START = "^....\0\0\0\0%s*{" -- there is no signature, only the header's length

---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function safetensors.open(path, max_header_bytes)
  return content.open(path, ".safetensors", { START }, function(file)
    local entries, metadata = native.read_safetensors(file, max_header_bytes)
    local names, by_name = {}, {}
    for position, entry in ipairs(entries) do
      names[position], by_name[entry.name] = entry.name, entry
    end
    return {
      names = names,
      metadata = metadata or {},
      entry = function(name) return by_name[name] end,
      read = function(name)
        local entry = by_name[name]
        if entry.unreadable then
          errors.fail("tensor %s: %s", errors.show(name), entry.unreadable)
        end
        return errors.about_tensor(name, file.read_tensor, file, entry, entry.offset)
      end,
      close = function() file:close() end,
    }
  end)
end

local function describe_entry(entry)
  if entry.name == "__metadata__" then
    errors.fail("safetensors reserves this name; use the option metadata, or another name")
  end
  return {
    dtype = native.safetensors_dtype(entry.dtype),
    shape = json.list(entry.shape),
    data_offsets = { entry.offset, entry.offset + entry.bytes },
  }
end

--- Gives the entries their offsets, and returns everything that comes before the data. Wide
--- elements go first and the header is padded, so that every tensor is aligned when mapped.
---@param entries tensa.files.Entry[]
---@param metadata? table<string, string>
---@return string
function safetensors.lay_out(entries, metadata)
  local placed = table.move(entries, 1, #entries, 1, {})
  table.sort(placed, function(a, b)
    if a.element_bytes ~= b.element_bytes then
      return a.element_bytes > b.element_bytes
    end
    return types.precedes(a.name, b.name)
  end)
  flat.assign_offsets(placed)
  local header, order = {}, { "__metadata__" }
  header.__metadata__ = metadata and next(metadata) and metadata
  for position, entry in ipairs(placed) do
    header[entry.name] = errors.about_tensor(entry.name, describe_entry, entry)
    order[position + 1] = entry.name
  end
  table.move({ "dtype", "shape" }, 1, 2, #order + 1, order)
  local text = json.encode(header, { order = order })
  return string.pack("<s8", text .. (" "):rep(-#text % 8))
end

---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@return tensa.files.Sink
function safetensors.create(path, entries, options)
  local header = safetensors.lay_out(entries, options.metadata)
  return (flat.create(disk.replace(path), header))
end

return safetensors
