--- Shortens a tall matrix before it is factored. Its rows are cut into blocks, each of which is
--- replaced by the triangle of its QR. As a batch, those share the cores and fit their caches.
local axes = require "tensa.internal.arrays.axes"
local dtypes = require "tensa.internal.arrays.dtypes"
local lapack = require "tensa.internal.primitives"
local tensa = require "tensa"

--- Multiplies by the orthogonal factor that was taken out.
---@alias tensa.internal.Lengthen fun(short: tensa.Tensor): tensa.Tensor

local tall = {}

local BLOCK_ELEMENTS = 1 << 15
local BLOCK_RATIO = 4 -- the least, of its rows to its columns

---@param t tensa.Tensor
---@return tensa.Tensor
local function unchanged(t) return t end

--- How many blocks to make of a matrix, in an even number for the cores to share.
---@param rows integer
---@param columns integer
---@return integer
local function count_blocks(rows, columns)
  local height = math.max(BLOCK_ELEMENTS // math.max(columns, 1), BLOCK_RATIO * columns)
  local count = columns > 0 and math.max(rows - columns, 0) // height or 0
  return count - count % 2
end

---@param a tensa.Tensor
---@return boolean
local function is_one_matrix(a) return a.ndim == 2 and a.device == "cpu" and a.dtype ~= "string" end

---@param factored tensa.Tensor
---@return tensa.Tensor
local function triangle_of(factored)
  return axes.narrow(factored, factored.ndim - 1, 0, factored.shape[factored.ndim]):triu()
end

--- Gives `short` and `lengthen`, such that `a` is `lengthen(short)`. The top rows stay as they are,
--- since they decide the signs of a QR, which thus remain LAPACK's.
---@param a tensa.Tensor
---@param vectors "thin"|"full"|"none" those that will be wanted
---@return tensa.Tensor short
---@return tensa.internal.Lengthen
function tall.shorten(a, vectors)
  local rows, columns = table.unpack(a.shape)
  local count = is_one_matrix(a) and vectors ~= "full" and count_blocks(rows, columns) or 0
  if count == 0 then return a, unchanged end
  local kept = columns + (rows - columns) % count
  local top, rest = table.unpack(a:split({ kept, rows - kept }, 1))
  local factored, q = lapack.qr(rest:reshape(count, -1, columns), vectors)
  local short = tensa.concat { top:cast(q.dtype), triangle_of(factored):reshape(-1, columns) }
  return short, vectors == "none" and unchanged or function(t)
    top, rest = table.unpack(t:split({ kept, #t - kept }, 1))
    return tensa.concat { top, q:matmul(rest:reshape(count, columns, -1)):flatten(1, 2) }
  end
end

--- The same, down to the triangle. Gives nothing for a small matrix, or one so nearly square
--- that LAPACK's SVD would not start with a QR, and so would give other signs.
---@param a tensa.Tensor
---@param vectors "thin"|"full"|"none"
---@return tensa.Tensor? triangle
---@return tensa.internal.Lengthen
function tall.to_triangle(a, vectors)
  local rows, columns = table.unpack(a.shape)
  if not is_one_matrix(a) or vectors == "full" or a.size < 2 * BLOCK_ELEMENTS
    or rows < (dtypes.is_complex(a.dtype) and columns * 17 // 9 or columns * 11 // 6) then
    return nil, unchanged
  end
  local short, lengthen = tall.shorten(a, vectors)
  local factored, q = lapack.qr(short, vectors)
  return triangle_of(factored),
    vectors == "none" and unchanged or function(t) return lengthen(q:matmul(t)) end
end

--- A shorter system with the same least-squares solution and residuals.
---@param a tensa.Tensor
---@param b tensa.Tensor
---@return tensa.Tensor a
---@return tensa.Tensor b
function tall.shorten_system(a, b)
  if not (is_one_matrix(a) and is_one_matrix(b)) or #a ~= #b then return a, b end
  local widths = { a.shape[2], b.shape[2] }
  -- What is not finite is left for LAPACK's check to name.
  if widths[2] > widths[1] or count_blocks(#a, widths[1] + widths[2]) == 0
    or not b:isfinite():all() then
    return a, b
  end
  local is_complex = dtypes.is_complex(a.dtype) or dtypes.is_complex(b.dtype)
  local dtype = is_complex and "complex128" or "float64"
  local short = tall.shorten(tensa.concat({ dtypes.as(a, dtype), dtypes.as(b, dtype) }, 2), "none")
  local parts = short:split(widths, 2)
  return parts[1], parts[2]
end

return tall
