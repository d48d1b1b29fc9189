--- A checkpoint in several .safetensors files, with an index that says which holds each tensor.
local arguments = require "tensa.internal.files.arguments"
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local flat = require "tensa.internal.files.flat"
local safetensors = require "tensa.internal.files.safetensors"

local fail, show = errors.fail, errors.show

local sharded = {}

local EXTENSION = ".safetensors.index.json"
local MAX_SHARD_BYTES = 5000000000

local function split_path(path)
  local folder = path:match "^.*/" or ""
  return folder, path:sub(#folder + 1, -#EXTENSION - 1)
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

local function read_index(path, max_header_bytes)
  local text = content.open(path, EXTENSION, function(opened)
    local file <close> = opened
    if file:size() > max_header_bytes then
      fail("the index has %d bytes, more than max_header_bytes (%d)", file:size(), max_header_bytes)
    end
    return (file:read_start(file:size()):gsub("^\u{feff}", ""))
  end)
  local index = safetensors.json.decode(text)
  if type(index) ~= "table" or type(index.weight_map) ~= "table" then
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

local function within_shard(shard, action, ...)
  return errors.within("shard " .. show(shard), action, ...)
end

local function add_strings(metadata, more)
  for key, value in pairs(type(more) == "table" and more or {}) do
    if type(key) == "string" and type(value) == "string" then
      metadata[key] = metadata[key] or value
    end
  end
end

--- Opens every shard at once, so that a missing one is noticed before any tensor is read.
---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function sharded.open(path, max_header_bytes)
  local index, folder = read_index(path, max_header_bytes), split_path(path)
  local shard_of, shards = index.weight_map, {}
  local source = { names = arguments.sorted_keys(shard_of), metadata = {} }
  function source.entry(name)
    return shards[shard_of[name]].entry(name)
  end
  function source.read(name)
    return within_shard(shard_of[name], shards[shard_of[name]].read, name)
  end
  function source.close()
    for _, shard in pairs(shards) do
      shard.close()
    end
  end

  add_strings(source.metadata, index.metadata)
  errors.closing_on_failure(source, function()
    for _, name in ipairs(source.names) do
      local shard = shard_of[name]
      if not shards[shard] then
        shards[shard] = within_shard(shard, safetensors.open, folder .. shard, max_header_bytes)
        add_strings(source.metadata, shards[shard].metadata)
      end
      if not source.entry(name) then
        fail("the index puts tensor %s in shard %s, which lacks it", show(name), show(shard))
      end
    end
    for shard, opened in pairs(shards) do
      for _, name in ipairs(opened.names) do
        if not shard_of[name] then
          fail("shard %s has tensor %s, which the index does not list", show(shard), show(name))
        end
      end
    end
  end)
  return source
end

-- A tensor larger than the limit has a shard to itself.
local function divide(entries, limit)
  local shards, room = {}, -1
  for _, entry in ipairs(entries) do
    if entry.bytes > room then
      shards[#shards + 1], room = {}, limit
    end
    table.insert(shards[#shards], entry)
    room = room - entry.bytes
  end
  return shards
end

-- New shards take names that no file has, so the old checkpoint is whole until the one rename that
-- replaces its index.
local function name_shards(shards, folder, stem)
  for attempt = 1, math.maxinteger do
    local taken = false
    for number, shard in ipairs(shards) do
      shard.name = ("%s-%05d-of-%05d%s.safetensors"):format(stem, number, #shards,
        attempt > 1 and "." .. attempt or "")
      taken = taken or disk.exists(folder .. shard.name)
    end
    if not taken then
      return
    end
  end
end

-- Only shards that are named after the index: it may share others with another checkpoint.
local function own_shards(path)
  local folder, stem = split_path(path)
  local is_index, index = pcall(read_index, path, math.maxinteger)
  local paths = {}
  for _, shard in pairs(is_index and index.weight_map or {}) do
    if shard:sub(1, #stem) == stem and shard:find("^%-%d+%-of%-[%d.]+safetensors$", #stem + 1) then
      paths[folder .. shard] = true
    end
  end
  return paths
end

local function format_index(shards, metadata)
  local weight_map, total, strings = {}, 0, {}
  for _, shard in ipairs(shards) do
    for _, entry in ipairs(shard) do
      weight_map[entry.name], total = shard.name, total + entry.bytes
    end
  end
  add_strings(strings, metadata)
  strings.total_size = nil
  local facts = safetensors.json_members(strings)
  table.insert(facts, 1, ('"total_size":%d'):format(total))
  return ('{\n  "metadata": {\n    %s\n  },\n  "weight_map": {\n    %s\n  }\n}\n'):format(
    table.concat(facts, ",\n    "), table.concat(safetensors.json_members(weight_map), ",\n    "))
end

---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@return tensa.files.Sink
function sharded.create(path, entries, options)
  local folder, stem = split_path(path)
  local shards, shard_of = divide(entries, options.max_shard_bytes or MAX_SHARD_BYTES), {}
  name_shards(shards, folder, stem)
  for _, shard in ipairs(shards) do
    shard.header, shard.waiting = safetensors.lay_out(shard, options.metadata), #shard
    for _, entry in ipairs(shard) do
      shard_of[entry] = shard
    end
  end
  local index_text, old_shards = format_index(shards, options.metadata), own_shards(path)
  -- Through a link, the index would land in another folder than its shards.
  local _, index = flat.create(disk.replace_link(path), index_text)
  local sink = {}

  -- A shard is open only while it is being filled.
  function sink.put(entry, tensor)
    local shard = shard_of[entry]
    if not shard.file then
      shard.sink, shard.file = flat.create(disk.replace_link(folder .. shard.name), shard.header)
    end
    shard.sink.put(entry, tensor)
    if shard.waiting == 1 then
      shard.file:finish()
    end
    shard.waiting = shard.waiting - 1
  end

  function sink.commit()
    index:finish()
    for _, shard in ipairs(shards) do
      shard.file:commit()
      old_shards[folder .. shard.name] = nil
    end
    index:commit()
  end

  -- Ctrl-C can end a commit just after a rename, so the files are asked how far it came.
  function sink.close()
    local is_replaced = index:is_committed()
    index:close()
    for _, shard in ipairs(shards) do
      if shard.file then
        shard.file:close()
        if shard.file:is_committed() and not is_replaced then
          os.remove(folder .. shard.name)
        end
      end
    end
    for shard_path in pairs(is_replaced and old_shards or {}) do
      os.remove(shard_path)
    end
  end
  return sink
end

return sharded
