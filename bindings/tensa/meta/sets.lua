---@meta
-- Sets

---@class tensa.IsinOptions
---@field invert? boolean gives the opposite

---@class tensa.SearchOptions
---@field side? "left"|"right" before any equal values, the default, or after them

---@class tensa.Methods
local methods = {}

--- The distinct numbers or strings, of which all NaNs are one. `values[positions]` is the tensor
--- again.
--- ```lua
--- local values, counts, positions = tensa.tensor { 30, 10, 30 }:unique()
--- print(tensa.stack { values, counts })
--- --> {{10, 30},
--- -->  { 1,  2}}
--- --> {2, 2} int64 on cpu
--- print(positions)
--- --> {2, 1, 2}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@return tensa.Tensor # the values, sorted
---@return tensa.Tensor # how often each occurs
---@return tensa.Tensor # the position of each element among the values
function methods.unique(t) end

--- Whether each number or string is among the members.
--- ```lua
--- print(tensa.range(1, 4):isin { 2, 4, 9 })
--- --> {false,  true, false,  true}
--- --> {4} bool on cpu
--- ```
---@param t tensa.Tensor
---@param members tensa.Operand
---@param options? tensa.IsinOptions
---@return tensa.Tensor
function methods.isin(t, members, options) end

--- The position at which each value would be inserted into a sorted vector. A Lua number gives a
--- Lua number.
--- ```lua
--- print(tensa.tensor { 10, 20, 30 }:searchsorted { 5, 20, 99 })
--- --> {1, 2, 4}
--- --> {3} int64 on cpu
--- ```
---@param sorted tensa.Tensor
---@param values tensa.Operand
---@param options? tensa.SearchOptions
---@return any
function methods.searchsorted(sorted, values, options) end
