---@meta
-- Shapes and slices

---@class tensa.Methods
local methods = {}

--- The same elements in another shape, in which one size may be -1. It is a view if the strides
--- allow one, else a copy.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, -1))
--- --> {{1, 2, 3},
--- -->  {4, 5, 6}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param ... tensa.Integers the shape, as a list or spread out
---@return tensa.Tensor
function methods.reshape(t, ...) end

--- Merges the axes from `first` to `last`, all by default.
--- ```lua
--- print(table.concat(tensa.zeros { 8, 3, 4 }:flatten(2, 3).shape, " ")) --> 8 12
--- ```
---@param t tensa.Tensor
---@param first? integer
---@param last? integer
---@return tensa.Tensor
function methods.flatten(t, first, last) end

--- A view whose `axis` is a new one of size 1: 1 is first, and -1 last.
--- ```lua
--- print(tensa.range(1, 3):expand_dims(1))
--- --> {{1, 2, 3}}
--- --> {1, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis integer
---@return tensa.Tensor
function methods.expand_dims(t, axis) end

--- A view without these axes of size 1, or without all such axes.
--- ```lua
--- print(table.concat(tensa.zeros { 1, 3, 1, 4 }:squeeze().shape, " ")) --> 3 4
--- ```
---@param t tensa.Tensor
---@param ... tensa.Integers the axes, as a list or spread out
---@return tensa.Tensor
function methods.squeeze(t, ...) end

--- A view with these axes, or all axes, running backwards.
--- ```lua
--- print(tensa.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:reverse(2))
--- --> {{3, 2, 1},
--- -->  {6, 5, 4}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param ... tensa.Integers the axes, as a list or spread out
---@return tensa.Tensor
function methods.reverse(t, ...) end

--- A view with its axes in this order.
--- ```lua
--- local photo = tensa.zeros({ 48, 64, 3 }, "uint8")
--- print(table.concat(photo:permute(3, 1, 2).shape, " ")) --> 3 48 64
--- ```
---@param t tensa.Tensor
---@param ... tensa.Integers the axes, as a list or spread out
---@return tensa.Tensor
function methods.permute(t, ...) end

--- A view with two axes swapped, the last two by default.
--- ```lua
--- print(tensa.tensor { { 1, 2 }, { 3, 4 } }:transpose())
--- --> {{1, 3},
--- -->  {2, 4}}
--- --> {2, 2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param a? integer
---@param b? integer
---@return tensa.Tensor
function methods.transpose(t, a, b) end

--- A view that repeats axes of size 1 to fill a shape.
--- ```lua
--- print(tensa.range(1, 3):broadcast_to(2, 3))
--- --> {{1, 2, 3},
--- -->  {1, 2, 3}}
--- --> {2, 3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param ... tensa.Integers the shape, as a list or spread out
---@return tensa.Tensor
function methods.broadcast_to(t, ...) end

--- A view, from one entry per axis. Axes left over are kept whole. `t[{a, b}]` is the same as
--- `t:slice(a, b)`, except that a single element comes back as a Lua value.
--- ```lua
--- local x = tensa.tensor { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } }
--- print(x:slice(2, { 2, -1 })) -- row 2, from column 2 to the last
--- --> {6, 7, 8}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param ... tensa.Entry|tensa.PythonIndex
---@return tensa.Tensor
function methods.slice(t, ...) end

--- Views of consecutive parts along an axis, the first by default.
--- ```lua
--- local parts = tensa.range(1, 5):split { 2, 3 }
--- print(parts[2])
--- --> {3, 4, 5}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param sizes integer[]|tensa.Tensor
---@param axis? integer
---@return tensa.Tensor[]
function methods.split(t, sizes, axis) end

---@class tensa
local tensa = {}

--- An index with Python's meaning, such as `"::2, ..., None, -1"`: from 0, with ends excluded.
--- ```lua
--- print(tensa.range(1, 6)[tensa.py "1:5:2"])
--- --> {2, 4}
--- --> {2} int64 on cpu
--- ```
---@param text string
---@return tensa.PythonIndex
function tensa.py(text) end
