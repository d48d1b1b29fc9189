---@meta
-- Joining and picking

---@class tensa.PickOptions
---@field origin? 0|1 where the positions start; 0 suits labels and token ids

---@class tensa
local tensa = {}

--- Joins tensors along an axis that they have, the first by default.
--- ```lua
--- print(tensa.concat { tensa.range(1, 2), tensa.range(7, 9) })
--- --> {1, 2, 7, 8, 9}
--- --> {5} int64 on cpu
--- ```
---@param tensors tensa.Tensor[]
---@param axis? integer
---@return tensa.Tensor
function tensa.concat(tensors, axis) end

--- Joins tensors along a new axis, the first by default.
--- ```lua
--- print(tensa.stack { tensa.range(1, 2), tensa.range(7, 8) })
--- --> {{1, 2},
--- -->  {7, 8}}
--- --> {2, 2} int64 on cpu
--- ```
---@param tensors tensa.Tensor[]
---@param axis? integer
---@return tensa.Tensor
function tensa.stack(tensors, axis) end

---@class tensa.Methods
local methods = {}

--- The tensor repeated this often along each axis.
--- ```lua
--- print(tensa.range(1, 2):tile { 3 })
--- --> {1, 2, 1, 2, 1, 2}
--- --> {6} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param counts tensa.Integers
---@return tensa.Tensor
function methods.tile(t, counts) end

--- The tensor with a margin of `{before, after}` on each axis.
--- ```lua
--- print(tensa.range(1, 3):pad({ { 2, 1 } }, { mode = "reflect" }))
--- --> {3, 2, 1, 2, 3, 2}
--- --> {6} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param widths integer[][]
---@param options? { mode?: "constant"|"edge"|"reflect", value?: tensa.Scalar }
---@return tensa.Tensor
function methods.pad(t, widths, options) end

--- The elements at these positions along an axis.
--- ```lua
--- print(tensa.tensor { 10, 20, 30 }:take({ 3, 1, 1 }, 1))
--- --> {30, 10, 10}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param positions tensa.Tensor|table|integer
---@param axis? integer|tensa.PickOptions
---@param options? tensa.PickOptions
---@return tensa.Tensor
function methods.take(t, positions, axis, options) end

--- Writes where `take` reads, or without an axis at row-major positions. The last write to a
--- position wins.
--- ```lua
--- print(tensa.zeros(4, "int64"):put({ 1, 3, 1 }, { 7, 8, 9 }))
--- --> {9, 0, 8, 0}
--- --> {4} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param positions tensa.Tensor|table|integer
---@param value tensa.Operand
---@param axis? integer|tensa.PickOptions
---@param options? tensa.PickOptions
---@return tensa.Tensor # `t`
function methods.put(t, positions, value, axis, options) end

--- Picks from each line along an axis, the last by default, at that line's own positions.
--- ```lua
--- local x = tensa.tensor { { 30, 10 }, { 5, 6 } }
--- print(x:take_along_axis(x:argsort(2), 2))
--- --> {{10, 30},
--- -->  { 5,  6}}
--- --> {2, 2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param positions tensa.Tensor|table|integer
---@param axis? integer|tensa.PickOptions
---@param options? tensa.PickOptions
---@return tensa.Tensor
function methods.take_along_axis(t, positions, axis, options) end

--- Writes where `take_along_axis` reads. The last write to a position wins.
--- ```lua
--- print(tensa.zeros({ 2, 3 }, "int64"):put_along_axis({ { 3 }, { 1 } }, 9, 2))
--- --> {{0, 0, 9},
--- -->  {9, 0, 0}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param positions tensa.Tensor|table|integer
---@param value tensa.Operand
---@param axis? integer|tensa.PickOptions
---@param options? tensa.PickOptions
---@return tensa.Tensor # `t`
function methods.put_along_axis(t, positions, value, axis, options) end

--- The positions of the non-zero elements, as `int64 {count, ndim}`.
--- ```lua
--- print(tensa.tensor { { 0, 7 }, { 8, 0 } }:nonzero())
--- --> {{1, 2},
--- -->  {2, 1}}
--- --> {2, 2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.nonzero(t) end
