--- Differences, covariance, histograms and interpolation.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local primitives = require "tensa.internal.primitives"
local tensa = require "tensa"

local statistics = {}

--- What `diff` puts before or after the tensor: a single value stands for a whole slice.
---@param t tensa.Tensor
---@param axis integer
---@param value any
---@param what string
---@return tensa.Tensor
local function border(t, axis, value, what)
  local shape = t.shape
  shape[axis] = value == nil and 0 or 1
  if value == nil then return tensa.zeros(shape, t.dtype, t.device) end
  local part = type(value) == "userdata" and arguments.tensor(value, what)
    or errors.within(what, tensa.tensor, value, t.dtype, t.device)
  return part.ndim == 0 and part:broadcast_to(shape) or part
end

---@param t tensa.Tensor
---@param axis? integer
---@param given? table
---@return tensa.Tensor
function statistics.diff(t, axis, given)
  axis, given = arguments.before_options(axis, given)
  local options = arguments.options(given, { "n", "prepend", "append" })
  local times = arguments.count(options.n, "n", 1)
  axis = arguments.axis(axis, arguments.tensor(t).ndim, -1)
  if times == 0 then return t:clone() end
  if options.prepend ~= nil or options.append ~= nil then
    t = tensa.concat({ border(t, axis, options.prepend, "prepend"), t,
      border(t, axis, options.append, "append") }, axis)
  end
  local length = t.shape[axis]
  if times >= length or t.size == 0 then
    return axes.narrow(t, axis, 0, math.max(length - times, 0)):clone()
  end
  for left = length - 1, length - times, -1 do
    local later, earlier = axes.narrow(t, axis, 1, left), axes.narrow(t, axis, 0, left)
    t = t.dtype == "bool" and later:ne(earlier) or later - earlier
  end
  return t
end

--- The covariance matrix in the working dtype, and the dtype of the result.
---@param x any
---@param y any
---@param given any
---@param names string[] of the options
---@return tensa.Tensor, tensa.Dtype
local function covariance(x, y, given, names)
  y, given = arguments.before_options(y, given)
  local options = arguments.options(given, names, { rowvar = true })
  local function as_rows(t)
    if arguments.of_rank(t, "the observations", 1, 2).ndim == 1 then return t:expand_dims(1) end
    return options.rowvar and t or t:transpose()
  end
  local rows, dtype = as_rows(x), x.dtype
  if y ~= nil then
    y = as_rows(arguments.operand(y, x, "the second observations"))
    rows, dtype = tensa.concat { dtypes.comparable(rows, y) }, dtypes.promote(dtype, y.dtype)
  end
  rows = dtypes.as(rows, dtypes.working(rows.dtype))
  local centred = rows - rows:mean(2, { keepdims = true })
  local mirrored = (dtypes.is_complex(dtype) and centred:conj() or centred):transpose()
  local freedom = math.max(rows.shape[2] - arguments.integer(options.ddof, "ddof", 1), 0)
  return centred:matmul(mirrored) / freedom, dtypes.floating(dtype)
end

---@param matrix tensa.Tensor
---@param dtype tensa.Dtype
---@return any
local function one_variable_as_value(matrix, dtype)
  return dtypes.deliver(matrix.size == 1 and matrix:squeeze() or matrix, dtype)
end

---@param x tensa.Tensor
---@param y? any
---@param given? table
---@return any
function statistics.cov(x, y, given)
  return one_variable_as_value(covariance(x, y, given, { "rowvar", "ddof" }))
end

---@param x tensa.Tensor
---@param y? any
---@param given? table
---@return any
function statistics.corrcoef(x, y, given)
  local matrix, dtype = covariance(x, y, given, { "rowvar" })
  local spread = axes.diagonal(matrix, 0):real():sqrt()
  matrix = matrix / spread / spread:expand_dims(2)
  return one_variable_as_value(dtypes.is_complex(dtype) and matrix or matrix:clamp(-1, 1), dtype)
end

---@param t tensa.Tensor
---@param what string
local function check_rising(t, what)
  arguments.of_rank(t, what, 1, 1)
  if #t == 0 or not axes.narrow(t, 1, 1, #t - 1):ge(axes.narrow(t, 1, 0, #t - 1)):all() then
    errors.fail("%s must be one or more numbers in rising order", what)
  end
end

--- The edges of bins of equal width, on the CPU.
---@param values tensa.Tensor
---@param count integer
---@param range any
---@return tensa.Tensor
local function even_edges(values, count, range)
  local low, high = 0, 1
  if range ~= nil then
    local ends = errors.within("range", tensa.tensor, range, "float64")
    checks.expect(ends.ndim == 1 and #ends == 2 and ends[1] <= ends[2], "range",
      "{low, high}", range)
    low, high = ends[1], ends[2]
  elseif values.size > 0 then
    low, high = values:min() + 0.0, values:max() + 0.0
  end
  if math.abs(high - low) * 0 ~= 0 then
    errors.fail(range and "the range is not finite"
      or "the values' range is not finite, as with a NaN; give one as the option range")
  end
  if low == high then low, high = low - 0.5, high + 0.5 end
  local dtype = dtypes.is_exact(values.dtype) and "float64" or values.dtype
  return tensa.linspace(low, high, count + 1, dtype)
end

-- The last bin includes its upper edge.
local close_last_bin = tensa.fuse(function(places, values, edge)
  return places - values:eq(edge)
end)

---@param t tensa.Tensor
---@param bins? any
---@param given? table
---@return tensa.Tensor counts
---@return tensa.Tensor edges
function statistics.histogram(t, bins, given)
  bins, given = arguments.before_options(bins, given)
  local options = arguments.options(given, { "range", "weights", "density" }, { density = false })
  local values = arguments.tensor(t):reshape(-1)
  if t.dtype == "bool" then values = values:cast "uint8" end
  if t.dtype == "uint64" or not dtypes.is_exact(t.dtype) then
    values = dtypes.as(values, dtypes.working(t.dtype))
  end
  local edges
  if bins == nil or type(bins) == "number" then
    edges = even_edges(values, checks.positive_integer(bins or 10, "the bins"), options.range)
  else
    edges = arguments.operand(bins, values, "the edges"):to "cpu":clone()
    check_rising(edges, "the edges")
  end
  local weights = options.weights
  if weights ~= nil then
    weights = arguments.operand(weights, tensa.zeros(0, "float64", t.device), "weights")
    weights = weights:broadcast_to(t.shape):reshape(-1)
  end
  -- An integer is at or above an edge just if it is at or above its ceiling.
  local limits = dtypes.is_exact(values.dtype) and edges:ceil():cast "int64" or edges
  local sorted, sought = dtypes.comparable(limits:to(t.device), values)
  local places = close_last_bin(primitives.search(sorted, sought, true), sought, edges[-1])
  local counts = axes.narrow(places:bincount { weights = weights, minlength = #edges + 2 }, 1, 2,
    #edges - 1)
  edges = edges:to(t.device)
  if options.density then
    counts = counts / dtypes.as(edges, dtypes.working(edges.dtype)):diff() / counts:sum()
  end
  return counts, edges
end

local along_segments = tensa.fuse(function(x, first, last, start, base, slope, right)
  local run = x:clamp(first, last) - start
  local y = run:eq(0):where(base, base + slope * run)
  return right and x:gt(last):where(right, y) or y
end)

---@param x tensa.Operand
---@param xp tensa.Operand
---@param fp tensa.Operand
---@param given? table
---@return any
function statistics.interp(x, xp, fp, given)
  local options = arguments.options(given, { "left", "right" })
  local like = arguments.first_tensor(x, xp, fp)
  local dtype = dtypes.floating(like.dtype)
  -- Lua values are not rounded to 16 bits, and places do not take the dtype of `fp`.
  local function read(value, beside, what)
    local wide = dtypes.is_exact(beside) and beside or dtypes.working(beside)
    return arguments.operand(value, tensa.zeros(0, wide, like.device), what)
  end
  local of_places = arguments.first_tensor(x, xp).dtype
  x, xp = read(x, of_places, "x"), read(xp, of_places, "xp")
  if checks.is_tensor(fp) then dtype = dtypes.promote(dtype, dtypes.floating(fp.dtype)) end
  fp = read(fp, dtype, "fp")
  check_rising(xp, "xp")
  if fp.ndim ~= 1 or #fp ~= #xp then
    errors.fail("fp must have the shape of xp, {%d}, got %s", #xp, arguments.show_shape(fp))
  end
  local working = dtypes.promote(dtypes.working(x.dtype), dtypes.working(xp.dtype))
  working = dtypes.promote(working, dtypes.part(dtypes.working(dtype)))
  x, xp = dtypes.as(x, working), dtypes.as(xp, working)
  fp = dtypes.as(fp, dtypes.promote(working, dtypes.working(fp.dtype)))
  -- Segment i ends at xp[i]. The first and the last are flat, and reach to infinity.
  local segments = primitives.search(xp, x, true)
  local starts = tensa.concat { xp:slice { 1 }, xp }
  local bases = tensa.concat { options.left == nil and fp:slice { 1 }
    or border(fp, 1, options.left, "left"), fp }
  local slopes = (fp:diff() / xp:diff()):pad { { 1, 1 } }
  return dtypes.deliver(along_segments(x, xp[1], xp[-1], starts:take(segments),
    bases:take(segments), slopes:take(segments), options.right), dtype)
end

return statistics
