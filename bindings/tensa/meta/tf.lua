---@meta
-- TensorFlow's operations

--- Bit `i` of a mask, counted from 0, applies to entry `i` of the slice.
---@class tensa.Masks
---@field begin_mask? integer ignores `begin`, and starts at the edge
---@field end_mask? integer ignores `stop`, and runs to the edge
---@field ellipsis_mask? integer stands for as many whole axes as needed
---@field new_axis_mask? integer adds an axis of size 1
---@field shrink_axis_mask? integer takes position `begin`, and drops the axis

--- TensorFlow's raw operations: positions count from 0, and ends are excluded.
---@class tensa.TensorFlow
local tf = {}

--- TensorFlow's Cast: the elements as another dtype.
--- ```lua
--- print(tensa.tf.cast(tensa.tensor { 1.8, 2.2 }, "int32"))
--- --> {1, 2}
--- --> {2} int32 on cpu
--- ```
---@param x tensa.Tensor
---@param dtype tensa.Dtype
---@return tensa.Tensor
function tf.cast(x, dtype) end

--- TensorFlow's Reshape: the same elements in another shape. One size may be -1.
--- ```lua
--- print(tensa.tf.reshape(tensa.range(1, 4), { -1, 2 }))
--- --> {{1, 2},
--- -->  {3, 4}}
--- --> {2, 2} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param shape tensa.Integers
---@return tensa.Tensor
function tf.reshape(x, shape) end

--- TensorFlow's ExpandDims: a new axis of size 1, counted from 0.
--- ```lua
--- print(tensa.tf.expand_dims(tensa.range(1, 3), 0))
--- --> {{1, 2, 3}}
--- --> {1, 3} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param dim tensa.Integers
---@return tensa.Tensor
function tf.expand_dims(x, dim) end

--- TensorFlow's Reverse, with one boolean per axis.
--- ```lua
--- print(tensa.tf.reverse(tensa.tensor { { 1, 2 }, { 3, 4 } }, { true, false }))
--- --> {{3, 4},
--- -->  {1, 2}}
--- --> {2, 2} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param dims boolean[]|tensa.Tensor
---@return tensa.Tensor
function tf.reverse(x, dims) end

--- TensorFlow's ReverseV2, with a list of axes counted from 0.
--- ```lua
--- print(tensa.tf.reverse_v2(tensa.tensor { { 1, 2 }, { 3, 4 } }, { 1 }))
--- --> {{2, 1},
--- -->  {4, 3}}
--- --> {2, 2} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param axes tensa.Integers
---@return tensa.Tensor
function tf.reverse_v2(x, axes) end

--- TensorFlow's StridedSlice: from `begin` up to but not including `stop`, counted from 0.
--- ```lua
--- print(tensa.tf.strided_slice(tensa.range(1, 6), { 1 }, { 0 }, { 2 }, { end_mask = 1 }))
--- --> {2, 4, 6}
--- --> {3} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice(x, begin, stop, strides, masks) end

--- TensorFlow's StridedSliceAssign: writes `value` into a slice of `x`, and returns `x`.
--- ```lua
--- print(tensa.tf.strided_slice_assign(tensa.range(1, 4), { 1 }, { 3 }, { 1 }, { 8, 9 }))
--- --> {1, 8, 9, 4}
--- --> {4} int64 on cpu
--- ```
---@param x tensa.Tensor
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param value tensa.Operand
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice_assign(x, begin, stop, strides, value, masks) end

--- TensorFlow's StridedSliceGrad: zeros, with `dy` in the slice.
--- ```lua
--- print(tensa.tf.strided_slice_grad({ 4 }, { 1 }, { 3 }, { 1 }, tensa.tensor { 8, 9 }))
--- --> {0, 8, 9, 0}
--- --> {4} int64 on cpu
--- ```
---@param shape tensa.Integers
---@param begin tensa.Integers
---@param stop tensa.Integers
---@param strides tensa.Integers
---@param dy tensa.Tensor
---@param masks? tensa.Masks
---@return tensa.Tensor
function tf.strided_slice_grad(shape, begin, stop, strides, dy, masks) end
