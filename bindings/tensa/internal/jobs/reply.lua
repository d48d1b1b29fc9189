--- A worker's answer as bytes: tensors by name, or the cause of a failure.
local tensa = require "tensa"

local reply = {}

local TENSORS, FAILURE = "T", "F"

---@param tensors table<string, tensa.Tensor>
---@return string
function reply.of_tensors(tensors)
  local parts = { TENSORS }
  for name, tensor in pairs(tensors) do
    local shape, bytes = table.concat(tensor.shape, " "), tensor:to_bytes()
    parts[#parts + 1] = string.pack("zzzj", name, tensor.dtype, shape, #bytes)
    parts[#parts + 1] = bytes
  end
  return table.concat(parts)
end

---@param cause string
---@return string
function reply.of_failure(cause)
  return FAILURE .. cause
end

--- Each tensor gains a first axis of size 1, which makes it a row.
---@param message string
---@return table<string, tensa.Tensor>? tensors
---@return string? cause
function reply.read(message)
  if message:sub(1, 1) == FAILURE then
    return nil, message:sub(2)
  end
  local tensors, at = {}, 2
  while at <= #message do
    local name, dtype, sizes, length, start = string.unpack("zzzj", message, at)
    local shape = { 1 }
    for size in sizes:gmatch "%d+" do
      shape[#shape + 1] = tonumber(size)
    end
    at = start + length
    tensors[name] = tensa.from_bytes(message:sub(start, at - 1), dtype, shape)
  end
  return tensors
end

return reply
