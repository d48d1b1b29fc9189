---@meta
-- Products and norms

---@class tensa.NormOptions
---@field keepdims? boolean keeps the reduced axes, with size 1
---@field ord? number|"fro"|"nuc" as in NumPy: over exactly two axes, it names a matrix norm

---@class tensa
local tensa = {}

--- Multiplies tensors and sums over axes, as an equation in NumPy's notation says. With one operand
--- and no sum, the result is a view.
--- ```lua
--- local x = tensa.range(1, 6):reshape(2, 3)
--- print(tensa.einsum("ij,ij->i", x, x))
--- --> {14, 77}
--- --> {2} int64 on cpu
--- ```
---@param equation string
---@param ... tensa.Tensor
---@return tensa.Reduced
function tensa.einsum(equation, ...) end

---@class tensa.Methods
local methods = {}

--- Sums the products along the last axis of `a` and the only or second-to-last axis of `b`.
--- ```lua
--- print(tensa.range(1, 3):dot { 4, 5, 6 }) --> 32
--- ```
---@param a tensa.Tensor
---@param b tensa.Operand
---@return tensa.Reduced
function methods.dot(a, b) end

--- The matrix of each element of `a` times each of `b`.
--- ```lua
--- print(tensa.range(1, 2):outer { 1, 10, 100 })
--- --> {{  1,  10, 100},
--- -->  {  2,  20, 200}}
--- --> {2, 3} int64 on cpu
--- ```
---@param a tensa.Tensor
---@param b tensa.Operand
---@return tensa.Tensor
function methods.outer(a, b) end

--- Sums the products over pairs of axes: the last few of `a` and the first of `b`, or those of two
--- lists.
--- ```lua
--- local x = tensa.range(1, 6):reshape(2, 3)
--- print(x:tensordot(x, { { 2 }, { 2 } }))
--- --> {{14, 32},
--- -->  {32, 77}}
--- --> {2, 2} int64 on cpu
--- ```
---@param a tensa.Tensor
---@param b tensa.Operand
---@param axes? integer|table 2 by default
---@return tensa.Reduced
function methods.tensordot(a, b, axes) end

--- The sum of diagonal `k` of the last two axes.
--- ```lua
--- print(tensa.range(1, 6):reshape(2, 3):trace()) --> 6
--- ```
---@param t tensa.Tensor
---@param k? integer
---@return tensa.Reduced
function methods.trace(t, k) end

--- The Euclidean length of all elements, or along some axes.
--- ```lua
--- local x = tensa.tensor { 3, -4 }
--- print(x:norm(), x:norm { ord = 1 }) --> 5.0  7.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.NormOptions
---@param options? tensa.NormOptions
---@return tensa.Reduced
function methods.norm(t, axes, options) end
