---@meta
-- Models

---@class tensa.onnx.LoadOptions
---@field threads? integer for one call; `tensa.threads()` by default, or 1 inside a worker

--- An input or an output. It has no fields if it is not a tensor.
---@class tensa.onnx.Port
---@field dtype tensa.Dtype
---@field shape (integer|string)[] an axis of any size has its name, or else -1

--- Runs ONNX models on the CPU, through ONNX Runtime.
---@class tensa.onnx
local onnx = {}

--- Loads a model, which is called with a table of tensors by name and returns another.
--- ```lua
--- local bytes = "\8\9B\2\16\19:#\n\v\n\1x\18\1y\"\3Neg" -- y = -x, in int64
---   .. "Z\t\n\1x\18\4\n\2\8\7b\t\n\1y\18\4\n\2\8\7"
--- assert(io.open("negate.onnx", "wb")):write(bytes):close()
--- local model <close> = onnx.load "negate.onnx"
--- print(model { x = tensa.range(1, 3) }.y:sum()) --> -6
--- ```
---@param path string
---@param options? tensa.onnx.LoadOptions
---@return tensa.Model
function onnx.load(path, options) end

--- What `onnx.load` returns. `model(inputs, {outputs = names})` computes only those outputs.
---@class tensa.Model
---@field inputs table<string, tensa.onnx.Port>
---@field outputs table<string, tensa.onnx.Port>
---@overload fun(inputs: table<string, tensa.Tensor>, options?: table): table<string, tensa.Tensor>
local model = {}

--- Frees the model once no worker has it, as `local model <close>` does at the end of a block.
--- ```lua
--- local bytes = "\8\9B\2\16\19:#\n\v\n\1x\18\1y\"\3Neg" -- y = -x, in int64
---   .. "Z\t\n\1x\18\4\n\2\8\7b\t\n\1y\18\4\n\2\8\7"
--- assert(io.open("negate.onnx", "wb")):write(bytes):close()
--- local model = onnx.load "negate.onnx"
--- model:close()
--- print((pcall(model, { x = tensa.range(1, 3) }))) --> false
--- ```
function model:close() end
