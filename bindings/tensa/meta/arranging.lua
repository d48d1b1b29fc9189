---@meta
-- Arranging

---@class tensa.GridOptions
---@field indexing? "xy"|"ij" `"xy"`, the default, swaps the first two axes

---@class tensa.WindowOptions
---@field step? integer from one window's start to the next; 1 by default

---@class tensa
local tensa = {}

--- For each vector, a grid that repeats it along the others' axes.
--- ```lua
--- local x, y = tensa.meshgrid(tensa.range(1, 3), tensa.range(1, 2))
--- print(x + 10 * y)
--- --> {{11, 12, 13},
--- -->  {21, 22, 23}}
--- --> {2, 3} int64 on cpu
--- ```
---@param ... tensa.Tensor|tensa.GridOptions
---@return tensa.Tensor ...
function tensa.meshgrid(...) end

---@class tensa.Methods
local methods = {}

--- Zeros with the tensor's shape, and by default its dtype and device.
--- ```lua
--- print(tensa.range(1, 3):zeros_like())
--- --> {0, 0, 0}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function methods.zeros_like(t, dtype, device) end

--- Ones with the tensor's shape, and by default its dtype and device.
--- ```lua
--- print(tensa.range(1, 3):ones_like "float32")
--- --> {1.0, 1.0, 1.0}
--- --> {3} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function methods.ones_like(t, dtype, device) end

--- One value in the tensor's shape, and by default its dtype and device.
--- ```lua
--- print(tensa.range(1, 3):full_like(7))
--- --> {7, 7, 7}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param value tensa.Scalar|string
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function methods.full_like(t, value, dtype, device) end

--- Clears the last two axes above diagonal `k`. The main one is 0, and higher ones are positive.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, 3):tril())
--- --> {{1, 0, 0},
--- -->  {4, 5, 0}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function methods.tril(t, k) end

--- Clears the last two axes below diagonal `k`.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, 3):triu(1))
--- --> {{0, 2, 3},
--- -->  {0, 0, 6}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function methods.triu(t, k) end

--- A copy of a matrix's diagonal `k`, or a matrix with a vector on that diagonal.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, 3):diag():diag())
--- --> {{1, 0},
--- -->  {0, 5}}
--- --> {2, 2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function methods.diag(t, k) end

--- Adds a last axis that is 1 at each label and 0 elsewhere. Labels count from 0.
--- ```lua
--- print(tensa.tensor { 2, 0 }:one_hot(3))
--- --> {{0.0, 0.0, 1.0},
--- -->  {1.0, 0.0, 0.0}}
--- --> {2, 3} float32 on cpu
--- ```
---@param labels tensa.Tensor
---@param classes? integer one more than the largest label by default
---@param dtype? tensa.Dtype `float32` by default
---@return tensa.Tensor
function methods.one_hot(labels, classes, dtype) end

--- A view with some axes in new places, and the others in their order.
--- ```lua
--- print(table.concat(tensa.zeros { 4, 5, 3 }:moveaxis(-1, 1).shape, " ")) --> 3 4 5
--- ```
---@param t tensa.Tensor
---@param source integer|integer[]
---@param destination integer|integer[]
---@return tensa.Tensor
function methods.moveaxis(t, source, destination) end

--- Shifts elements along axes, or else in row-major order. Those that leave come back at the start.
--- ```lua
--- print(tensa.range(1, 5):roll(2))
--- --> {4, 5, 1, 2, 3}
--- --> {5} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param shift integer|integer[]
---@param axes? integer|integer[]
---@return tensa.Tensor
function methods.roll(t, shift, axes) end

--- Repeats each element along an axis, or else in a flat result. The name is a keyword of Lua, so
--- it needs brackets.
--- ```lua
--- print(tensa["repeat"](tensa.range(1, 3), { 2, 0, 3 }))
--- --> {1, 1, 3, 3, 3}
--- --> {5} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param counts integer|integer[]|tensa.Tensor one for all, or one for each position
---@param axis? integer
---@return tensa.Tensor
methods["repeat"] = function(t, counts, axis) end

--- A view for each position along an axis, the first by default.
--- ```lua
--- local _, second = tensa.range(1, 6):reshape(2, 3):unstack(2)
--- print(second)
--- --> {2, 5}
--- --> {2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor ...
function methods.unstack(t, axis) end

--- A view that is turned by quarters, from the first of two axes toward the second.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, 3):rot90())
--- --> {{3, 6},
--- -->  {2, 5},
--- -->  {1, 4}}
--- --> {3, 2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param turns? integer 1 by default
---@param axes? integer[] `{1, 2}` by default
---@return tensa.Tensor
function methods.rot90(t, turns, axes) end

--- Sliding windows along an axis, as a view with a new last axis. Windows that overlap cannot be
--- written to.
--- ```lua
--- print(tensa.range(1, 5):windows(3):mean(-1))
--- --> {2.0, 3.0, 4.0}
--- --> {3} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param size integer
---@param axis? integer|tensa.WindowOptions
---@param options? tensa.WindowOptions
---@return tensa.Tensor
function methods.windows(t, size, axis, options) end
