--- Tensors that are made after others.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local creation = {}

---@param t any
---@param dtype any
---@param device any
---@return tensa.Dtype, tensa.Device
local function form_of(t, dtype, device)
  arguments.tensor(t)
  return dtype == nil and t.dtype or dtype, device == nil and t.device or device
end

---@param t tensa.Tensor
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function creation.zeros_like(t, dtype, device)
  return tensa.zeros(arguments.tensor(t).shape, form_of(t, dtype, device))
end

---@param t tensa.Tensor
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function creation.ones_like(t, dtype, device)
  return tensa.ones(arguments.tensor(t).shape, form_of(t, dtype, device))
end

---@param t tensa.Tensor
---@param value tensa.Scalar
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function creation.full_like(t, value, dtype, device)
  return tensa.full(arguments.tensor(t).shape, value, form_of(t, dtype, device))
end

---@param ... any
---@return tensa.Tensor ...
function creation.meshgrid(...)
  local count = select("#", ...)
  local last = select(math.max(count, 1), ...)
  local has_options = type(last) == "table" and rawget(last, 1) == nil
  local options = arguments.options(has_options and last or nil, { "indexing" })
  local swaps = arguments.choice(options.indexing or "xy", "indexing", { xy = true, ij = false })
  local shape, grids = {}, {}
  for at = 1, has_options and count - 1 or count do
    grids[at] = arguments.of_rank(select(at, ...), "each argument", 1, 1)
    shape[at] = #grids[at]
  end
  for at, vector in ipairs(grids) do
    for _ = at + 1, #grids do
      vector = vector:expand_dims(-1)
    end
    local grid = vector:broadcast_to(shape)
    grids[at] = (swaps and #grids > 1 and grid:transpose(1, 2) or grid):clone()
  end
  return table.unpack(grids)
end

local function keep_where(compare, columns, limits, t, zero)
  return compare(columns, limits):where(t, zero)
end
local keep_where_fused = tensa.fuse(keep_where)

--- Keeps the elements whose column compares so with that of diagonal `k` in their row.
---@param t any
---@param k any
---@param compare function
---@return tensa.Tensor
local function triangle(t, k, compare)
  local rows, columns = table.unpack(arguments.of_rank(t, "the tensor", 2).shape, t.ndim - 1)
  k = math.max(-rows, math.min(arguments.integer(k, "k", 0), columns))
  if t.size == 0 then return t:clone() end
  local dtype = rows + columns < 1 << 31 and "int32" or "int64"
  local keep = t.dtype == "string" and keep_where or keep_where_fused
  return keep(compare, tensa.range(1, columns, 1, dtype, t.device),
    tensa.range(1 + k, rows + k, 1, dtype, t.device):expand_dims(2), t,
    tensa.zeros({}, t.dtype, t.device))
end

---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function creation.tril(t, k) return triangle(t, k, tensa.le) end

---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function creation.triu(t, k) return triangle(t, k, tensa.ge) end

---@param t tensa.Tensor
---@param k? integer
---@return tensa.Tensor
function creation.diag(t, k)
  k = arguments.integer(k, "k", 0)
  if arguments.of_rank(t, "the tensor", 1, 2).ndim == 2 then return axes.diagonal(t, k):clone() end
  local side = #t + math.abs(k)
  local matrix = tensa.zeros({ side, side }, t.dtype, t.device)
  axes.diagonal(matrix, k):assign(t)
  return matrix
end

---@param labels tensa.Tensor
---@param classes? integer
---@param dtype? tensa.Dtype
---@return tensa.Tensor
function creation.one_hot(labels, classes, dtype)
  if not dtypes.is_exact(arguments.tensor(labels, "the labels").dtype) then
    errors.fail("the labels must be integers, not %s", labels.dtype)
  end
  labels = labels.dtype == "int64" and labels or labels:cast("int64", { saturate = true })
  local lowest, highest = 0, -1
  if labels.size > 0 then lowest, highest = labels:min(), labels:max() end
  classes = arguments.count(classes, "the number of classes", highest + 1)
  if lowest < 0 or highest >= classes then
    errors.fail("the labels of %d classes go from 0 to %d, but one is %d", classes, classes - 1,
      lowest < 0 and lowest or highest)
  end
  local encoded = tensa.zeros(axes.joined(labels.shape, { classes }), dtype, labels.device)
  return encoded:put_along_axis(labels:expand_dims(-1), 1, -1, { origin = 0 })
end

return creation
