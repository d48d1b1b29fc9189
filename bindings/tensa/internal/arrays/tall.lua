--- Shortens a tall matrix before it is factored. Its rows are cut into blocks, each of which is
--- replaced by the triangle of its QR. As a batch, those share the cores and fit their caches.
local dtypes = require "tensa.internal.arrays.dtypes"
local lapack = require "tensa.internal.primitives"
local tensa = require "tensa"

--- Multiplies by the orthogonal factor that was taken out. It may be called once.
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

local largest = tensa.fuse(function(t) return t:abs():max() end)

--- LAPACK's drivers scale a matrix that might overflow or underflow, and its QR does not.
---@param a tensa.Tensor
---@return boolean
local function may_take_qr(a)
  if a.ndim ~= 2 or a.device ~= "cpu" or a.size == 0 then return false end
  if dtypes.is_exact(a.dtype) then return true end
  local size = largest(a)
  return size > 0x1p-400 and size < 0x1p400
end

---@param factored tensa.Tensor
---@return tensa.Tensor
local function triangle_of(factored)
  local square <close> = factored:slice("...", { 1, factored.shape[factored.ndim] }, {})
  return square:triu()
end

--- Gives `short` and `lengthen`, such that `a` is `lengthen(short)`. The top rows stay as they are,
--- since they decide the signs of a QR, which thus remain LAPACK's.
---@param a tensa.Tensor
---@param vectors "thin"|"none" those that will be wanted
---@return tensa.Tensor short
---@return tensa.internal.Lengthen
local function shorten(a, vectors)
  local rows, columns = table.unpack(a.shape)
  local count = count_blocks(rows, columns)
  if count == 0 then return a, unchanged end
  local kept = columns + (rows - columns) % count
  local top, rest = table.unpack(a:split({ kept, rows - kept }, 1))
  local factored <close>, q = lapack.qr(rest:reshape(count, -1, columns), vectors)
  local short = tensa.concat { top:cast(q.dtype), triangle_of(factored):reshape(-1, columns) }
  return short, vectors == "none" and unchanged or function(t)
    local parts = t:split({ kept, #t - kept }, 1)
    local blocks <close> = q:matmul(parts[2]:reshape(count, columns, -1))
    q:free()
    local bottom <close> = blocks:flatten(1, 2)
    return tensa.concat { parts[1], bottom }
  end
end

--- LAPACK's results: R in an upper triangle, and Q.
---@param a tensa.Tensor
---@param vectors "thin"|"full"
---@return tensa.Tensor factored
---@return tensa.Tensor q
function tall.qr(a, vectors)
  local short, lengthen = a, unchanged
  if vectors == "thin" and count_blocks(#a, a.shape[2]) > 0 and may_take_qr(a) then
    short, lengthen = shorten(a, "thin")
  end
  local factored, q = lapack.qr(short, vectors)
  return factored, lengthen(q)
end

--- Shortens a matrix down to its triangle. Gives nothing for a small one, or below the ratios of
--- the sides at which LAPACK's SVD starts with a QR, since its vectors would have other signs.
---@param a tensa.Tensor
---@param vectors "thin"|"full"|"none"
---@return tensa.Tensor? triangle
---@return tensa.internal.Lengthen
function tall.to_triangle(a, vectors)
  local rows, columns = table.unpack(a.shape)
  local fewest_rows = dtypes.is_complex(a.dtype) and columns * 17 // 9 or columns * 11 // 6
  if vectors == "full" or a.size < 2 * BLOCK_ELEMENTS or rows < fewest_rows
    or not may_take_qr(a) then
    return nil, unchanged
  end
  local short, lengthen = shorten(a, vectors --[[@as "thin"|"none"]])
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
  local widths = { a.shape[2], b.shape[2] }
  if #a ~= #b or widths[2] > widths[1] or count_blocks(#a, widths[1] + widths[2]) == 0
    or not (may_take_qr(a) and may_take_qr(b)) then
    return a, b
  end
  local both <close> = tensa.concat({ dtypes.comparable(a, b) }, 2)
  local parts = shorten(both, "none"):split(widths, 2)
  return parts[1], parts[2]
end

return tall
