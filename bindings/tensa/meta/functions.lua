---@meta
-- More elementwise functions

---@class tensa.CloseOptions
---@field rtol? number 1e-5 by default
---@field atol? number 1e-8 by default
---@field equal_nan? boolean counts two NaNs as close

---@class tensa.NanOptions
---@field nan? number 0 by default
---@field posinf? number the dtype's largest by default
---@field neginf? number the dtype's lowest by default

---@class tensa.Methods
local methods = {}

--- The inverse sine, in radians.
--- ```lua
--- print(tensa.tensor { 0, 0.5, 1 }:asin())
--- --> {0.0000, 0.5236, 1.5708}
--- --> {3} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.asin(x) end

--- The inverse cosine, in radians.
--- ```lua
--- print(tensa.tensor { 1, 0, -1 }:acos())
--- --> {0.0000, 1.5708, 3.1416}
--- --> {3} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.acos(x) end

--- The inverse tangent, in radians.
--- ```lua
--- print(tensa.tensor { 0, 1 }:atan())
--- --> {0.0000, 0.7854}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.atan(x) end

--- The angle of the point (x, y), from -pi to pi.
--- ```lua
--- print(tensa.atan2({ 1, 1 }, { 1, -1 }))
--- --> {0.7854, 2.3562}
--- --> {2} float32 on cpu
--- ```
---@param y tensa.Operand
---@param x tensa.Operand
---@return tensa.Tensor
function methods.atan2(y, x) end

--- The hyperbolic sine.
--- ```lua
--- print(tensa.tensor { 0, 1 }:sinh())
--- --> {0.0000, 1.1752}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sinh(x) end

--- The hyperbolic cosine.
--- ```lua
--- print(tensa.tensor { 0, 1 }:cosh())
--- --> {1.0000, 1.5431}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.cosh(x) end

--- The inverse hyperbolic sine.
--- ```lua
--- print(tensa.tensor { 0, 1 }:asinh())
--- --> {0.0000, 0.8814}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.asinh(x) end

--- The inverse hyperbolic cosine.
--- ```lua
--- print(tensa.tensor { 1, 2 }:acosh())
--- --> {0.000, 1.317}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.acosh(x) end

--- The inverse hyperbolic tangent.
--- ```lua
--- print(tensa.tensor { 0, 0.5 }:atanh())
--- --> {0.0000, 0.5493}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.atanh(x) end

--- Each element times itself. Unlike `x ^ 2`, this keeps integers.
--- ```lua
--- print(tensa.tensor { 2, -3 }:square())
--- --> {4, 9}
--- --> {2} int64 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.square(x) end

--- One over each element.
--- ```lua
--- print(tensa.tensor { 2, 4 }:reciprocal())
--- --> {0.50, 0.25}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.reciprocal(x) end

--- `sqrt(a^2 + b^2)`, without overflow on the way.
--- ```lua
--- print(tensa.hypot({ 3, 5 }, { 4, 12 }))
--- --> { 5.0, 13.0}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.hypot(a, b) end

--- `log(exp(a) + exp(b))`, without overflow on the way.
--- ```lua
--- print(tensa.logaddexp({ 0, 100 }, 0))
--- --> {  0.6931, 100.0000}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.logaddexp(a, b) end

--- The smaller of each pair; NaN loses.
--- ```lua
--- print(tensa.fmin({ 1, 0 / 0, 5 }, 3))
--- --> {1.0, 3.0, 3.0}
--- --> {3} float32 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.fmin(a, b) end

--- The larger of each pair; NaN loses.
--- ```lua
--- print(tensa.fmax({ 1, 0 / 0, 5 }, 3))
--- --> {3.0, 3.0, 5.0}
--- --> {3} float32 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.fmax(a, b) end

--- The size of `a` with the sign of `b`.
--- ```lua
--- print(tensa.copysign({ 1, -2 }, { -1, 1 }))
--- --> {-1.0,  2.0}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.copysign(a, b) end

--- Whether the sign is negative, as it is for -0.0.
--- ```lua
--- print(tensa.tensor { 1, -0.0, -2 }:signbit())
--- --> {false,  true,  true}
--- --> {3} bool on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.signbit(x) end

--- The float next to `a` in the direction of `b`.
--- ```lua
--- print(tensa.tensor(1, "float16"):nextafter(2):item()) --> 1.0009765625
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.nextafter(a, b) end

--- The argument of a complex number, from -pi to pi.
--- ```lua
--- print(tensa.complex({ 1, 0 }, 1):angle())
--- --> {0.7854, 1.5708}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.angle(x) end

--- Whether `|a - b| <= atol + rtol * |b|`, for each pair.
--- ```lua
--- print(tensa.tensor { 1, 1.5 }:isclose(1.000001))
--- --> { true, false}
--- --> {2} bool on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@param options? tensa.CloseOptions
---@return tensa.Tensor
function methods.isclose(a, b, options) end

--- Replaces NaNs and infinities by finite numbers.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, math.huge }:nan_to_num { posinf = 9 })
--- --> {1.0, 0.0, 9.0}
--- --> {3} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param options? tensa.NanOptions
---@return tensa.Tensor
function methods.nan_to_num(t, options) end
