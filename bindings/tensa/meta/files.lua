---@meta
-- Tensor files

---@class tensa.ReadOptions
---@field device? string where the tensors go; the CPU by default
---@field max_header_bytes? integer the largest header or index to read; 100,000,000 by default
---@field delimiter? string for CSV and TSV, as are the rest; found from the file by default
---@field decimal? "."|"," the decimal mark
---@field header? integer|false the line of the names, or false for none
---@field encoding? string such as `"windows-1252"`; UTF-8 by default
---@field quotes? boolean false if quotes are plain text
---@field strings? string[] the columns that are strings whatever they hold

---@class tensa.WriteOptions
---@field metadata? table<string, string> for safetensors; by default, what `load` found
---@field compress? boolean for `.npz`
---@field max_shard_bytes? integer for `.safetensors.index.json`; 5,000,000,000 by default
---@field columns? string[] for CSV and TSV: the columns to write, in order
---@field guard? boolean for CSV and TSV: false writes no apostrophe before such text as `007`

---@class tensa.TensorSpec
---@field dtype string
---@field shape integer[]

---@class tensa.TensorInfo
---@field dtype string as the file spells it, if the member is unreadable
---@field shape integer[]
---@field unreadable? string why `get` would raise, for a member that tensa cannot hold

---@class tensa
local tensa = {}

--- Reads a tensor from `.npy`, or a table of tensors by name from `.npz`, `.safetensors` or
--- `.safetensors.index.json`. From `.pt`, `.pth`, `.pth.tar`, `.ckpt` or `.bin` it gives what
--- `torch.save` wrote. From `.csv` or `.tsv` it gives the columns by name, which `pairs` visits in
--- order.
--- ```lua
--- tensa.save("counts.npy", tensa.range(1, 3))
--- print(tensa.load "counts.npy")
--- --> {1, 2, 3}
--- --> {3} int64 on cpu
--- ```
---@param path string
---@param options? tensa.ReadOptions
---@return any # a tensor or a table of them, as the extension decides
function tensa.load(path, options) end

--- Writes what `load` reads. A save that fails leaves the old file whole.
--- ```lua
--- tensa.save("pair.npz", { x = tensa.eye(2), y = tensa.range(1, 4) }, { compress = true })
--- print(tensa.load "pair.npz".y:sum()) --> 10
--- ```
---@param path string
---@param value tensa.Tensor|table<string, tensa.Tensor>
---@param options? tensa.WriteOptions
function tensa.save(path, value, options) end

--- Opens a file in order to read its tensors one at a time.
--- ```lua
--- tensa.save("model.safetensors", { bias = tensa.ones { 2 } }, { metadata = { epoch = "3" } })
--- local file <close> = tensa.open "model.safetensors"
--- print(file.metadata.epoch) --> 3
--- ```
---@param path string
---@param options? tensa.ReadOptions
---@return tensa.Reader
function tensa.open(path, options) end

--- Starts a file whose tensors are written one at a time. Nothing is replaced before `commit`.
--- ```lua
--- local file <close> = tensa.create("ids.npz", { ids = { dtype = "int64", shape = { 3 } } })
--- file:put("ids", tensa.range(1, 3))
--- file:commit()
--- print(tensa.load "ids.npz".ids.size) --> 3
--- ```
---@param path string
---@param specs table<string, tensa.TensorSpec>
---@param options? tensa.WriteOptions
---@return tensa.Writer
function tensa.create(path, specs, options) end

--- What `tensa.open` returns.
---@class tensa.Reader
---@field metadata table<string, string> empty unless a safetensors file has some
local reader = {}

--- The tensors' names: sorted, or for CSV and TSV in the file's order.
--- ```lua
--- tensa.save("model.safetensors", { weight = tensa.eye(2), bias = tensa.range(1, 2) })
--- local file <close> = tensa.open "model.safetensors"
--- print(table.concat(file:keys(), " ")) --> bias weight
--- ```
---@return string[]
function reader:keys() end

--- A tensor's dtype and shape, without reading its elements.
--- ```lua
--- tensa.save("model.safetensors", { weight = tensa.eye(2), bias = tensa.range(1, 2) })
--- local file <close> = tensa.open "model.safetensors"
--- print(file:info "weight".dtype) --> float32
--- ```
---@param name string
---@return tensa.TensorInfo
function reader:info(name) end

--- Reads one tensor, which stays valid after the reader is closed.
--- ```lua
--- tensa.save("model.safetensors", { weight = tensa.eye(2), bias = tensa.range(1, 2) })
--- local file <close> = tensa.open "model.safetensors"
--- print(file:get "bias")
--- --> {1, 2}
--- --> {2} int64 on cpu
--- ```
---@param name string
---@return tensa.Tensor
function reader:get(name) end

--- Closes the file, as `local file <close>` does at the end of a block.
--- ```lua
--- tensa.save("model.safetensors", { weight = tensa.eye(2), bias = tensa.range(1, 2) })
--- local file = tensa.open "model.safetensors"
--- local bias = file:get "bias"
--- file:close()
--- print(bias:sum()) --> 3
--- ```
function reader:close() end

--- What `tensa.create` returns.
---@class tensa.Writer
local writer = {}

--- Writes one of the tensors in the specs. They may come in any order.
--- ```lua
--- local file <close> = tensa.create("ids.npz", { ids = { dtype = "int64", shape = { 3 } } })
--- file:put("ids", tensa.tensor { 7, 8, 9 })
--- file:commit()
--- print(tensa.load "ids.npz".ids[1]) --> 7
--- ```
---@param name string
---@param tensor tensa.Tensor
function writer:put(name, tensor) end

--- Replaces the file, once every tensor has been put, and closes the writer.
--- ```lua
--- tensa.save("ids.npz", { ids = tensa.range(1, 9) })
--- local file <close> = tensa.create("ids.npz", { ids = { dtype = "int64", shape = { 3 } } })
--- file:put("ids", tensa.range(1, 3))
--- print(tensa.load "ids.npz".ids.size) --> 9
--- file:commit()
--- print(tensa.load "ids.npz".ids.size) --> 3
--- ```
function writer:commit() end

--- Discards whatever has not been committed.
--- ```lua
--- local file = tensa.create("draft.npz", { ids = { dtype = "int64", shape = { 3 } } })
--- file:put("ids", tensa.range(1, 3))
--- file:close()
--- print(io.open "draft.npz" == nil) --> true
--- ```
function writer:close() end
