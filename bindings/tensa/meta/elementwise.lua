---@meta
-- Elementwise operations

---@class tensa.Methods
local methods = {}

--- The magnitude of each element.
--- ```lua
--- print(tensa.tensor { -2, 0, 3 }:abs())
--- --> {2, 0, 3}
--- --> {3} int64 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.abs(x) end

--- -1, 0 or 1 for each element; NaN stays.
--- ```lua
--- print(tensa.tensor { -2, 0, 3 }:sign())
--- --> {-1,  0,  1}
--- --> {3} int64 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sign(x) end

--- Rounds down.
--- ```lua
--- print(tensa.tensor { -1.5, 2.7 }:floor())
--- --> {-2.0,  2.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.floor(x) end

--- Rounds up.
--- ```lua
--- print(tensa.tensor { -1.5, 2.2 }:ceil())
--- --> {-1.0,  3.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.ceil(x) end

--- Rounds toward zero.
--- ```lua
--- print(tensa.tensor { -1.7, 2.7 }:trunc())
--- --> {-1.0,  2.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.trunc(x) end

--- Rounds to the nearest whole number, with ties to even.
--- ```lua
--- print(tensa.tensor { 0.5, 1.5, 2.5, 2.6 }:round())
--- --> {0.0, 2.0, 2.0, 3.0}
--- --> {4} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.round(x) end

--- The square root, correctly rounded.
--- ```lua
--- print(tensa.tensor { 2, 9 }:sqrt())
--- --> {1.4142, 3.0000}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sqrt(x) end

--- e to the power of each element.
--- ```lua
--- print(tensa.tensor { 0, 1 }:exp())
--- --> {1.0000, 2.7183}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.exp(x) end

--- `exp(x) - 1`, accurate near 0.
--- ```lua
--- print(tensa.tensor { 1e-10, 1 }:expm1())
--- --> {1.0000e-10, 1.7183e+00}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.expm1(x) end

--- The natural logarithm.
--- ```lua
--- print(tensa.tensor { 1, 10 }:log())
--- --> {0.0000, 2.3026}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log(x) end

--- `log(1 + x)`, accurate near 0.
--- ```lua
--- print(tensa.tensor { 1e-10, 2 }:log1p())
--- --> {1.0000e-10, 1.0986e+00}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log1p(x) end

--- The logarithm to base 2.
--- ```lua
--- print(tensa.tensor { 1, 8, 1024 }:log2())
--- --> { 0.0,  3.0, 10.0}
--- --> {3} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log2(x) end

--- The logarithm to base 10.
--- ```lua
--- print(tensa.tensor { 1, 1000 }:log10())
--- --> {0.0, 3.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.log10(x) end

--- The sine, of radians.
--- ```lua
--- print(tensa.tensor { 0, math.pi / 6 }:sin())
--- --> {0.0, 0.5}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sin(x) end

--- The cosine, of radians.
--- ```lua
--- print(tensa.tensor { 0, math.pi / 3 }:cos())
--- --> {1.0, 0.5}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.cos(x) end

--- The tangent, of radians.
--- ```lua
--- print(tensa.tensor { 0, math.pi / 4 }:tan())
--- --> {0.0, 1.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.tan(x) end

--- The hyperbolic tangent.
--- ```lua
--- print(tensa.tensor { 0, 1, 20 }:tanh())
--- --> {0.0000, 0.7616, 1.0000}
--- --> {3} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.tanh(x) end

--- The logistic function, `1 / (1 + exp(-x))`.
--- ```lua
--- print(tensa.tensor { -2, 0, 2 }:sigmoid())
--- --> {0.1192, 0.5000, 0.8808}
--- --> {3} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.sigmoid(x) end

--- The error function.
--- ```lua
--- print(tensa.tensor { 0, 1 }:erf())
--- --> {0.0000, 0.8427}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.erf(x) end

--- The real parts.
--- ```lua
--- print(tensa.complex({ 1, 2 }, { 3, 4 }):real())
--- --> {1.0, 2.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.real(x) end

--- The imaginary parts.
--- ```lua
--- print(tensa.complex({ 1, 2 }, { 3, 4 }):imag())
--- --> {3.0, 4.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.imag(x) end

--- The complex conjugates.
--- ```lua
--- print(tensa.complex({ 1, 2 }, { 3, -4 }):conj())
--- --> {1.0-3.0i, 2.0+4.0i}
--- --> {2} complex64 on cpu
--- ```
---@param x tensa.Operand
---@return tensa.Tensor
function methods.conj(x) end

--- The smaller of each pair; NaN wins.
--- ```lua
--- print(tensa.minimum({ 1, 5 }, { 4, 2 }))
--- --> {1, 2}
--- --> {2} int64 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.minimum(a, b) end

--- The larger of each pair; NaN wins.
--- ```lua
--- print(tensa.tensor { -1, 5 }:maximum(0))
--- --> {0, 5}
--- --> {2} int64 on cpu
--- ```
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.maximum(a, b) end

--- Complex numbers from their parts.
--- ```lua
--- print(tensa.complex({ 1, 2 }, { 3, -4 }))
--- --> {1.0+3.0i, 2.0-4.0i}
--- --> {2} complex64 on cpu
--- ```
---@param re tensa.Operand
---@param im tensa.Operand
---@return tensa.Tensor
function methods.complex(re, im) end

--- Limits each element to the range from `low` to `high`. One of them may be nil, or infinite.
--- ```lua
--- print(tensa.range(1, 5):clamp(2, 4))
--- --> {2, 2, 3, 4, 4}
--- --> {5} int64 on cpu
--- ```
---@param x tensa.Operand
---@param low? tensa.Operand
---@param high? tensa.Operand
---@return tensa.Tensor
function methods.clamp(x, low, high) end

--- `a` where the bool condition is true, else `b`.
--- ```lua
--- local x = tensa.range(1, 4)
--- print(tensa.where(x:gt(2), x, 0))
--- --> {0, 0, 3, 4}
--- --> {4} int64 on cpu
--- ```
---@param condition tensa.Operand
---@param a tensa.Operand
---@param b tensa.Operand
---@return tensa.Tensor
function methods.where(condition, a, b) end

---@class tensa
local tensa = {}

--- Makes a function of casts, elementwise operations and a last reduction run in one pass.
--- ```lua
--- local distance = tensa.fuse(function(a, b) return (a - b):abs():sum() end)
--- print(distance(tensa.tensor { 1, 5 }, tensa.tensor { 4, 3 })) --> 5
--- ```
---@param f function
---@return function
function tensa.fuse(f) end
