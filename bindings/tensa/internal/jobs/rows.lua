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
---@return tensa.files.Sink
---@return tensa.files.Entry[]
local function open(path, specs)
  local entries = errors.within(path, arguments.entries, specs, "specs", arguments.spec_entry)
  local codec = formats.codec(formats.to_write(path))
  return errors.within(path, codec.create, path, entries, {}), entries
end

---@param path string
---@param specs tensa.jobs.Specs
---@return tensa.jobs.RowWriter
local function write_in_place(path, specs)
  local sink, entries = open(path, specs)
  local places = {}
  for _, entry in ipairs(entries) do
    local row_bytes = entry.bytes // math.max(entry.shape[1], 1)
    places[entry.name] = { dtype = entry.dtype, offset = entry.offset, row_bytes = row_bytes }
  end
  local function append(name, tensor)
    local place = places[name]
    place.shape = tensor.shape
    errors.within(path, sink.put, place, tensor)
    place.offset = place.offset + #tensor * place.row_bytes
  end
  local function commit()
    errors.within(path, sink.commit)
  end
  return { append = append, commit = commit, close = sink.close }
end

---@param spool tensa.jobs.Spool
---@param spec { dtype: tensa.Dtype, shape: integer[] }
---@return fun(): tensa.Tensor?
local function replay(spool, spec)
  local next_text = spool:drain()
  return function()
    local count = next_text()
    return count and tensa.from_bytes(next_text() --[[@as string]], spec.dtype,
      { tonumber(count), table.unpack(spec.shape, 2) })
  end
end

--- A zip archive takes each tensor in one piece.
---@param path string
---@param specs tensa.jobs.Specs
---@param spools table<string, tensa.jobs.Spool>
local function write_archive(path, specs, spools)
  local sink, entries = open(path, specs)
  local _ <close> = setmetatable({}, { __close = sink.close })
  for _, entry in ipairs(entries) do
    local whole <close>, filled = tensa.zeros(entry.shape, entry.dtype), 0
    for piece in replay(spools[entry.name], specs[entry.name]) do
      whole[{ { filled + 1, filled + #piece } }], filled = piece, filled + #piece
    end
    errors.within(path, sink.put, entry, whole)
  end
  errors.within(path, sink.commit)
end

---@param path string
---@param specs tensa.jobs.Specs
---@param spools table<string, tensa.jobs.Spool>
local function write_flat(path, specs, spools)
  local writer = write_in_place(path, specs)
  local _ <close> = setmetatable({}, { __close = writer.close })
  for name, spool in pairs(spools) do
    for piece in replay(spool, specs[name]) do
      writer.append(name, piece)
    end
  end
  writer.commit()
end

--- A file's header has the number of rows, so until that is known they wait in temporary files.
---@param path string
---@param specs tensa.jobs.Specs
---@param has_counts boolean the specs have the right number of rows
---@return tensa.jobs.RowWriter
function rows.create(path, specs, has_counts)
  local is_archive = formats.to_write(path) == formats.to_write "any.npz"
  if has_counts and not is_archive then
    return write_in_place(path, specs)
  end
  local spools = {}
  for name, spec in pairs(specs) do
    spools[name], spec.shape[1] = Spool.new(), 0
  end
  local function append(name, tensor)
    if #tensor > 0 then
      specs[name].shape[1] = specs[name].shape[1] + #tensor
      spools[name]:add(tostring(#tensor))
      spools[name]:add(tensor:to_bytes())
    end
  end
  local function commit()
    (is_archive and write_archive or write_flat)(path, specs, spools)
  end
  return { append = append, commit = commit, close = function() end }
end

return rows
