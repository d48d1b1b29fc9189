---@meta
--- Declarations for editors and the type checker. Nothing in this folder runs.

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

--- "cpu", "opencl" or "opencl:N".
---@alias tensa.Device string

--- A shape or a list of axes: a list, an int32 or int64 vector, or a single integer.
---@alias tensa.Integers integer[]|tensa.Tensor|integer

---@alias tensa.Scalar number|boolean|{ re: number, im: number }

--- A tensor, a scalar or a nested table.
---@alias tensa.Operand tensa.Tensor|tensa.Scalar|any[]

--- A position, a range `{first, last, step}`, "..." or "new".
---@alias tensa.Entry integer|integer[]|"..."|"new"

--- An index in Python's spelling, from `tensa.py`.
---@class tensa.PythonIndex

--- A view of elements on one device. Every method `t:f(...)` is also `tensa.f(t, ...)`.
---@class tensa.Tensor: tensa.Methods
---@field shape integer[]
---@field strides integer[] in elements
---@field ndim integer
---@field size integer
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
