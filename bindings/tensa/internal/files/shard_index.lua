--- The JSON file that says which shard holds each tensor of a checkpoint.
local content = require "tensa.internal.files.content"
local errors = require "tensa.internal.errors"
local json = require "tensa.internal.files.json"

local fail, show = errors.fail, errors.show

local shard_index = { EXTENSION = ".safetensors.index.json" }

local OBJECT = "^\xef?\xbb?\xbf?%s*{" -- an editor may have put a byte order mark first

---@param path string
---@return string folder empty, or with a last slash
---@return string stem
function shard_index.split_path(path)
  local folder = path:match "^.*/" or ""
  return folder, path:sub(#folder + 1, -#shard_index.EXTENSION - 1)
end

-- Only the name is judged. A shard may well be a link to elsewhere, as in Hugging Face's cache.
local function stays_in_folder(shard)
  return not (shard:find "^/" or ("/" .. shard .. "/"):find "/%.%./" or shard:find("\0", 1, true))
end

-- Each spelling of one shard would be opened and parsed again.
local function plainest_spelling(shard)
  local parts = {}
  for part in shard:gmatch "[^/]+" do
    parts[#parts + 1] = part ~= "." and part or nil
  end
  return table.concat(parts, "/")
end

---@param path string
---@param max_header_bytes integer
---@return {weight_map: table<string, string>, metadata: any}
function shard_index.read(path, max_header_bytes)
  local text = content.open(path, shard_index.EXTENSION, { OBJECT }, function(opened)
    local file <close> = opened
    if file:size() > max_header_bytes then
      fail("the index has %d bytes, more than max_header_bytes (%d)", file:size(), max_header_bytes)
    end
    return file:read_start(file:size())
  end)
  local index = json.decode(text)
  if type(index.weight_map) ~= "table" then
    fail("not an index of shards: it has no weight_map")
  end
  for name, shard in pairs(index.weight_map) do
    if type(name) ~= "string" or type(shard) ~= "string" then
      fail("the weight_map must map names to files, but maps %s to %s", show(name), show(shard))
    elseif not stays_in_folder(shard) then
      fail("the shard %s is outside the index's folder", show(shard))
    end
    index.weight_map[name] = plainest_spelling(shard)
  end
  return index
end

---@param shards {name: string, [integer]: tensa.files.Entry}[]
---@param metadata? table<string, string>
---@param index? table one whose other facts, such as total_parameters, still hold; it is changed
---@return string
function shard_index.format(shards, metadata, index)
  index = index or {}
  local is_object = type(index.metadata) == "table" and #index.metadata == 0
  index.metadata, index.weight_map = is_object and index.metadata or {}, {}
  for key, value in pairs(metadata or {}) do
    index.metadata[key] = value
  end
  index.metadata.total_size = 0
  for _, shard in ipairs(shards) do
    for _, entry in ipairs(shard) do
      index.weight_map[entry.name] = shard.name
      index.metadata.total_size = index.metadata.total_size + entry.bytes
    end
  end
  return json.encode(index, { indent = 2 }) .. "\n"
end

return shard_index
