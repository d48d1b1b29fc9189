--- Writes rows into a tensor file as they come, so that they are never all in memory.
local Spool = require "tensa.internal.jobs.spool"
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local tensa = require "tensa"

---@alias tensa.jobs.Specs table<string, { dtype: tensa.Dtype, shape: integer[] }>

---@class tensa.jobs.RowWriter
---@field append fun(name: string, rows: tensa.Tensor)
---@field commit fun()
---@field close fun()

local rows = {}

---@param path string
---@param specs tensa.jobs.Specs
---@return tensa.jobs.RowWriter
function rows.create(path, specs)
  local entries = errors.within(path, arguments.entries, specs, "specs", arguments.spec_entry)
  local sink = errors.within(path, formats.codec(formats.to_write(path)).create, path, entries, {})
  local places = {}
  for _, entry in ipairs(entries) do
    local count = specs[entry.name].shape[1]
    places[entry.name] = { dtype = entry.dtype, offset = entry.offset,
      row_bytes = entry.bytes // math.max(count, 1) }
  end
  local function append(name, tensor)
    local place = places[name]
    errors.within(path, sink.put, place, tensor)
    place.offset = place.offset + #tensor * place.row_bytes
  end
  local function commit()
    errors.within(path, sink.commit)
  end
  return { append = append, commit = commit, close = sink.close }
end

--- For when the number of rows is known only at the end. A file's header holds that, so the rows
--- wait in a temporary file.
---@param path string
---@param specs tensa.jobs.Specs
---@return tensa.jobs.RowWriter
function rows.create_growing(path, specs)
  local spool = Spool.new()
  for _, spec in pairs(specs) do
    spec.shape[1] = 0
  end
  local function append(name, tensor)
    specs[name].shape[1] = specs[name].shape[1] + #tensor
    spool:add(string.pack("js", #tensor, name))
    spool:add(tensor:to_bytes())
  end
  local function commit()
    local writer, next_text = rows.create(path, specs), spool:drain()
    local _ <close> = setmetatable({}, { __close = writer.close })
    for label in next_text do
      local count, name = string.unpack("js", label)
      local shape = { count, table.unpack(specs[name].shape, 2) }
      local bytes = next_text() --[[@as string]]
      local tensor <close> = tensa.from_bytes(bytes, specs[name].dtype, shape)
      writer.append(name, tensor)
    end
    writer.commit()
  end
  return { append = append, commit = commit, close = function() end }
end

return rows
