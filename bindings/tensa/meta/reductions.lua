---@meta
-- Reductions, sorting and products

--- A Lua value without axes, and a tensor with axes or `keepdims`.
---@alias tensa.Reduced any

---@class tensa.ReduceOptions
---@field keepdims? boolean keeps the reduced axes, with size 1

---@class tensa.SpreadOptions
---@field keepdims? boolean keeps the reduced axes, with size 1
---@field ddof? integer 1 for a sample's variance

---@class tensa.SortOptions
---@field descending? boolean puts the largest first

---@class tensa.Methods
local methods = {}

--- The sum of all elements, or along some axes.
--- ```lua
--- local x = tensa.tensor { { 1, 2 }, { 3, 4 } }
--- print(x:sum()) --> 10
--- print(x:sum(1))
--- --> {4, 6}
--- --> {2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.sum(t, axes, options) end

--- The product of all elements, or along some axes.
--- ```lua
--- print(tensa.range(1, 5):prod()) --> 120
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.prod(t, axes, options) end

--- The mean of all elements, or along some axes.
--- ```lua
--- print(tensa.tensor { { 1, 2 }, { 3, 4 } }:mean(2, { keepdims = true }))
--- --> {{1.5},
--- -->  {3.5}}
--- --> {2, 1} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.mean(t, axes, options) end

--- The variance, dividing by the count minus `ddof`, which is 0 by default.
--- ```lua
--- print(tensa.tensor { 1, 5 }:var()) --> 4.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.SpreadOptions
---@param options? tensa.SpreadOptions
---@return tensa.Reduced
function methods.var(t, axes, options) end

--- The standard deviation, dividing by the count minus `ddof`, which is 0 by default.
--- ```lua
--- print(tensa.tensor { 2, 4, 6 }:std { ddof = 1 }) --> 2.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.SpreadOptions
---@param options? tensa.SpreadOptions
---@return tensa.Reduced
function methods.std(t, axes, options) end

--- The smallest element; NaN wins.
--- ```lua
--- print(tensa.tensor { 4, 2, 8 }:min()) --> 2
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.min(t, axes, options) end

--- The largest element; NaN wins.
--- ```lua
--- print(tensa.tensor { { 1, 9 }, { 7, 3 } }:max(2))
--- --> {9, 7}
--- --> {2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.max(t, axes, options) end

--- Whether any element is non-zero.
--- ```lua
--- print(tensa.range(1, 3):gt(2):any()) --> true
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.any(t, axes, options) end

--- Whether every element is non-zero.
--- ```lua
--- print(tensa.range(1, 3):gt(2):all()) --> false
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.all(t, axes, options) end

--- The position of the first smallest element or NaN; without an axis, in row-major order.
--- ```lua
--- print(tensa.tensor { 4, 2, 8, 2 }:argmin()) --> 2
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.argmin(t, axis, options) end

--- The position of the first largest element or NaN; without an axis, in row-major order.
--- ```lua
--- local labels, scores = { "cat", "dog", "eel" }, tensa.tensor { 0.1, 0.7, 0.2 }
--- print(labels[scores:argmax()]) --> dog
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.argmax(t, axis, options) end

--- Running sums along an axis, which a vector may leave out.
--- ```lua
--- print(tensa.range(1, 4):cumsum(1))
--- --> { 1,  3,  6, 10}
--- --> {4} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
function methods.cumsum(t, axis) end

--- `exp(t)` over its sum along an axis, which a vector may leave out.
--- ```lua
--- print(tensa.tensor { 0, math.log(3) }:softmax(1))
--- --> {0.25, 0.75}
--- --> {2} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
function methods.softmax(t, axis) end

--- The elements in order along an axis, which a vector may leave out. NaN is largest.
--- ```lua
--- print(tensa.tensor { 2, 9, 4 }:sort(1, { descending = true }))
--- --> {9, 4, 2}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.SortOptions
---@param options? tensa.SortOptions
---@return tensa.Tensor
function methods.sort(t, axis, options) end

--- The positions that would sort along an axis, which a vector may leave out. Ties keep their
--- order.
--- ```lua
--- print(tensa.tensor { 30, 10, 20 }:argsort(1))
--- --> {2, 3, 1}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.SortOptions
---@param options? tensa.SortOptions
---@return tensa.Tensor
function methods.argsort(t, axis, options) end

--- The `k` largest elements along an axis, which a vector may leave out, largest first.
--- ```lua
--- local values, positions = tensa.tensor { 20, 90, 40 }:topk(2, 1)
--- print(values[1] .. " at " .. positions[1]) --> 90 at 2
--- print(values[2] .. " at " .. positions[2]) --> 40 at 3
--- ```
---@param t tensa.Tensor
---@param k integer
---@param axis? integer
---@return tensa.Tensor values
---@return tensa.Tensor positions
function methods.topk(t, k, axis) end

--- The matrix product, with NumPy's rules for vectors and batches.
--- ```lua
--- print(tensa.tensor { { 1, 2 }, { 3, 4 } }:matmul { 10, 1 })
--- --> {12, 34}
--- --> {2} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param other tensa.Tensor|table
---@return tensa.Tensor
function methods.matmul(t, other) end
