--- A checkpoint in several files, with an index that says which holds each tensor.
local arguments = require "tensa.internal.files.arguments"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local flat = require "tensa.internal.files.flat"
local old_shards_of = require "tensa.internal.files.old_shards"
local safetensors = require "tensa.internal.files.safetensors"
local shard_index = require "tensa.internal.files.shard_index"

local fail, show = errors.fail, errors.show

local sharded = {}

local MAX_SHARD_BYTES = 5000000000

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
  local index, folder = shard_index.read(path, max_header_bytes), shard_index.split_path(path)
  local shard_of, shards = index.weight_map, {}
  local source = { names = arguments.sorted_keys(shard_of), metadata = {}, shard_paths = {} }
  source.index = index
  local codec = path:lower():find "%.bin%.index%.json$" and require "tensa.internal.files.torch"
    or safetensors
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
        shards[shard] = within_shard(shard, codec.open, folder .. shard, max_header_bytes)
        table.insert(source.shard_paths, folder .. shard)
        add_strings(source.metadata, shards[shard].metadata)
      end
      if not source.entry(name) then
        fail("the index puts tensor %s in shard %s, which lacks it", show(name), show(shard))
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

---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.files.WriteOptions
---@return tensa.files.Sink
function sharded.create(path, entries, options)
  local folder, stem = shard_index.split_path(path)
  if disk.exists(folder .. stem .. ".safetensors") then
    fail("transformers would load %s, which is beside it, and not these shards; move that file "
      .. "away, or save to another folder", show(stem .. ".safetensors"))
  end
  local shards, shard_of = divide(entries, options.max_shard_bytes or MAX_SHARD_BYTES), {}
  name_shards(shards, folder, stem)
  for _, shard in ipairs(shards) do
    shard.header, shard.waiting = safetensors.lay_out(shard, options.metadata), #shard
    for _, entry in ipairs(shard) do
      shard_of[entry] = shard
    end
  end
  local index_text = shard_index.format(shards, options.metadata, options.index)
  local old_shards = old_shards_of(path, options.origin)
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
