---@meta
-- Statistics

---@class tensa.QuantileOptions
---@field keepdims? boolean keeps the reduced axes, with size 1
---@field method? "linear"|"lower"|"higher"|"nearest"|"midpoint" `"linear"` by default

---@class tensa.DiffOptions
---@field n? integer how many times; 1 by default
---@field prepend? tensa.Operand joined before the tensor first
---@field append? tensa.Operand joined after it

---@class tensa.CovOptions
---@field rowvar? boolean false if the variables are columns
---@field ddof? integer for `cov`; 1 by default

---@class tensa.HistogramOptions
---@field range? number[] `{low, high}` of equal bins; the extremes by default
---@field weights? tensa.Operand to add up, as `float64`, in place of counting
---@field density? boolean scales the result so that its integral is 1

---@class tensa.BincountOptions
---@field weights? tensa.Tensor|number[] to add up, as `float64`, in place of counting
---@field minlength? integer the least length of the result

---@class tensa.InterpOptions
---@field left? number the result before `xp`; the first of `fp` by default
---@field right? number the result after `xp`; the last of `fp` by default

---@class tensa.Methods
local methods = {}

--- The middle value of all elements, or along some axes. A NaN gives NaN.
--- ```lua
--- print(tensa.tensor { 9, 1, 4, 2 }:median()) --> 3.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.median(t, axes, options) end

--- The value below which the share `q` of the elements lies. A list of shares adds a first axis.
--- ```lua
--- print(tensa.range(0, 10):quantile { 0.25, 0.75 })
--- --> {2.5, 7.5}
--- --> {2} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param q number|number[]|tensa.Tensor from 0 to 1
---@param axes? tensa.Integers|tensa.QuantileOptions
---@param options? tensa.QuantileOptions
---@return tensa.Reduced
function methods.quantile(t, q, axes, options) end

--- The sum without the NaNs.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, 3 }:nansum()) --> 4.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.nansum(t, axes, options) end

--- The mean without the NaNs.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, 3 }:nanmean()) --> 2.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.nanmean(t, axes, options) end

--- The standard deviation without the NaNs.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, 3 }:nanstd()) --> 1.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.SpreadOptions
---@param options? tensa.SpreadOptions
---@return tensa.Reduced
function methods.nanstd(t, axes, options) end

--- The smallest element that is not NaN, or NaN if all are.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, 3 }:nanmin()) --> 1.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.nanmin(t, axes, options) end

--- The largest element that is not NaN, or NaN if all are.
--- ```lua
--- print(tensa.tensor { 1, 0 / 0, 3 }:nanmax()) --> 3.0
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.nanmax(t, axes, options) end

--- How many elements are not zero.
--- ```lua
--- print(tensa.tensor { 0, 5, 7 }:count_nonzero()) --> 2
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.count_nonzero(t, axes, options) end

--- `log(sum(exp(t)))`, without overflow on the way.
--- ```lua
--- print(tensa.tensor { { 500, 500 } }:logsumexp(2))
--- --> {500.6931}
--- --> {1} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param axes? tensa.Integers|tensa.ReduceOptions
---@param options? tensa.ReduceOptions
---@return tensa.Reduced
function methods.logsumexp(t, axes, options) end

--- The running products along an axis.
--- ```lua
--- print(tensa.range(1, 5):cumprod())
--- --> {  1,   2,   6,  24, 120}
--- --> {5} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer
---@return tensa.Tensor
function methods.cumprod(t, axis) end

--- Each element minus the one before it, along the last axis by default.
--- ```lua
--- print(tensa.tensor { 1, 4, 9, 16 }:diff())
--- --> {3, 5, 7}
--- --> {3} int64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.DiffOptions
---@param options? tensa.DiffOptions
---@return tensa.Tensor
function methods.diff(t, axis, options) end

--- The covariance matrix, or a single variable's variance.
--- ```lua
--- print(tensa.tensor { { 1, 2, 3 }, { 6, 4, 2 } }:cov())
--- --> {{ 1.0, -2.0},
--- -->  {-2.0,  4.0}}
--- --> {2, 2} float32 on cpu
--- ```
---@param x tensa.Tensor a vector, or a row for each variable
---@param y? tensa.Tensor|tensa.CovOptions more variables
---@param options? tensa.CovOptions
---@return tensa.Reduced
function methods.cov(x, y, options) end

--- The matrix of Pearson's correlations.
--- ```lua
--- print(tensa.range(1, 3):corrcoef(tensa.tensor { 1, 3, 2 }))
--- --> {{1.0, 0.5},
--- -->  {0.5, 1.0}}
--- --> {2, 2} float32 on cpu
--- ```
---@param x tensa.Tensor a vector, or a row for each variable
---@param y? tensa.Tensor|tensa.CovOptions more variables
---@param options? tensa.CovOptions
---@return tensa.Reduced
function methods.corrcoef(x, y, options) end

--- How many elements fall in each bin. A bin includes its lower edge, and the last one its upper
--- edge too.
--- ```lua
--- local counts, edges = tensa.tensor { 0, 1, 1, 4 }:histogram(2)
--- print(counts)
--- --> {3, 1}
--- --> {2} int64 on cpu
--- print(edges)
--- --> {0.0, 2.0, 4.0}
--- --> {3} float64 on cpu
--- ```
---@param t tensa.Tensor
---@param bins? integer|number[]|tensa.Tensor|tensa.HistogramOptions how many (10), or their edges
---@param options? tensa.HistogramOptions
---@return tensa.Tensor # the counts
---@return tensa.Tensor # the edges
function methods.histogram(t, bins, options) end

--- How often each label occurs in a vector. Labels count from 0, so the first count is that of 0.
--- ```lua
--- print(tensa.tensor { 0, 2, 2 }:bincount())
--- --> {1, 0, 2}
--- --> {3} int64 on cpu
--- ```
---@param labels tensa.Tensor
---@param options? tensa.BincountOptions
---@return tensa.Tensor
function methods.bincount(labels, options) end

--- The values at `x` of the straight lines through the points (`xp`, `fp`).
--- ```lua
--- print(tensa.tensor { 0.5, 3 }:interp({ 0, 1, 2 }, { 10, 20, 0 }))
--- --> {15.0,  0.0}
--- --> {2} float32 on cpu
--- ```
---@param x tensa.Operand
---@param xp tensa.Operand in rising order
---@param fp tensa.Operand
---@param options? tensa.InterpOptions
---@return tensa.Reduced
function methods.interp(x, xp, fp, options) end
