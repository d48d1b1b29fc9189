--- Work that reaches every OpenCL kernel, and every stand-in for a feature that a device may lack.
--- Each program takes a moment to compile, so there are few.
local image = require "tensa.image"
local tensa = require "tensa"

---@class tensa.cli.Inputs
---@field a tensa.Tensor float32 of every kind
---@field b tensa.Tensor the same, in another order
---@field finite tensa.Tensor float32 rows: one of numbers near 1, and one of nearly subnormal ones
---@field pixels tensa.Tensor an image that is large enough for the layout classes
---@field device string

---@class tensa.cli.Sample
---@field name string
---@field run fun(x: tensa.cli.Inputs): tensa.Tensor
---@field tolerance? number relative; without one, the bits must be the CPU's

local samples = {}

local COUNT = 16000 -- of each kind of float

-- The random bits that each kind keeps, and those that it sets.
local NEAR_ONE, NEARLY_SUBNORMAL = { 0x81ffffff, 0x3e000000 }, { 0x80ffffff, 0 }
local KINDS = {
  NEAR_ONE,
  NEARLY_SUBNORMAL,
  { 0xffffffff, 0 },
  { 0x87ffffff, 0x18000000 }, -- whose products are subnormal
  { 0xffc00001, 0 }, -- short enough for ties; also infinities
  { 0x80000003, 0 }, -- zeros and their neighbours
}

---@param kinds integer[][]
---@return tensa.Tensor floats with a row for each kind
local function floats(kinds)
  local masks = tensa.tensor(kinds, "uint32")
  local bits = tensa.random(1):integers(0, 0xffffffff, { #kinds, COUNT }, "uint32")
  bits = bits & masks[{ {}, { 1, 1 } }] | masks[{ {}, { 2, 2 } }]
  return tensa.from_bytes(bits:to_bytes(), "float32", bits.shape)
end

---@param device string
---@return tensa.cli.Inputs
function samples.inputs(device)
  local random, a = tensa.random(2), floats(KINDS):reshape(-1)
  return {
    a = a:to(device),
    b = a:take(random:permutation(a.size), 1):to(device),
    finite = floats { NEAR_ONE, NEARLY_SUBNORMAL }:to(device),
    pixels = random:integers(0, 255, { 301, 451, 3 }, "uint8"):to(device),
    device = device,
  }
end

local normalise = tensa.fuse(function(pixels) return (pixels / 255 - 0.45) / 0.225 end)
local order = tensa.fuse(function(a, b)
  return a:lt(b):cast "uint8" + a:eq(b):cast "uint8" * 2 + a:ge(0):cast "uint8" * 4
end)
local whole = tensa.fuse(function(a) return a:floor() + a:ceil() + a:round() end)
local narrowed = tensa.fuse(function(a)
  return a:cast "float16":cast "float32" + a:cast "bfloat16":cast "float32"
end)
local integers = tensa.fuse(function(a, b)
  local i, j = a:cast "int64", (b * 100):cast "int32"
  return i // j + i % 1000 * j ~ i >> 3
end)

local in_float64 = tensa.fuse(function(a, b) return (a:cast "float64" / 3 + b):sqrt() * a end)

local function resized(img, convention)
  return image.resize(img, { height = 97, width = 500, convention = convention })
end

local ULP = 2 ^ -23

---@type tensa.cli.Sample[]
samples.list = {
  { name = "+", run = function(x) return x.a + x.b end },
  { name = "-", run = function(x) return x.a - x.b end },
  { name = "*", run = function(x) return x.a * x.b end },
  { name = "/", run = function(x) return x.a / x.b end },
  { name = "%", run = function(x) return x.a % x.b end },
  { name = "sqrt", run = function(x) return x.a:sqrt() end },
  { name = "comparisons", run = function(x) return order(x.a, x.b) end },
  { name = "rounding", run = function(x) return whole(x.a) end },
  { name = "float16 and bfloat16", run = function(x) return narrowed(x.a) end },
  { name = "integers", run = function(x) return integers(x.a, x.b) end },
  { name = "complex64", run = function(x) return tensa.complex(x.a, x.b) * x.a end },
  { name = "float64", run = function(x) return in_float64(x.a, x.b) end },
  { name = "exp", tolerance = 4 * ULP, run = function(x) return (x.finite * 60):exp() end },
  { name = "log", tolerance = 4 * ULP, run = function(x) return x.a:log() end },
  { name = "sin of int64", tolerance = ULP, run = function(x) return x.a:cast "int64":sin() end },
  { name = "random", run = function(x) return tensa.random(3):uniform({ 999 }, nil, x.device) end },
  { name = "contiguous layout", run = function(x) return normalise(x.pixels) end },
  { name = "mirrored layout", run = function(x) return x.pixels:reverse(2):clone() end },
  { name = "transposed layout", run = function(x) return x.pixels:permute(2, 1, 3):clone() end },
  { name = "max", run = function(x) return x.finite:max(2) end },
  { name = "sum", tolerance = 16 * ULP, run = function(x) return x.finite:abs():sum(2) end },
  { name = "large sum", run = function(x) return x.pixels:sum(1) end },
  { name = "cumsum", run = function(x) return x.finite:cumsum(2) end },
  { name = "cumprod", run = function(x) return x.finite:reshape(-1, 100):cumprod(2) end },
  { name = "bincount", run = function(x) return x.pixels[1]:reshape(-1):bincount() end },
  { name = "searchsorted", run = function(x) return x.a:sort():searchsorted(x.b) end },
  { name = "sort", run = function(x) return (x.a:sort()) end },
  { name = "mask", run = function(x) return x.a[x.b:gt(0)] end },
  { name = "resize of bytes", run = function(x) return resized(x.pixels, "pillow") end },
  {
    name = "resize of floats",
    run = function(x) return resized(x.finite:reshape(160, 200, 1), "tensorflow") end,
  },
  {
    name = "matmul",
    tolerance = 64 * ULP,
    run = function(x)
      local rows = x.finite[1]:abs():reshape(-1, 64)
      return rows:matmul(rows:transpose())
    end,
  },
}

return samples
