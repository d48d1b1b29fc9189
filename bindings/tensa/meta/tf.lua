---@meta

---@class tensa.Masks
---@field begin_mask? integer
---@field end_mask? integer
---@field ellipsis_mask? integer
---@field new_axis_mask? integer
---@field shrink_axis_mask? integer

--- TensorFlow's raw operations: positions count from 0, and ends are excluded.
---@class tensa.TensorFlow
local tf = {}

--- Cast.
---@param x tensa.Tensor
---@param dtype tensa.Dtype
---@return tensa.Tensor
function tf.cast(x, dtype) end

--- Reshape.
---@param x tensa.Tensor
---@param shape tensa.Integers
---@return tensa.Tensor
function tf.reshape(x, shape) end

--- ExpandDims.
---@param x tensa.Tensor
---@param dim tensa.Integers
---@return tensa.Tensor
function tf.expand_dims(x, dim) end

--- Reverse, with one boolean per axis.
---@param x tensa.Tensor
---@param dims boolean[]|tensa.Tensor
---@return tensa.Tensor
function tf.reverse(x, dims) end

--- ReverseV2.
---@param x tensa.Tensor
---@param axes tensa.Integers
---@return tensa.Tensor
function tf.reverse_v2(x, axes) end

--- StridedSlice.
---@param x tensa.Tensor
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice(x, begin, stop, strides, masks) end

--- StridedSliceAssign. Writes in place and returns `x`.
---@param x tensa.Tensor
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param value tensa.Operand
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice_assign(x, begin, stop, strides, value, masks) end

--- StridedSliceGrad: zeros, with `dy` in the slice.
---@param shape tensa.Integers
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param dy tensa.Tensor
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice_grad(shape, begin, stop, strides, dy, masks) end
