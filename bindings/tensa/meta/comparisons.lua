---@meta
-- Comparisons

---@class tensa.Methods
local methods = {}

--- True where `a` equals `b`. Lua's `==` only compares handles.
--- ```lua
--- print(tensa.range(1, 3):eq(2))
--- --> {false,  true, false}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.eq(a, b) end

--- True where `a` differs from `b`.
--- ```lua
--- print(tensa.range(1, 3):ne(2))
--- --> { true, false,  true}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.ne(a, b) end

--- True where `a` is less than `b`.
--- ```lua
--- print(tensa.range(1, 3):lt(2))
--- --> { true, false, false}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.lt(a, b) end

--- True where `a` is at most `b`.
--- ```lua
--- print(tensa.range(1, 3):le(2))
--- --> { true,  true, false}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.le(a, b) end

--- True where `a` is greater than `b`.
--- ```lua
--- print(tensa.range(1, 3):gt(2))
--- --> {false, false,  true}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.gt(a, b) end

--- True where `a` is at least `b`.
--- ```lua
--- print(tensa.range(1, 3):ge(2))
--- --> {false,  true,  true}
--- --> {3} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.ge(a, b) end

--- True where an element is NaN.
--- ```lua
--- print(tensa.tensor { 1, math.huge, 0 / 0 }:isnan())
--- --> {false, false,  true}
--- --> {3} bool on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isnan(x) end

--- True where an element is infinite.
--- ```lua
--- print(tensa.tensor { 1, math.huge, 0 / 0 }:isinf())
--- --> {false,  true, false}
--- --> {3} bool on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isinf(x) end

--- True where an element is neither infinite nor NaN.
--- ```lua
--- print(tensa.tensor { 1, math.huge, 0 / 0 }:isfinite())
--- --> { true, false, false}
--- --> {3} bool on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isfinite(x) end

--- Whether the shapes are the same and all elements compare equal.
--- ```lua
--- print(tensa.range(1, 3):equal { 1, 2, 3 }) --> true
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return boolean
function methods.equal(a, b) end

--- Whether `abs(a - b) <= atol + rtol * abs(b)` everywhere. `atol` is 1e-8 by default, and `rtol`
--- 1e-5.
--- ```lua
--- local x = tensa.tensor { 1.0, 2.0 }
--- print(x:allclose { 1, 2.01 })                  --> false
--- print(x:allclose({ 1, 2.01 }, { atol = 0.1 })) --> true
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@param options? { rtol?: number, atol?: number }
---@return boolean
function methods.allclose(a, b, options) end
