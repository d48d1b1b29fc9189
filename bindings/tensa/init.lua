--- Tensors for Lua 5.4. Everything under `tensa.internal` is private.
---@class tensa
local tensa = require "tensa.internal.core"

---@class tensa.ReadOptions
---@field device? string where the tensors go; the CPU by default
---@field max_header_bytes? integer the largest header or index to read; 100,000,000 by default

---@class tensa.WriteOptions
---@field metadata? table<string, string> for safetensors
---@field compress? boolean for `.npz`
---@field max_shard_bytes? integer for `.safetensors.index.json`; 5,000,000,000 by default

---@class tensa.TensorSpec
---@field dtype string
---@field shape integer[]

local function files()
  return (require "tensa.internal.files")
end

--- Reads a tensor from `.npy`, or a table of tensors by name from `.npz`, `.safetensors` or
--- `.safetensors.index.json`.
---@param path string
---@param options? tensa.ReadOptions
---@return any # the extension decides, which a type cannot express
function tensa.load(path, options)
  return files().load(path, options)
end

--- Writes what `load` reads. A save that fails leaves the old file whole.
---@param path string
---@param value tensa.Tensor|table<string, tensa.Tensor>
---@param options? tensa.WriteOptions
function tensa.save(path, value, options)
  return files().save(path, value, options)
end

--- Opens a file in order to read its tensors one at a time.
---@param path string
---@param options? tensa.ReadOptions
---@return tensa.Reader
function tensa.open(path, options)
  return files().open(path, options)
end

--- Starts a file whose tensors are written one at a time. Nothing is replaced before `commit`.
---@param path string
---@param specs table<string, tensa.TensorSpec>
---@param options? tensa.WriteOptions
---@return tensa.Writer
function tensa.create(path, specs, options)
  return files().create(path, specs, options)
end

return tensa
