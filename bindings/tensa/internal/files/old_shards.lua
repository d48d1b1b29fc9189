--- Finds the shards that become useless when an index is replaced. In doubt, a shard stays.
local arguments = require "tensa.internal.files.arguments"
local paths = require "tensa.internal.paths"
local safetensors = require "tensa.internal.files.safetensors"
local shard_index = require "tensa.internal.files.shard_index"

local MAX_HEADER_BYTES = arguments.read_options().max_header_bytes --[[@as integer]]

--- The same for every spelling of a name in a folder, but not for a link to it.
---@param path string
---@return string
local function place_of(path)
  local folder = shard_index.split_path(path)
  return ("%s/%s"):format(paths.identity(folder .. "."), path:sub(#folder + 1))
end

--- The origin of the new tensors, and copies such as `model.safetensors.index.json.bak`.
---@param path string
---@param origin? string
---@return string[]
local function other_indexes(path, origin)
  local folder, own_place = shard_index.split_path(path), place_of(path)
  local candidates, others = { origin }, {}
  for _, name in ipairs(paths.list(folder .. ".")) do
    candidates[#candidates + 1] = folder .. name
  end
  for _, other in ipairs(candidates) do
    local name = other:sub(#shard_index.split_path(other) + 1):lower()
    if name:find "index.*%.json" and place_of(other) ~= own_place then
      others[#others + 1] = other
    end
  end
  return others
end

---@param path string
---@param origin? string
---@return table<string, true> identities
local function needed_elsewhere(path, origin)
  local needed = { [origin and paths.identity(origin) or ""] = true }
  for _, other in ipairs(other_indexes(path, origin)) do
    for _, shard in pairs(shard_index.read(other, MAX_HEADER_BYTES).weight_map) do
      needed[paths.identity(shard_index.split_path(other) .. shard) or ""] = true
    end
  end
  return needed
end

---@param path string of a shard
---@param weight_map table<string, string>
---@return boolean
local function has_unlisted_tensor(path, weight_map)
  local is_whole, shard = pcall(safetensors.open, path, MAX_HEADER_BYTES)
  if not is_whole then
    return true
  end
  shard.close()
  for _, name in ipairs(shard.names) do
    if not weight_map[name] then
      return true
    end
  end
  return false
end

---@param path string
---@param origin? string
---@return table<string, true>
local function find(path, origin)
  local folder, stem = shard_index.split_path(path)
  local weight_map, found = shard_index.read(path, MAX_HEADER_BYTES).weight_map, {}
  for _, shard in pairs(weight_map) do
    -- One that is not named after the index may belong to a checkpoint in another folder.
    if shard:sub(1, #stem) == stem and shard:find("^%-%d+%-of%-[%d.]+safetensors$", #stem + 1) then
      found[folder .. shard] = true
    end
  end
  local needed = needed_elsewhere(path, origin)
  for shard in pairs(found) do
    if needed[paths.identity(shard)] or has_unlisted_tensor(shard, weight_map) then
      found[shard] = nil
    end
  end
  return found
end

---@param path string of the index
---@param origin? string the file that the new tensors were read from
---@return table<string, true> paths
return function(path, origin)
  local is_known, found = pcall(find, path, origin)
  return is_known and found or {}
end
