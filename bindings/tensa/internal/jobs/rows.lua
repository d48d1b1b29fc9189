--- Writes rows into a tensor file as they come, so that they are never joined in memory.
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local types = require "tensa.internal.types"

--- Results of some inputs of a batch, each tensor with a row for each of them.
---@class tensa.jobs.Piece
---@field positions integer[] in the batch
---@field tensors table<string, tensa.Tensor>

---@class tensa.jobs.Result: tensa.jobs.Batch
---@field pieces tensa.jobs.Piece[] in order
---@field failures table<integer, string> by position

---@class tensa.jobs.RowWriter
---@field append fun(piece: tensa.jobs.Piece) frees its tensors
---@field commit fun()
---@field close fun()

local rows = {}

--- Pieces fit in one file if this text is the same.
---@param piece tensa.jobs.Piece
---@return string
function rows.layout(piece)
  local parts = {}
  for position, name in ipairs(arguments.sorted_keys(piece.tensors)) do
    local tensor = piece.tensors[name]
    parts[position] = ("%q %s {%s}"):format(name, tensor.dtype, table.concat(tensor.shape, ", ", 2))
  end
  return table.concat(parts, ", ")
end

---@param piece tensa.jobs.Piece
function rows.free(piece)
  for _, tensor in pairs(piece.tensors) do
    tensor:free()
  end
end

---@param path string
---@param like table<string, tensa.Tensor>
---@param count integer
---@param options { dtype: string?, metadata: table<string, string>? }
---@return tensa.jobs.RowWriter
function rows.create(path, like, count, options)
  local specs = {}
  for name, tensor in pairs(like) do
    local shape = tensor.shape
    shape[1] = count
    local dtype = types.is_float(tensor.dtype) and options.dtype or tensor.dtype
    specs[name] = { dtype = dtype, shape = shape }
  end
  local entries = errors.within(path, arguments.entries, specs, "specs", arguments.spec_entry)
  local codec = formats.codec(formats.to_write(path))
  local sink = errors.within(path, codec.create, path, entries, { metadata = options.metadata })
  local written = 0

  local function append(piece)
    for _, entry in ipairs(entries) do
      local part = { dtype = entry.dtype, offset = entry.offset + entry.bytes // count * written }
      errors.within(path, sink.put, part, piece.tensors[entry.name])
    end
    written = written + #piece.positions
    rows.free(piece)
  end
  local function commit()
    errors.within(path, sink.commit)
  end
  return setmetatable({ append = append, commit = commit, close = sink.close },
    { __close = sink.close })
end

return rows
