--- tensa.fft. KISS FFT has only float32, on the CPU. Other lines are transformed by matrix products.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local tensa = require "tensa"

-- The time of both methods grows with the prime factors of the length.
local LARGEST_FACTOR = 64

local fft = {}

--- exp(-2 pi i * steps / length) for `like`, worked out on the host, which has float64.
---@param steps tensa.Tensor
---@param length integer
---@param like tensa.Tensor
---@return tensa.Tensor
local function roots(steps, length, like)
  local angles = (steps % length):cast "float64" * (-2 * math.pi / length)
  return dtypes.as(angles:cos():complex(angles:sin()), like.dtype):to(like.device)
end

---@param count integer
---@return tensa.Tensor
local function from_zero(count) return tensa.range(0, count - 1) end

--- Small factors of the length, or nothing if it has a large prime one.
---@param length integer
---@return integer[]?
local function small_factors(length)
  local factors = {}
  for factor = LARGEST_FACTOR, 2, -1 do
    while length % factor == 0 do
      factors[#factors + 1], length = factor, length // factor
    end
  end
  return length == 1 and factors or nil
end

--- Cooley and Tukey's method. With the lines as {factor, rest}, one product transforms the columns,
--- and the rows, turned by roots of unity, are the next step's lines.
---@param lines tensa.Tensor
---@param factors integer[]
---@return tensa.Tensor
local function by_products(lines, factors)
  local count, length, order = #lines, lines.shape[2], { 1 }
  for at, factor in ipairs(factors) do
    local steps, rest = from_zero(factor):expand_dims(2), length // factor
    local matrix = roots(steps * from_zero(factor), factor, lines)
    lines = rest == 1 and lines:reshape(-1, factor):matmul(matrix)
      or matrix:matmul(lines:reshape(-1, factor, rest)) * roots(steps * from_zero(rest), length, lines)
    length, order[at + 1] = rest, #factors + 2 - at
  end
  return lines:reshape(count, table.unpack(factors)):permute(order):reshape(count, -1)
end

---@param lines tensa.Tensor
---@return boolean
local function suits_library(lines)
  return lines.device == "cpu" and dtypes.part(lines.dtype) == "float32"
    and small_factors(lines.shape[2]) ~= nil
end

--- The transform of complex {count, length}, unscaled in either direction.
---@param lines tensa.Tensor
---@param is_inverse boolean
---@return tensa.Tensor
local function transform(lines, is_inverse)
  local length = lines.shape[2]
  if suits_library(lines) then return features.load "fourier".transform(lines, is_inverse) end
  if is_inverse then return transform(lines:conj(), false):conj() end
  local factors = small_factors(length)
  if factors then return length > 1 and by_products(lines, factors) or lines:clone() end
  -- Bluestein's method turns any length into a convolution, which may be padded to a round one.
  local padded = 1 << math.ceil(math.log(2 * length - 1, 2))
  local chirp = roots(from_zero(length):square(), 2 * length, lines)
  local kernel = tensa.concat { chirp:pad { { 0, padded - 2 * length + 1 } }, chirp:slice { -1, 2, -1 } }
  local spectrum = transform((lines * chirp):pad { { 0, 0 }, { 0, padded - length } }, false)
    * transform(kernel:conj():expand_dims(1) / padded, false)
  return axes.narrow(transform(spectrum, true), 2, 0, length) * chirp
end

---@param lines tensa.Tensor
---@return tensa.Tensor
local function as_complex(lines)
  return dtypes.as(lines, dtypes.part(lines.dtype) == "float64" and "complex128" or "complex64")
end

---@param lines tensa.Tensor
---@param length integer
---@return tensa.Tensor
local function fitted(lines, length)
  local missing = length - lines.shape[2]
  return missing > 0 and lines:pad { { 0, 0 }, { 0, missing } } or axes.narrow(lines, 2, 0, length)
end

--- These take {count, any length}, and the length of the signal.
---@type table<string, fun(lines: tensa.Tensor, length: integer): tensa.Tensor>
local transforms = {}

function transforms.fft(lines, length) return transform(as_complex(fitted(lines, length)), false) end

function transforms.ifft(lines, length) return transform(as_complex(fitted(lines, length)), true) end

function transforms.rfft(lines, length)
  if dtypes.is_complex(lines.dtype) then errors.fail("the samples must be real, not %s", lines.dtype) end
  lines = fitted(lines, length)
  if not suits_library(lines) then return fitted(transforms.fft(lines, length), length // 2 + 1) end
  return features.load "fourier".frame_spectra(lines:reshape(-1), tensa.ones(length), length)
end

function transforms.irfft(lines, length)
  lines = as_complex(fitted(lines, length // 2 + 1))
  local mirrored = axes.narrow(lines, 2, 1, (length - 1) // 2):reverse(2):conj()
  return transform(tensa.concat({ lines, mirrored }, 2), true):real()
end

for name, run in pairs(transforms) do
  local is_inverse = name:find "^i" ~= nil
  -- The power of the length that divides the result.
  local powers = { backward = is_inverse and 1 or 0, ortho = 0.5, forward = is_inverse and 0 or 1 }
  fft[name] = function(t, axis, given)
    axis, given = arguments.before_options(axis, given)
    local options = arguments.options(given, { "n", "norm" }, { norm = "backward" })
    local power = arguments.choice(options.norm, "norm", powers)
    axis = arguments.axis(axis, arguments.tensor(t).ndim, -1)
    local size, _, others = t.shape[axis], arguments.axes(axis, t.ndim)
    local length = checks.positive_integer(options.n or name == "irfft" and 2 * size - 2 or size,
      "n, the length of the signal,")
    local dtype = dtypes.is_exact(t.dtype) and "float32" or dtypes.working(t.dtype)
    local lines = dtypes.as(axes.grouped(t, others, { axis }), dtype)
    -- With no lines, one of zeros gives the result's dtype and length.
    local result = #lines > 0 and run(lines, length)
      or run(tensa.zeros({ 1, 1 }, dtype, t.device), length):slice { 1, 0 }
    result = power > 0 and result / length ^ power or result
    return result:reshape(axes.joined(axes.sizes(t, others), { result.shape[2] }))
      :moveaxis(-1, axis):contiguous()
  end
end

return fft
