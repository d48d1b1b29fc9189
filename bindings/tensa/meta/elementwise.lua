---@meta

---@class tensa.Methods
local methods = {}

--- The magnitude of each element.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.abs(x) end

--- -1, 0 or 1 for each element; NaN stays.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sign(x) end

--- Rounds down.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.floor(x) end

--- Rounds up.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.ceil(x) end

--- Rounds toward zero.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.trunc(x) end

--- Rounds to the nearest whole number, with ties to even.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.round(x) end

--- The square root, correctly rounded.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sqrt(x) end

--- e to the power of each element.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.exp(x) end

--- exp(x) - 1, accurate near 0.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.expm1(x) end

--- The natural logarithm.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log(x) end

--- log(1 + x), accurate near 0.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log1p(x) end

--- The logarithm to base 2.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log2(x) end

--- The logarithm to base 10.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log10(x) end

--- The sine, of radians.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sin(x) end

--- The cosine, of radians.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.cos(x) end

--- The tangent, of radians.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.tan(x) end

--- The hyperbolic tangent.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.tanh(x) end

--- 1 / (1 + exp(-x)).
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sigmoid(x) end

--- The error function.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.erf(x) end

--- True where an element is NaN.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isnan(x) end

--- True where an element is infinite.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isinf(x) end

--- True where an element is neither infinite nor NaN.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.isfinite(x) end

--- The real parts.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.real(x) end

--- The imaginary parts.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.imag(x) end

--- The complex conjugates.
---@param x tensa.Operand
---@return tensa.Tensor
function methods.conj(x) end

--- True where a == b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.eq(a, b) end

--- True where a ~= b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.ne(a, b) end

--- True where a < b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.lt(a, b) end

--- True where a <= b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.le(a, b) end

--- True where a > b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.gt(a, b) end

--- True where a >= b.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.ge(a, b) end

--- The smaller of each pair; NaN wins.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.minimum(a, b) end

--- The larger of each pair; NaN wins.
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.maximum(a, b) end

--- Complex numbers from their parts.
---@param re tensa.Operand
---@param im tensa.Operand
---@return tensa.Tensor
function methods.complex(re, im) end

--- Limits each element. One of the bounds may be nil.
---@param x tensa.Operand
---@param low? tensa.Operand
---@param high? tensa.Operand
---@return tensa.Tensor
function methods.clamp(x, low, high) end

--- `a` where the bool condition is true, else `b`.
---@param condition tensa.Operand
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.where(condition, a, b) end

--- Whether the shapes are the same and all elements compare equal.
---@param a tensa.Operand
---@param b tensa.Operand
---@return boolean
function methods.equal(a, b) end

--- Whether |a - b| <= atol + rtol * |b| everywhere. The defaults are 1e-8 and 1e-5.
---@param a tensa.Operand
---@param b tensa.Operand
---@param options? { rtol?: number, atol?: number }
---@return boolean
function methods.allclose(a, b, options) end
