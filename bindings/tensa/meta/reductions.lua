---@meta

--- Without axes a reduction gives a Lua value, and with axes or `keepdims` a tensor.
---@alias tensa.Reduced any
---@alias tensa.ReduceOptions { keepdims?: boolean }
---@alias tensa.SpreadOptions { keepdims?: boolean, ddof?: integer }
---@alias tensa.SortOptions { descending?: boolean }

---@class tensa.Methods
local methods = {}

--- The sum.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.sum(t, axes, options) end

--- The product.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.prod(t, axes, options) end

--- The mean.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.mean(t, axes, options) end

--- The variance, dividing by the count minus `ddof`.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.SpreadOptions
---@param options? tensa.SpreadOptions
---@return tensa.Reduced
function methods.var(t, axes, options) end

--- The standard deviation, dividing by the count minus `ddof`.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.SpreadOptions
---@param options? tensa.SpreadOptions
---@return tensa.Reduced
function methods.std(t, axes, options) end

--- The smallest element; NaN wins.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.min(t, axes, options) end

--- The largest element; NaN wins.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.max(t, axes, options) end

--- Whether any element is non-zero.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.any(t, axes, options) end

--- Whether every element is non-zero.
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.all(t, axes, options) end

--- The position of the first smallest element or NaN; without an axis, in row-major order.
---@param t tensa.Tensor
---@param axis? integer|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.argmin(t, axis, options) end

--- The position of the first largest element or NaN; without an axis, in row-major order.
---@param t tensa.Tensor
---@param axis? integer|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.argmax(t, axis, options) end

--- Running sums along an axis.
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
function methods.cumsum(t, axis) end

--- exp(x) over its sum along an axis.
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
function methods.softmax(t, axis) end

--- The elements in order along an axis, with NaN largest.
---@param t tensa.Tensor
---@param axis? integer|tensa.SortOptions
---@param options? tensa.SortOptions
---@return tensa.Tensor
function methods.sort(t, axis, options) end

--- The positions that would sort along an axis. Ties keep their order.
---@param t tensa.Tensor
---@param axis? integer|tensa.SortOptions
---@param options? tensa.SortOptions
---@return tensa.Tensor
function methods.argsort(t, axis, options) end

--- The `k` largest elements along an axis, largest first.
---@param t tensa.Tensor
---@param k integer
---@param axis? integer
---@return tensa.Tensor values
---@return tensa.Tensor positions
function methods.topk(t, k, axis) end

--- The elements at these positions along an axis.
---@param t tensa.Tensor
---@param positions tensa.Tensor|table|integer
---@param axis? integer
---@return tensa.Tensor
function methods.take(t, positions, axis) end

--- The positions of the non-zero elements, as int64 {count, ndim}.
---@param t tensa.Tensor
---@return tensa.Tensor
function methods.nonzero(t) end

--- The tensor repeated this often along each axis.
---@param t tensa.Tensor
---@param counts tensa.Integers
---@return tensa.Tensor
function methods.tile(t, counts) end

--- The tensor with a margin of `{before, after}` on each axis.
---@param t tensa.Tensor
---@param widths integer[][]
---@param options? { mode?: "constant"|"edge"|"reflect", value?: tensa.Scalar }
---@return tensa.Tensor
function methods.pad(t, widths, options) end

--- The matrix product, with NumPy's rules for vectors and batches.
---@param t tensa.Tensor
---@param other tensa.Tensor|table
---@return tensa.Tensor
function methods.matmul(t, other) end
