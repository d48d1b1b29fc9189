--- NumPy's .npy files. Where the one tensor needs a name, it takes the file's.
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local flat = require "tensa.internal.files.flat"

local npy = {}

---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function npy.open(path, max_header_bytes)
  return content.open(path, ".npy", { "^\x93NUMPY" }, function(file)
    local entry = file:read_npy_entry(max_header_bytes)
    return {
      names = { path:match "[^/]*$":sub(1, -#".npy" - 1) },
      is_single = true,
      metadata = {},
      entry = function() return entry end,
      read = function() return file:read_npy_tensor(max_header_bytes) end,
      close = function() file:close() end,
    }
  end)
end

---@param path string
---@param entries tensa.files.Entry[]
---@return tensa.files.Sink
function npy.create(path, entries)
  if #entries ~= 1 then
    errors.fail("a .npy file holds one tensor, not %d; use .npz or .safetensors", #entries)
  end
  flat.assign_offsets(entries)
  local is_string = entries[1].dtype == "string"
  local header = is_string and "" or disk.npy_header(entries[1])
  local sink, file = flat.create(disk.replace(path), header)
  if is_string then
    -- The header has the width of the longest string, so it waits for the tensor.
    sink.put = function(_, tensor)
      local entry = disk.strings_entry(tensor)
      header = disk.npy_header(entry)
      file:write(header)
      file:write_tensor(tensor, entry, #header)
    end
  end
  return sink
end

return npy
