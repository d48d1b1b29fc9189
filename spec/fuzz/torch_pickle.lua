-- Returns the check that torch_pickle.c applies to each input.
package.path = "../bindings/?.lua"
local name_tensors = require "tensa.internal.files.torch_names"
local objects = require "tensa.internal.files.torch_objects"
local pickle = require "tensa.internal.files.pickle"

local function read(text)
  local input = objects.input(function(length)
    return length <= #text and text or error("truncated", 0)
  end)
  return name_tensors(pickle.load(input, 1), "stem", #text)
end

-- In floats, which cannot wrap around.
local function check_bounds(tensor)
  local last = tensor.first + 0.0
  for axis, size in ipairs(tensor.shape) do
    if size == 0 then return assert(tensor.span == 0) end
    last = last + (size - 1.0) * tensor.strides[axis]
  end
  local stored = (tensor.storage.count + 0.0) * tensor.storage.element_bytes
  assert(tensor.span > 0 and (last + 1) * tensor.element_bytes <= stored * (1 + 1e-12))
  assert(last > 2 ^ 52 or tensor.first + tensor.span == last + 1)
end

return function(text)
  local is_read, tensors, metadata = pcall(read, text)
  if not is_read then
    -- Lua's own errors start with a place in the source, and the reader's do not.
    return assert(not tensors:find "^[^ ]*%.lua:%d+:" and not tensors:find "%c", tensors)
  end
  for name, tensor in pairs(tensors) do
    assert(utf8.len(name))
    check_bounds(tensor)
  end
  for key, value in pairs(metadata) do
    assert(utf8.len(key) and utf8.len(value))
  end
end
