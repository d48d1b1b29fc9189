--- tensa.fft. KISS FFT takes float32 lines on the CPU. Matrix products take all others, and the
--- longest too, for which they are faster.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local primitives = require "tensa.internal.primitives"
local tensa = require "tensa"

-- The best sizes for a product come first. Both methods slow down with larger prime factors.
local FACTORS = {
  40, 32, 30, 27, 25, 20, 16, 15, 12, 10, 9, 8, 6, 4, 47, 43, 41, 37, 31, 29, 23, 19, 17, 13, 11,
  7, 5, 3, 2,
}
local LONGEST_FOR_LIBRARY = 1 << 13

-- The signs of the exponent.
local FORWARD, INVERSE = -1, 1

local fft = {}

---@param count integer
---@return tensa.Tensor
local function from_zero(count) return tensa.range(0, count - 1) end

--- exp(2 pi i * steps / length) for `like`, worked out on the host, which has float64.
---@param steps tensa.Tensor
---@param length integer
---@param like tensa.Tensor
---@return tensa.Tensor
local function roots(steps, length, like)
  local angles = (steps % length):cast "float64" * (2 * math.pi / length)
  return dtypes.as(angles:cos():complex(angles:sin()), like.dtype):to(like.device)
end

--- A row of `count` powers for the root of each step. Two short tables spare most sines.
---@param steps tensa.Tensor
---@param count integer
---@param length integer
---@param like tensa.Tensor
---@param factor? { re: number, im: number } of them all
---@return tensa.Tensor
local function powers_of_roots(steps, count, length, like, factor)
  local side = math.ceil(math.sqrt(count))
  local fine = steps:outer(from_zero(side))
  local coarse = roots(fine * side, length, like)
  coarse = factor and coarse * factor or coarse
  local all = coarse:expand_dims(3) * roots(fine, length, like):expand_dims(2)
  return all:flatten(2, 3):slice({}, { 1, count })
end

--- Small factors of the length, or nothing if it has a large prime one.
---@param length integer
---@return integer[]?
local function small_factors(length)
  local factors = {}
  for _, factor in ipairs(FACTORS) do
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
---@param sign integer
---@return tensa.Tensor
local function by_products(lines, factors, sign)
  local count, length, order = #lines, lines.shape[2], { 1 }
  for at, factor in ipairs(factors) do
    local steps, rest = from_zero(factor) * sign, length // factor
    local matrix = roots(steps:outer(from_zero(factor)), factor, lines)
    local _ <close> = at > 1 and lines or nil -- its buffer is then reused while it is warm
    if rest == 1 then
      lines = lines:reshape(-1, factor):matmul(matrix)
    else
      local columns <close> = matrix:matmul(lines:reshape(-1, factor, rest))
      local turns <close> = powers_of_roots(steps, rest, length, lines)
      lines = columns * turns
    end
    length, order[at + 1] = rest, #factors + 2 - at
  end
  return lines:reshape(count, table.unpack(factors)):permute(order):reshape(count, -1)
end

---@param lines tensa.Tensor
---@return boolean
local function suits_library(lines)
  return lines.device == "cpu" and dtypes.part(lines.dtype) == "float32"
    and lines.shape[2] <= LONGEST_FOR_LIBRARY and small_factors(lines.shape[2]) ~= nil
end

--- The transform of complex {count, length}, unscaled in either direction.
---@param lines tensa.Tensor
---@param sign integer
---@return tensa.Tensor
local function transform(lines, sign)
  if suits_library(lines) then return features.load "fourier".transform(lines, sign == INVERSE) end
  local length = lines.shape[2]
  local factors = small_factors(length)
  if factors then return length > 1 and by_products(lines, factors, sign) or lines:clone() end
  -- Bluestein's method turns any length into a convolution, which may be padded to a round one.
  local padded = 1 << math.ceil(math.log(2 * length - 1, 2))
  local chirp = roots(from_zero(length):square() * sign, 2 * length, lines)
  local gap = padded - 2 * length + 1
  local kernel = tensa.concat { chirp:pad { { 0, gap } }, chirp:slice { -1, 2, -1 } }
  local spectrum = transform((lines * chirp):pad { { 0, 0 }, { 0, padded - length } }, FORWARD)
    * transform(kernel:conj():expand_dims(1) / padded, FORWARD)
  return axes.narrow(transform(spectrum, INVERSE), 2, 0, length) * chirp
end

local mix = tensa.fuse(function(spectra, mirrored, turns, scale)
  local reflected = mirrored:conj()
  return (spectra + reflected + (spectra - reflected) * turns) * scale
end)

--- A real signal of even length is a complex one of half that, with every other sample as imaginary
--- parts. This goes from either's spectrum, as {count, half + 1}, to the other's.
---@param spectra tensa.Tensor
---@param sign integer
---@param scale number
---@return tensa.Tensor
local function untangle(spectra, sign, scale)
  local bins = spectra.shape[2]
  local turns = powers_of_roots(tensa.tensor { sign }, bins, 2 * bins - 2, spectra,
    { re = 0, im = sign })
  return mix(spectra, spectra:reverse(2), turns, sign == FORWARD and scale / 2 or scale)
end

---@param t tensa.Tensor
---@param scale number
---@return tensa.Tensor
local function scaled(t, scale) return scale == 1 and t or t * scale end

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

--- These take {count, any length}, the length of the signal, and a factor for the result.
---@type table<string, fun(lines: tensa.Tensor, length: integer, scale: number): tensa.Tensor>
local transforms = {}

function transforms.fft(lines, length, scale)
  return scaled(transform(as_complex(fitted(lines, length)), FORWARD), scale)
end

function transforms.ifft(lines, length, scale)
  return scaled(transform(as_complex(fitted(lines, length)), INVERSE), scale)
end

function transforms.rfft(lines, length, scale)
  if dtypes.is_complex(lines.dtype) then errors.fail "the samples must be real, not complex" end
  lines = fitted(lines, length)
  if suits_library(lines) then
    local window = tensa.ones(length)
    return scaled(features.load "fourier".frame_spectra(lines:reshape(-1), window, length), scale)
  elseif length % 2 == 1 then
    return fitted(transforms.fft(lines, length, scale), length // 2 + 1)
  end
  local packed = lines:slice({}, { 1, -1, 2 }):complex(lines:slice({}, { 2, -1, 2 }))
  local half = transform(packed, FORWARD)
  return untangle(tensa.concat({ half, half:slice({}, { 1 }) }, 2), FORWARD, scale)
end

function transforms.irfft(lines, length, scale)
  local half = length // 2
  lines = as_complex(fitted(lines, half + 1))
  if length % 2 == 1 then
    local mirrored = axes.narrow(lines, 2, 1, half):reverse(2):conj()
    return scaled(transform(tensa.concat({ lines, mirrored }, 2), INVERSE):real(), scale)
  end
  local packed = fitted(untangle(lines, INVERSE, scale), half)
  -- A real signal cannot have imaginary parts in these two.
  local first, last = lines:slice({}, 1):real(), lines:slice({}, -1):real()
  packed[{ {}, 1 }] = (first + last):complex(first - last) * scale
  return primitives.parts(transform(packed, INVERSE):contiguous()):reshape(-1, length)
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
    local result = #lines > 0 and run(lines, length, length ^ -power)
      or run(tensa.zeros({ 1, 1 }, dtype, t.device), length, 1):slice { 1, 0 }
    return result:reshape(axes.joined(axes.sizes(t, others), { result.shape[2] }))
      :moveaxis(-1, axis):contiguous()
  end
end

return fft
