--- The tensor formats, and what each one's module provides.
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local handle = require "tensa.internal.files.handle"

--- The handles of the C module tensa.internal.disk.
---@alias tensa.files.Input table<string, function>
---@alias tensa.files.Output table<string, function>

---@class tensa.files.Entry: tensa.TensorInfo
---@field name string
---@field bytes integer
---@field element_bytes integer
---@field is_utf32? boolean of strings, which are padded to `element_bytes`
---@field offset? integer where its data starts in the file
---@field member_name? string in a zip archive

--- A file that is being read. Its functions are given only names that it has. Tensors that
--- share memory in the file still do so when they are read with one `shared` table.
---@class tensa.files.Source
---@field names string[]
---@field is_single? boolean its one tensor has no name of its own
---@field shard_paths? string[]
---@field index? table the JSON of a sharded checkpoint
---@field is_ordered? boolean the order of the names means something
---@field metadata table<string, string>
---@field entry fun(name: string): tensa.files.Entry
---@field read fun(name: string, shared?: table<string, tensa.Tensor>): tensa.Tensor
---@field close fun()

---@class tensa.files.WriteOptions: tensa.WriteOptions
---@field origin? string the file that the tensors were read from, which must stay whole
---@field index? table that file's, if the tensors are still the same ones

--- A file that is being written. `put` comes once for each entry, in any order, and casts the
--- tensor to the entry's dtype. `close` discards whatever was not committed.
---@class tensa.files.Sink
---@field put fun(entry: tensa.files.Entry, tensor: tensa.Tensor)
---@field commit fun()
---@field close fun()

--- Gives an entry's tensor, as a handle that the caller frees.
---@alias tensa.files.Fetch fun(entry: tensa.files.Entry): tensa.Tensor

--- `load` and `write` are for a format that does better when it handles all tensors together.
---@class tensa.files.Codec
---@field open fun(path: string, max_header_bytes: integer, options: table): tensa.files.Source
---@field load? fun(path: string, options: tensa.ReadOptions): table<string, tensa.Tensor>
---@field create fun(path: string, entries: tensa.files.Entry[], options: table): tensa.files.Sink
---@field write? fun(path: string, entries: table, options: table, fetch: tensa.files.Fetch)

---@class tensa.files.Format
---@field extension string
---@field module string
---@field is_single? boolean holds one tensor, without a name
---@field is_sharded? boolean
---@field is_read_only? boolean
---@field is_table? boolean holds columns of text
---@field has_metadata? boolean
---@field compresses? boolean

---@type tensa.files.Format[]
local FORMATS = {
  { extension = ".npy", module = "npy", is_single = true },
  { extension = ".npz", module = "npz", compresses = true },
  { extension = ".safetensors", module = "safetensors", has_metadata = true },
  {
    extension = ".safetensors.index.json",
    module = "sharded",
    has_metadata = true,
    is_sharded = true,
  },
  { extension = ".pt", module = "torch", is_read_only = true },
  { extension = ".pth", module = "torch", is_read_only = true },
  { extension = ".pth.tar", module = "torch", is_read_only = true },
  { extension = ".ckpt", module = "torch", is_read_only = true },
  { extension = ".bin", module = "torch", is_read_only = true },
  { extension = ".bin.index.json", module = "sharded", is_read_only = true },
  { extension = ".csv", module = "csv", is_table = true },
  { extension = ".tsv", module = "csv", is_table = true },
}

local formats = {}

local function reject_extension(remark, is_writing)
  local extensions = {}
  for _, format in ipairs(FORMATS) do
    if not (is_writing and format.is_read_only) then
      extensions[#extensions + 1] = format.extension
    end
  end
  errors.fail("the name must end in one of %s%s", table.concat(extensions, ", "), remark)
end

---@param path string
---@return tensa.files.Format?
function formats.find(path)
  for _, format in ipairs(FORMATS) do
    if path:sub(-#format.extension):lower() == format.extension then
      return format
    end
  end
end

---@param path string
---@return tensa.files.Format
function formats.to_write(path)
  local format = formats.find(path)
  if not format or format.is_read_only then
    reject_extension(format and "; PyTorch's files can only be read" or "", true)
  end
  return format --[[@as tensa.files.Format]]
end

---@param path string
---@return tensa.files.Format
function formats.to_read(path)
  local format = formats.find(path)
  if not format then
    local file <close> = disk.open(path)
    reject_extension("; this is " .. content.describe(file))
  end
  return format --[[@as tensa.files.Format]]
end

---@param format tensa.files.Format
---@return tensa.files.Codec
function formats.codec(format)
  return (require("tensa.internal.files." .. format.module))
end

--- Writes a whole file, holding one tensor at a time.
---@param format tensa.files.Format
---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@param fetch tensa.files.Fetch
function formats.write(format, path, entries, options, fetch)
  local codec = formats.codec(format)
  if codec.write then
    return codec.write(path, entries, options, fetch)
  end
  local sink = codec.create(path, entries, options)
  local _ <close> = handle.closing(sink)
  for _, entry in ipairs(entries) do
    local tensor <close> = fetch(entry)
    sink.put(entry, tensor)
  end
  sink.commit()
end

return formats
