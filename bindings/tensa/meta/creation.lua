---@meta
-- Making tensors

--- Tensors for Lua. Every method `t:f(...)` of a tensor is also `tensa.f(t, ...)`.
---@class tensa: tensa.Methods
---@field version string the release, such as `"0.2.0"`
---@field fft tensa.fft
---@field linalg tensa.linalg
---@field json tensa.json
---@field tf tensa.TensorFlow
local tensa = {}

--- A tensor of a scalar or a nested table. Integers become int64 by default, and floats float32.
--- ```lua
--- print(tensa.tensor({ { 1, 2 }, { 3, 4 } }, "uint8"))
--- --> {{1, 2},
--- -->  {3, 4}}
--- --> {2, 2} uint8 on cpu
--- ```
---@param value tensa.Scalar|table
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.tensor(value, dtype, device) end

--- A tensor of zeros, float32 by default.
--- ```lua
--- print(tensa.zeros { 3 })
--- --> {0.0, 0.0, 0.0}
--- --> {3} float32 on cpu
--- ```
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.zeros(shape, dtype, device) end

--- A tensor of ones, float32 by default.
--- ```lua
--- print(tensa.ones({ 1, 3 }, "int32"))
--- --> {{1, 1, 1}}
--- --> {1, 3} int32 on cpu
--- ```
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.ones(shape, dtype, device) end

--- A tensor of one value, float32 by default.
--- ```lua
--- print(tensa.full({ 3 }, 7))
--- --> {7.0, 7.0, 7.0}
--- --> {3} float32 on cpu
--- ```
---@param shape tensa.Integers
---@param value tensa.Scalar
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.full(shape, value, dtype, device) end

--- The identity matrix, float32 by default.
--- ```lua
--- print(tensa.eye(2))
--- --> {{1.0, 0.0},
--- -->  {0.0, 1.0}}
--- --> {2, 2} float32 on cpu
--- ```
---@param size integer
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.eye(size, dtype, device) end

--- The values that a numeric `for` visits, `last` included. They are int64 if `first` and `step`
--- are integers.
--- ```lua
--- print(tensa.range(1, 9, 4))
--- --> {1, 5, 9}
--- --> {3} int64 on cpu
--- ```
---@param first number
---@param last number
---@param step? number
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.range(first, last, step, dtype, device) end

--- Evenly spaced values that include both ends.
--- ```lua
--- print(tensa.linspace(0, 1, 5))
--- --> {0.00, 0.25, 0.50, 0.75, 1.00}
--- --> {5} float32 on cpu
--- ```
---@param first number
---@param last number
---@param count integer
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.linspace(first, last, count, dtype, device) end

--- A CPU tensor of row-major, little-endian bytes.
--- ```lua
--- print(tensa.from_bytes(string.pack("<i2i2", 100, 200), "int16", { 2 }))
--- --> {100, 200}
--- --> {2} int16 on cpu
--- ```
---@param bytes string
---@param dtype tensa.Dtype
---@param shape tensa.Integers
---@return tensa.Tensor
function tensa.from_bytes(bytes, dtype, shape) end
