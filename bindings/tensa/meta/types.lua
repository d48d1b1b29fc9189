---@meta
-- Tensors and argument types

-- Nothing in this folder runs. Editors read it, and so does tensa.internal.help.annotations, for
-- `help` and docs/reference. After a change, run scripts/write-reference.

--- The type of a tensor's elements.
---@alias tensa.Dtype
---| "bool"
---| "uint8"
---| "int8"
---| "uint16"
---| "int16"
---| "uint32"
---| "int32"
---| "uint64"
---| "int64"
---| "float16"
---| "bfloat16"
---| "float32"
---| "float64"
---| "complex64"
---| "complex128"
---| "float8_e5m2"
---| "float8_e4m3fn"
---| "float8_e5m2fnuz"
---| "float8_e4m3fnuz"
---| "float8_e8m0fnu"
---| "string"

--- `"cpu"`, `"opencl"` or `"opencl:N"`.
---@alias tensa.Device string

--- A shape or a list of axes: a list, an int32 or int64 vector, or a single integer.
---@alias tensa.Integers integer[]|tensa.Tensor|integer

--- A number, a boolean, a string, or a complex number as `{re = 1, im = 2}`.
---@alias tensa.Scalar number|boolean|string|{ re: number, im: number }

--- A tensor, a scalar or a nested table.
---@alias tensa.Operand tensa.Tensor|tensa.Scalar|any[]

--- A position, which drops its axis; a range `{first, last, step}` with both ends included; `{}`
--- for a whole axis; `"..."` for as many as needed; or `"new"` for a new axis of size 1.
---@alias tensa.Entry integer|integer[]|"..."|"new"

--- An index in Python's spelling, from `tensa.py`.
---@class tensa.PythonIndex

--- A view of elements on one device. Every method `t:f(...)` is also `tensa.f(t, ...)`.
--- Lua's arithmetic and bitwise operators work on the elements, and broadcast. `t[i]`, `t[{a, b}]`
--- and `t[mask]` read or write a part, and `#t` is the first size.
--- ```lua
--- local t = tensa.tensor { { 1, 2, 3 }, { 4, 5, 6 } }
--- t[t:gt(4)] = 0
--- print(t[{ {}, { 1, 2 } }] * 2) -- every row, columns 1 and 2
--- --> {{2, 4},
--- -->  {8, 0}}
--- --> {2, 2} int64 on cpu
--- ```
---@class tensa.Tensor: tensa.Methods
---@field shape integer[] the size of each axis
---@field strides integer[] the step along each axis, in elements
---@field ndim integer the number of axes
---@field size integer the number of elements
---@field dtype tensa.Dtype
---@field device tensa.Device
---@field [integer|table|tensa.PythonIndex|tensa.Tensor] any
---@operator len: integer
---@operator unm: tensa.Tensor
---@operator bnot: tensa.Tensor
---@operator add(tensa.Operand): tensa.Tensor
---@operator sub(tensa.Operand): tensa.Tensor
---@operator mul(tensa.Operand): tensa.Tensor
---@operator div(tensa.Operand): tensa.Tensor
---@operator idiv(tensa.Operand): tensa.Tensor
---@operator mod(tensa.Operand): tensa.Tensor
---@operator pow(tensa.Operand): tensa.Tensor
---@operator band(tensa.Operand): tensa.Tensor
---@operator bor(tensa.Operand): tensa.Tensor
---@operator bxor(tensa.Operand): tensa.Tensor
---@operator shl(tensa.Operand): tensa.Tensor
---@operator shr(tensa.Operand): tensa.Tensor
