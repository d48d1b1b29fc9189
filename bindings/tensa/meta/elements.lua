---@meta
-- Elements, casts and copies

---@class tensa.Methods
local methods = {}

--- One element, from one position per axis. A complex one is two results.
--- ```lua
--- print(tensa.tensor { { 1, 2 }, { 3, 4 } }:get(2, 1)) --> 3
--- ```
---@param t tensa.Tensor
---@param ... integer
---@return any value
---@return number? imaginary
function methods.get(t, ...) end

--- Writes one element: the positions, then the value. Returns the tensor.
--- ```lua
--- print(tensa.range(1, 3):set(2, 9))
--- --> {1, 9, 3}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param ... tensa.Scalar
---@return tensa.Tensor
function methods.set(t, ...) end

--- Writes a value, broadcast, through the view, and returns the view. `t[index] = value` does the
--- same to a slice.
--- ```lua
--- local x = tensa.range(1, 4)
--- x:slice { 2, 3 }:assign(0)
--- print(x)
--- --> {1, 0, 0, 4}
--- --> {4} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param value tensa.Operand
---@return tensa.Tensor
function methods.assign(t, value) end

--- The only element. A complex one is two results.
--- ```lua
--- print(tensa.tensor { { 42 } }:item()) --> 42
--- ```
---@param t tensa.Tensor
---@return any value
---@return number? imaginary
function methods.item(t) end

--- The elements as a nested table, or as a single value at rank 0.
--- ```lua
--- print(table.concat(tensa.range(1, 3):to_table(), "+")) --> 1+2+3
--- ```
---@param t tensa.Tensor
---@return any
function methods.to_table(t) end

--- The elements as a string of bytes, in row-major order and little-endian.
--- ```lua
--- print(tensa.tensor({ 76, 117, 97 }, "uint8"):to_bytes()) --> Lua
--- ```
---@param t tensa.Tensor
---@return string
function methods.to_bytes(t) end

--- A new tensor of this dtype. `saturate` clamps what would wrap or overflow.
--- ```lua
--- print(tensa.tensor { -5, 100, 300 }:cast("uint8", { saturate = true }))
--- --> {  0, 100, 255}
--- --> {3} uint8 on cpu
--- ```
---@param t tensa.Tensor
---@param dtype tensa.Dtype
---@param options? { saturate?: boolean }
---@return tensa.Tensor
function methods.cast(t, dtype, options) end

--- A view of the same bits as another dtype of the same size.
--- ```lua
--- print(("%x"):format(tensa.tensor(1.0):bitcast "uint32":item())) --> 3f800000
--- ```
---@param t tensa.Tensor
---@param dtype tensa.Dtype
---@return tensa.Tensor
function methods.bitcast(t, dtype) end

--- A row-major copy.
--- ```lua
--- local x = tensa.range(1, 3)
--- x:clone():assign(0)
--- print(x[1]) --> 1
--- ```
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.clone(t) end

--- The tensor in row-major order. It shares storage if it is so already.
--- ```lua
--- local x = tensa.zeros { 2, 3 }:transpose()
--- print(table.concat(x.strides, " "))              --> 1 3
--- print(table.concat(x:contiguous().strides, " ")) --> 2 1
--- ```
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.contiguous(t) end

--- Whether the elements lie in row-major order without gaps.
--- ```lua
--- print(tensa.zeros { 2, 3 }:transpose():is_contiguous()) --> false
--- ```
---@param t tensa.Tensor
---@return boolean
function methods.is_contiguous(t) end
