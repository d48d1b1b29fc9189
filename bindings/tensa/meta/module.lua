---@meta

---@class tensa: tensa.Methods
---@field tf tensa.TensorFlow
local tensa = {}

--- A tensor of a scalar or a nested table.
---@param value tensa.Scalar|table
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.tensor(value, dtype, device) end

--- A tensor of zeros, float32 by default.
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.zeros(shape, dtype, device) end

--- A tensor of ones, float32 by default.
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.ones(shape, dtype, device) end

--- A tensor of one value, float32 by default.
---@param shape tensa.Integers
---@param value tensa.Scalar
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.full(shape, value, dtype, device) end

--- The identity matrix, float32 by default.
---@param size integer
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.eye(size, dtype, device) end

--- first + i * step, up to and including `last`.
---@param first number
---@param last number
---@param step? number
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.range(first, last, step, dtype, device) end

--- Evenly spaced values that include both ends.
---@param first number
---@param last number
---@param count integer
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function tensa.linspace(first, last, count, dtype, device) end

--- A CPU tensor of row-major, little-endian bytes.
---@param bytes string
---@param dtype tensa.Dtype
---@param shape tensa.Integers
---@return tensa.Tensor
function tensa.from_bytes(bytes, dtype, shape) end

--- Joins tensors along an axis that they have, the first by default.
---@param tensors tensa.Tensor[]
---@param axis? integer
---@return tensa.Tensor
function tensa.concat(tensors, axis) end

--- Joins tensors along a new axis, the first by default.
---@param tensors tensa.Tensor[]
---@param axis? integer
---@return tensa.Tensor
function tensa.stack(tensors, axis) end

--- An index with Python's meaning, such as "::2, ..., None, -1".
---@param text string
---@return tensa.PythonIndex
function tensa.py(text) end

--- Makes a function of casts, elementwise operations and a last reduction run in one pass.
---@param f function
---@return function
function tensa.fuse(f) end

--- A stream of random numbers.
---@param seed integer
---@return tensa.Generator
function tensa.random(seed) end

--- The CPU, then each OpenCL device.
---@return { id: string, name: string }[]
function tensa.devices() end

--- Bytes of tensor memory on a device, the CPU by default.
---@param device? tensa.Device
---@return { live: integer, peak: integer, cached: integer }
function tensa.memory(device) end

--- Sets the number of CPU threads, if given, and returns it.
---@param count? integer
---@return integer
function tensa.threads(count) end

--- Waits for a device, or for all of them.
---@param device? tensa.Device
function tensa.synchronize(device) end

---@class tensa.Generator
local generator = {}

--- Floats from 0 up to but not including 1.
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:uniform(shape, dtype, device) end

--- Floats with mean 0 and variance 1.
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:normal(shape, dtype, device) end

--- Integers from `low` to `high`, both included.
---@param low integer
---@param high integer
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:integers(low, high, shape, dtype, device) end

--- The numbers from 1 to `count` in a random order.
---@param count integer
---@return tensa.Tensor
function generator:permutation(count) end
