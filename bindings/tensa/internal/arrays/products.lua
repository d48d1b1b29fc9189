--- Products and sums over pairs of axes, as matrix products.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local products = {}

--- The second factor may be a Lua value, which takes the first's dtype unless its kind is higher.
---@param a any
---@param b any
---@return tensa.Tensor, tensa.Tensor
local function factors(a, b)
  dtypes.check_numeric(arguments.tensor(a, "the first operand").dtype)
  if type(b) == "table" or type(b) == "number" then b = tensa.ones({}, a.dtype, a.device) * b end
  return a, arguments.tensor(b, "the second operand")
end

---@param a tensa.Tensor
---@param b tensa.Operand
---@param paired? integer|(integer|integer[])[]
---@return any
function products.tensordot(a, b, paired)
  local given = b
  a, b = factors(a, b)
  if type(paired) ~= "table" then
    local count = arguments.count(paired, "the number of axes", 2)
    checks.expect(count <= math.min(a.ndim, b.ndim), "the number of axes", "at most either rank",
      count)
    paired = { {}, {} }
    for axis = 1, count do
      paired[1][axis], paired[2][axis] = a.ndim - count + axis, axis
    end
  end
  checks.expect(paired[1] and paired[2] and not paired[3], "the axes", "a number or two lists",
    paired)
  local summed_a, kept_a = arguments.axes(paired[1], a.ndim)
  local summed_b, kept_b = arguments.axes(paired[2], b.ndim)
  local sizes_a = table.concat((axes.sizes(a, summed_a)), ", ")
  local sizes_b = table.concat((axes.sizes(b, summed_b)), ", ")
  if sizes_a ~= sizes_b then
    errors.fail("the summed axes of %s and %s differ in size: {%s} and {%s}",
      arguments.show_shape(a), arguments.show_shape(b), sizes_a, sizes_b)
  end
  local right = axes.grouped(b, summed_b, kept_b) ---@type tensa.Operand
  if type(given) == "table" and a.dtype ~= b.dtype and b.dtype == "float32" and b.size > 0 then
    -- As Lua floats, it does not round the integers that it meets.
    right = axes.grouped(tensa.tensor(given, "float64"), summed_b, kept_b):to_table()
  end
  local product = axes.grouped(a, kept_a, summed_a):matmul(right)
  local shape = axes.joined(axes.sizes(a, kept_a), (axes.sizes(b, kept_b)))
  return dtypes.deliver(product:reshape(shape))
end

---@param a tensa.Tensor
---@param b tensa.Operand
---@return any
function products.dot(a, b)
  local given = b -- as Lua floats, it does not round the integers that it meets
  a, b = factors(a, b)
  if a.ndim == 0 or b.ndim == 0 then return dtypes.deliver(a * given) end
  if b.ndim <= 2 then return dtypes.deliver(a:matmul(given --[[@as table]])) end
  return products.tensordot(a, given, { -1, -2 })
end

---@param a tensa.Tensor
---@param b tensa.Operand
---@return tensa.Tensor
function products.outer(a, b)
  a, b = factors(a, b)
  return a:reshape(a.size, 1) * b:reshape(-1)
end

---@param t tensa.Tensor
---@param k? integer
---@return any
function products.trace(t, k)
  arguments.of_rank(t, "the tensor", 2)
  local diagonal = axes.diagonal(t, arguments.integer(k, "k", 0))
  return t.ndim == 2 and diagonal:sum() or diagonal:sum(-1)
end

return products
