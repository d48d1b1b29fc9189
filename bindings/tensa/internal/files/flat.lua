--- Writes a file that is a header followed by each tensor's elements.
local disk = require "tensa.internal.disk"

local flat = {}

--- The entries' offsets count from the end of the header.
---@param path string
---@param header string
---@return tensa.files.Sink
---@return tensa.files.Output
function flat.create(path, header)
  local file = disk.replace(path)
  local ok, cause = pcall(file.write, file, header)
  if not ok then
    file:close()
    error(cause, 0)
  end
  local sink = {}
  function sink.put(entry, tensor)
    file:write_tensor(tensor, entry.dtype, #header + entry.offset)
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
      error("the tensors are too large for one file", 0)
    end
    entry.offset, offset = offset, offset + entry.bytes
  end
end

return flat
