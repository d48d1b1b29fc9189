---@meta

---@class tensa.Methods
local methods = {}

--- A view if the strides allow one, else a copy. One size may be -1.
---@param t tensa.Tensor
---@param ... tensa.Integers
---@return tensa.Tensor
function methods.reshape(t, ...) end

--- Merges the axes from `first` to `last`, all by default.
---@param t tensa.Tensor
---@param first? integer
---@param last? integer
---@return tensa.Tensor
function methods.flatten(t, first, last) end

--- A view whose `axis` is a new one of size 1.
---@param t tensa.Tensor
---@param axis integer
---@return tensa.Tensor
function methods.expand_dims(t, axis) end

--- A view without these axes of size 1, or without all such axes.
---@param t tensa.Tensor
---@param ... tensa.Integers
---@return tensa.Tensor
function methods.squeeze(t, ...) end

--- A view with these axes, or all axes, running backwards.
---@param t tensa.Tensor
---@param ... tensa.Integers
---@return tensa.Tensor
function methods.reverse(t, ...) end

--- A view with its axes in this order.
---@param t tensa.Tensor
---@param ... tensa.Integers
---@return tensa.Tensor
function methods.permute(t, ...) end

--- A view with two axes swapped, the last two by default.
---@param t tensa.Tensor
---@param a? integer
---@param b? integer
---@return tensa.Tensor
function methods.transpose(t, a, b) end

--- A view that repeats axes of size 1 to fill a shape.
---@param t tensa.Tensor
---@param ... tensa.Integers
---@return tensa.Tensor
function methods.broadcast_to(t, ...) end

--- A view, from one entry per axis. Axes left over are kept whole.
---@param t tensa.Tensor
---@param ... tensa.Entry|tensa.PythonIndex
---@return tensa.Tensor
function methods.slice(t, ...) end

--- Views of consecutive parts along an axis, the first by default.
---@param t tensa.Tensor
---@param sizes integer[]|tensa.Tensor
---@param axis? integer
---@return tensa.Tensor[]
function methods.split(t, sizes, axis) end

--- A view of the same bits as another dtype of the same size.
---@param t tensa.Tensor
---@param dtype tensa.Dtype
---@return tensa.Tensor
function methods.bitcast(t, dtype) end

--- A new tensor of this dtype. `saturate` clamps what would wrap or overflow.
---@param t tensa.Tensor
---@param dtype tensa.Dtype
---@param options? { saturate?: boolean }
---@return tensa.Tensor
function methods.cast(t, dtype, options) end

--- Writes a value, broadcast, through the view, and returns the view.
---@param t tensa.Tensor
---@param value tensa.Operand
---@return tensa.Tensor
function methods.assign(t, value) end

--- One element, from one position per axis. A complex one is two results.
---@param t tensa.Tensor
---@param ... integer
---@return any value
---@return number? imaginary
function methods.get(t, ...) end

--- Writes one element: the positions, then the value. Returns the tensor.
---@param t tensa.Tensor
---@param ... tensa.Scalar
---@return tensa.Tensor
function methods.set(t, ...) end

--- The only element. A complex one is two results.
---@param t tensa.Tensor
---@return any value
---@return number? imaginary
function methods.item(t) end

--- The elements as a nested table, or as a single value at rank 0.
---@param t tensa.Tensor
---@return any
function methods.to_table(t) end

--- The elements in row-major order, little-endian.
---@param t tensa.Tensor
---@return string
function methods.to_bytes(t) end

--- The tensor on a device. It shares storage if it is there already.
---@param t tensa.Tensor
---@param device tensa.Device
---@return tensa.Tensor
function methods.to(t, device) end

--- A row-major copy.
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.clone(t) end

--- The tensor in row-major order. It shares storage if it is so already.
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.contiguous(t) end

--- Whether the elements lie in row-major order without gaps.
---@param t tensa.Tensor
---@return boolean
function methods.is_contiguous(t) end

--- Drops this handle's hold on the memory. Other views stay valid.
---@param t tensa.Tensor
function methods.free(t) end
