--- tensa.linalg. LAPACK works on batches of float64 or complex128, as it does for NumPy.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local lapack = require "tensa.internal.primitives"
local tall = require "tensa.internal.arrays.tall"
local tensa = require "tensa"

local linalg = {}

---@param a any
---@return tensa.Dtype dtype of the results
---@return integer rows
---@return integer columns
local function read(a)
  local shape = arguments.of_rank(a, "the matrix", 2).shape
  return dtypes.floating(a.dtype), shape[a.ndim - 1], shape[a.ndim]
end

--- The relative size up to which singular values count as zero.
---@param a tensa.Tensor
---@param given any
---@return number
local function tolerance(a, given)
  local _, rows, columns = read(a)
  local is_double = dtypes.is_exact(a.dtype) or dtypes.part(a.dtype) == "float64"
  local default = math.max(rows, columns) * (is_double and 0x1p-52 or 0x1p-23)
  local rtol = arguments.options(given, { "rtol" }, { rtol = default }).rtol
  checks.expect(rtol >= 0, "rtol", "0 or more", rtol)
  return rtol
end

---@param a tensa.Tensor
---@return tensa.Tensor
local function adjoint(a) return (dtypes.is_complex(a.dtype) and a:conj() or a):transpose() end

--- The right-hand side as matrices, and a function that gives a solution its shape and dtype.
---@param a tensa.Tensor
---@param b any
---@return tensa.Tensor
---@return fun(solution: tensa.Tensor): tensa.Tensor
local function right_side(a, b)
  local dtype = read(a)
  local is_table = type(b) == "table"
  b = arguments.of_rank(arguments.operand(b, a, "the right-hand side"), "the right-hand side", 1)
  dtype = is_table and dtype or dtypes.floating(dtypes.promote(a.dtype, b.dtype))
  if b.ndim > 1 then return b, function(solution) return solution:cast(dtype) end end
  return b:expand_dims(2), function(solution) return solution:squeeze(-1):cast(dtype) end
end

---@param a tensa.Tensor
---@param b tensa.Tensor|table
---@return tensa.Tensor
function linalg.solve(a, b)
  local matrices, finish = right_side(a, b)
  return finish((select(2, lapack.solve(a, matrices))))
end

---@param a tensa.Tensor
---@return tensa.Tensor
function linalg.inv(a)
  local dtype, rows = read(a)
  return select(2, lapack.solve(a, tensa.eye(rows, "bool"))):cast(dtype)
end

---@param a tensa.Tensor
---@param b tensa.Tensor|table
---@param given? table
---@return tensa.Tensor solution
---@return tensa.Tensor residuals
---@return any rank
---@return tensa.Tensor singular_values
function linalg.lstsq(a, b, given)
  local matrices, finish = right_side(a, b)
  local rtol = tolerance(a, given)
  a, matrices = tall.shorten_system(a, matrices)
  local _, rows, columns = read(a)
  local _, solved, singular, ranks = lapack.lstsq(a, matrices, rtol)
  local precise = axes.narrow(solved, solved.ndim - 1, 0, columns)
  local solution = finish(precise)
  -- LAPACK leaves the misfit below the solution, but only where that is unique.
  local misfit = rows > columns and ranks:eq(columns):all()
    and axes.narrow(solved, solved.ndim - 1, columns, rows - columns)
    or dtypes.as(a, solved.dtype):matmul(precise) - matrices
  local real = dtypes.part(solution.dtype)
  return solution, misfit:abs():square():sum(-2):cast(real),
    dtypes.deliver(ranks:squeeze(-2, -1), "int64"), singular:squeeze(-1):cast(real)
end

--- The factors of the determinants, and their signs from the exchanges of rows.
---@param a tensa.Tensor
---@return tensa.Tensor, tensa.Tensor
local function pivots(a)
  local factored, rows = lapack.lu(arguments.of_rank(a, "the matrix", 2))
  local diagonal = axes.diagonal(factored, 0)
  local unmoved = diagonal.size > 0 and tensa.range(1, diagonal.shape[diagonal.ndim]) or 0
  return diagonal, 1 - rows:squeeze(-1):ne(unmoved):sum(-1) % 2 * 2
end

--- The sign and the logarithm, in LAPACK's precision.
---@param diagonal tensa.Tensor
---@param parity tensa.Tensor
---@return tensa.Tensor, tensa.Tensor
local function sign_and_log(diagonal, parity)
  local sizes = diagonal:abs()
  return sizes:eq(0):where(0, diagonal / sizes):prod(-1) * parity + 0, sizes:log():sum(-1)
end

---@param a tensa.Tensor
---@return any
function linalg.det(a)
  local diagonal, parity = pivots(a)
  local product = diagonal:prod(-1) * parity + 0 -- which makes -0 positive
  -- The product is the more exact, but can leave the range of floats on its way.
  local is_in_range = product:isfinite() & product:abs():gt(1e-290)
  if not is_in_range:all() then
    local sign, logarithm = sign_and_log(diagonal, parity)
    product = is_in_range:where(product, sign * logarithm:exp())
  end
  return dtypes.deliver(product, (read(a)))
end

---@param a tensa.Tensor
---@return any sign
---@return any logarithm
function linalg.slogdet(a)
  local dtype, sign, logarithm = read(a), sign_and_log(pivots(a))
  return dtypes.deliver(sign, dtype), dtypes.deliver(logarithm, dtypes.part(dtype))
end

---@param a tensa.Tensor
---@param given? table
---@return tensa.Tensor
function linalg.cholesky(a, given)
  local dtype = read(a)
  local is_upper = arguments.options(given, { "upper" }, { upper = false }).upper
  local factored <close> = lapack.cholesky(is_upper and a:transpose() or a)
  local whole <close> = (is_upper and factored:transpose() or factored):cast(dtype)
  return is_upper and whole:triu() or whole:tril()
end

---@param a tensa.Tensor
---@param given? table
---@return tensa.Tensor q
---@return tensa.Tensor r
function linalg.qr(a, given)
  local dtype = read(a)
  local mode = arguments.options(given, { "mode" }, { mode = "reduced" }).mode
  local vectors = arguments.choice(mode, "mode", { reduced = "thin", complete = "full" })
  local factored, q = tall.qr(a, vectors)
  local r = axes.narrow(factored, a.ndim - 1, 0, q.shape[a.ndim])
  return q:cast(dtype), r:cast(dtype):triu()
end

--- An oblong matrix is first brought down to a square, as in LAPACK but on all cores.
---@param a tensa.Tensor
---@param vectors "thin"|"full"|"none"
---@return tensa.Tensor u
---@return tensa.Tensor singular as a column
---@return tensa.Tensor vh
local function decompose(a, vectors)
  local _, rows, columns = read(a)
  if rows >= columns then
    local triangle, lengthen = tall.to_triangle(a, vectors)
    local _, u, singular, vh = lapack.svd(triangle or a, vectors)
    return lengthen(u), singular, vh
  end
  local triangle, lengthen = tall.to_triangle(a:transpose(), vectors)
  local _, u, singular, vh = lapack.svd(triangle and triangle:transpose() or a, vectors)
  return u, singular, lengthen(vh:transpose()):transpose()
end

---@param a tensa.Tensor
---@param given? table
---@return tensa.Tensor ...
function linalg.svd(a, given)
  local dtype = read(a)
  local options = arguments.options(given, { "full_matrices", "compute_uv" },
    { full_matrices = true, compute_uv = true })
  local vectors = not options.compute_uv and "none" or options.full_matrices and "full" or "thin"
  local u, singular, vh = decompose(a, vectors)
  singular = singular:squeeze(-1):cast(dtypes.part(dtype))
  if vectors == "none" then return singular end
  return u:cast(dtype), singular, vh:cast(dtype)
end

---@param a tensa.Tensor
---@return tensa.Tensor values
---@return tensa.Tensor vectors
function linalg.eigh(a)
  local dtype = read(a)
  local vectors <close>, values = lapack.eigh(a)
  return values:squeeze(-1):cast(dtypes.part(dtype)), vectors:cast(dtype)
end

--- Which singular values, given as columns, count.
---@param singular tensa.Tensor
---@param rtol number
---@return tensa.Tensor
local function is_significant(singular, rtol)
  return singular:gt(singular:slice("...", { 1, singular.size > 0 and 1 or -1 }, {}) * rtol)
end

---@param a tensa.Tensor
---@param given? table
---@return tensa.Tensor
function linalg.pinv(a, given)
  local rtol = tolerance(a, given)
  local u, singular, vh = decompose(a, "thin")
  local inverses = is_significant(singular, rtol):where(singular:reciprocal(), 0)
  return dtypes.as(adjoint(vh * inverses):matmul(adjoint(u)), (read(a)))
end

---@param a tensa.Tensor
---@param given? table
---@return any
function linalg.matrix_rank(a, given)
  local rtol = tolerance(a, given)
  local _, singular = decompose(a, "none")
  return dtypes.deliver(is_significant(singular, rtol):sum { -2, -1 })
end

return linalg
