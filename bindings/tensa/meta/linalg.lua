---@meta
-- Linear algebra

---@class tensa.linalg.RankOptions
---@field rtol? number singular values up to this share of the largest count as 0

---@class tensa.linalg.CholeskyOptions
---@field upper? boolean reads and gives the upper triangle

---@class tensa.linalg.QrOptions
---@field mode? "reduced"|"complete" `"complete"` makes Q square

---@class tensa.linalg.SvdOptions
---@field full_matrices? boolean makes U and V square; true by default, as in NumPy
---@field compute_uv? boolean false gives only the singular values

--- LAPACK's routines, on the CPU. The last two axes are the matrices, and any others a batch.
---@class tensa.linalg
local linalg = {}

--- The `x` for which `a:matmul(x)` is `b`. A singular matrix raises.
--- ```lua
--- print(tensa.linalg.solve(tensa.tensor { { 2, 0 }, { 0, 4 } }, { 2, 2 }))
--- --> {1.0, 0.5}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Tensor
---@param b tensa.Tensor|table a vector, or matrices with a column for each system
---@return tensa.Tensor
function linalg.solve(a, b) end

--- The shortest `x` that brings `a:matmul(x)` closest to `b`.
--- ```lua
--- local a = tensa.tensor { { 1, 0 }, { 1, 1 }, { 1, 2 } }
--- print((tensa.linalg.lstsq(a, { 1, 4, 4 })))
--- --> {1.5, 1.5}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Tensor
---@param b tensa.Tensor|table a vector, or matrices with a column for each system
---@param options? tensa.linalg.RankOptions
---@return tensa.Tensor # the solution
---@return tensa.Tensor # the sum of squared residuals, for each column of `b`
---@return tensa.Reduced # the rank
---@return tensa.Tensor # the singular values
function linalg.lstsq(a, b, options) end

--- The inverse. A singular matrix raises.
--- ```lua
--- print(tensa.linalg.inv(tensa.tensor { { 2, 0 }, { 0, 4 } }))
--- --> {{0.50, 0.00},
--- -->  {0.00, 0.25}}
--- --> {2, 2} float32 on cpu
--- ```
---@param a tensa.Tensor
---@return tensa.Tensor
function linalg.inv(a) end

--- The pseudo-inverse, which any matrix has.
--- ```lua
--- print(tensa.linalg.pinv(tensa.tensor { { 3, 4 } }))
--- --> {{0.12},
--- -->  {0.16}}
--- --> {2, 1} float32 on cpu
--- ```
---@param a tensa.Tensor
---@param options? tensa.linalg.RankOptions
---@return tensa.Tensor
function linalg.pinv(a, options) end

--- The determinant.
--- ```lua
--- print(tensa.linalg.det(tensa.tensor { { 2, 0 }, { 0, 4 } })) --> 8.0
--- ```
---@param a tensa.Tensor
---@return tensa.Reduced
function linalg.det(a) end

--- The determinant's sign, and the logarithm of its size.
--- ```lua
--- print(tensa.linalg.slogdet(tensa.tensor { { 0, 1 }, { 1, 0 } })) --> -1.0  0.0
--- ```
---@param a tensa.Tensor
---@return tensa.Reduced # the sign
---@return tensa.Reduced # the logarithm
function linalg.slogdet(a) end

--- The lower triangular L whose product with its adjoint is `a`. It reads only the lower triangle.
--- ```lua
--- print(tensa.linalg.cholesky(tensa.tensor { { 4, 2 }, { 2, 10 } }))
--- --> {{2.0, 0.0},
--- -->  {1.0, 3.0}}
--- --> {2, 2} float32 on cpu
--- ```
---@param a tensa.Tensor positive definite
---@param options? tensa.linalg.CholeskyOptions
---@return tensa.Tensor
function linalg.cholesky(a, options) end

--- Orthonormal columns Q and an upper triangular R whose product is `a`.
--- ```lua
--- local q, r = tensa.linalg.qr(tensa.tensor { { 3 }, { 4 } })
--- print(r:item()) --> -5.0
--- print(q)
--- --> {{-0.6},
--- -->  {-0.8}}
--- --> {2, 1} float32 on cpu
--- ```
---@param a tensa.Tensor
---@param options? tensa.linalg.QrOptions
---@return tensa.Tensor # Q
---@return tensa.Tensor # R
function linalg.qr(a, options) end

--- The singular value decomposition. For a tall table, pass `{full_matrices = false}`.
--- ```lua
--- local _, singular = tensa.linalg.svd(tensa.tensor { { 2, 0 }, { 0, 4 } })
--- print(singular)
--- --> {4.0, 2.0}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Tensor
---@param options? tensa.linalg.SvdOptions
---@return tensa.Tensor # U
---@return tensa.Tensor # the singular values, falling
---@return tensa.Tensor # the adjoint of V
function linalg.svd(a, options) end

--- The eigenvalues and eigenvectors of a symmetric or Hermitian matrix. It reads only the lower
--- triangle.
--- ```lua
--- print((tensa.linalg.eigh(tensa.tensor { { 2, 1 }, { 1, 2 } })))
--- --> {1.0, 3.0}
--- --> {2} float32 on cpu
--- ```
---@param a tensa.Tensor
---@return tensa.Tensor # the values, rising
---@return tensa.Tensor # the vectors, as columns
function linalg.eigh(a) end

--- How many singular values are not 0. By default `rtol` is the dtype's epsilon times the longer
--- side.
--- ```lua
--- print(tensa.linalg.matrix_rank(tensa.range(1, 9):reshape(3, 3))) --> 2
--- ```
---@param a tensa.Tensor
---@param options? tensa.linalg.RankOptions
---@return tensa.Reduced
function linalg.matrix_rank(a, options) end
