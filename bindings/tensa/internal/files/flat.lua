--- Writes a file that is a header followed by each tensor's elements.
local errors = require "tensa.internal.errors"

local flat = {}

--- The entries' offsets count from the end of the header.
---@param file tensa.files.Output
---@param header string
---@return tensa.files.Sink
---@return tensa.files.Output
function flat.create(file, header)
  errors.closing_on_failure(file, file.write, file, header)
  local sink = {}
  function sink.put(entry, tensor)
    file:write_tensor(tensor, entry, #header + entry.offset)
  end
  function sink.commit()
    file:commit()
  end
  function sink.close()
    file:close()
  end
  return sink, file
end

--- Places the entries one after another.
---@param entries tensa.files.Entry[]
function flat.assign_offsets(entries)
  local offset = 0
  for _, entry in ipairs(entries) do
    if entry.bytes > (1 << 62) - offset then
      errors.fail("the tensors are too large for one file")
    end
    entry.offset, offset = offset, offset + entry.bytes
  end
end

return flat
