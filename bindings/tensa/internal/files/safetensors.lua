--- Single .safetensors files. The C module checks a header that is read; this writes one.
local arguments = require "tensa.internal.files.arguments"
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local flat = require "tensa.internal.files.flat"
local types = require "tensa.internal.types"
local json = features.load "json"


local safetensors = { json = json }

---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function safetensors.open(path, max_header_bytes)
  return content.open(path, ".safetensors", function(file)
    local entries, metadata = json.read_safetensors(file, max_header_bytes)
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
        return errors.about_tensor(name, file.read_tensor, file, entry, entry.offset)
      end,
      close = function() file:close() end,
    }
  end)
end

--- The `"key":"value"` parts of a JSON object, in order of key.
---@param strings table<string, string>
---@return string[]
function safetensors.json_members(strings)
  local members = {}
  for position, key in ipairs(arguments.sorted_keys(strings)) do
    members[position] = json.quote(key) .. ":" .. json.quote(strings[key])
  end
  return members
end

local function format_entry(entry)
  if entry.name == "__metadata__" then
    errors.fail("safetensors reserves this name; use the option metadata, or another name")
  end
  return ('%s:{"dtype":"%s","shape":[%s],"data_offsets":[%d,%d]}'):format(json.quote(entry.name),
    json.safetensors_dtype(entry.dtype), table.concat(entry.shape, ","), entry.offset,
    entry.offset + entry.bytes)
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
  local members = {}
  if metadata and next(metadata) then
    members[1] = '"__metadata__":{' .. table.concat(safetensors.json_members(metadata), ",") .. "}"
  end
  for _, entry in ipairs(placed) do
    members[#members + 1] = errors.about_tensor(entry.name, format_entry, entry)
  end
  local text = "{" .. table.concat(members, ",") .. "}"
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
