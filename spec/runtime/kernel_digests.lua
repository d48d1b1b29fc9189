-- Prints a digest of what each kernel gives for random bits and for ordinary values, a line each.
local image = require "tensa.image"
local tensa = require "tensa"

local generator = tensa.random(14)
local COUNT = 3 * 64 + 32 + 7 -- whole vectors of any width, and a tail
local REALS = {
  "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64",
}
local OTHERS = { "bool", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "complex64" }
local UNARY = [[abs sign floor ceil trunc round isnan isinf isfinite sqrt exp tanh sin cos log]]
local BINARY = [[__add __sub __mul __div __idiv __mod __band __bxor __shl __shr
  minimum maximum fmin fmax eq ne lt le gt ge copysign]]
local ALONG = "sum prod min max nanmin nanmax argmin argmax softmax"

local function digest(name, compute, ...)
  local is_defined, result = pcall(compute, ...) -- & is not for floats, for example
  if not is_defined then return end
  if result.dtype:find "complex" then result = tensa.stack { result:real(), result:imag() } end
  if result.dtype:find "float" then -- a NaN's payload is not promised
    result = result:cast "float64"
    result = tensa.where(result:isnan(), 12345, result)
  end
  local hash = 0
  for word in (result:to_bytes() .. ("\0"):rep(7)):gmatch "........" do
    hash = (hash ~ hash >> 29) * 1099511628211 + ("i8"):unpack(word)
  end
  print(("%s %x"):format(name, hash))
end

local function operand(dtype)
  local size = #tensa.zeros({}, dtype):to_bytes()
  local bits = generator:integers(0, 255, { COUNT * size }, "uint8"):to_bytes()
  local ordinary = generator:integers(-800, 800, { COUNT }, "int16") / 8
  return tensa.concat({ ordinary:cast(dtype), tensa.from_bytes(bits, dtype, { COUNT }) }, 1)
end

local metamethods = debug.getmetatable(tensa.zeros {})
for _, dtype in ipairs(REALS) do
  local a, b = operand(dtype), operand(dtype)
  for name in UNARY:gmatch "%S+" do digest(name .. " " .. dtype, a[name], a) end
  for name in BINARY:gmatch "%S+" do
    digest(name .. " " .. dtype, metamethods[name] or a[name], a, b)
    digest(name .. " 7 " .. dtype, metamethods[name] or a[name], a, 7)
  end
  for name in ALONG:gmatch "%S+" do
    for axis = 1, 2 do
      local rows = tensa.stack { a, b, b, a, a, b, a, b, b }:reshape(18, COUNT)
      digest(("%s %d %s"):format(name, axis, dtype), a[name], rows, axis)
    end
  end
  for _, targets in ipairs { REALS, OTHERS } do
    for _, target in ipairs(targets) do digest(dtype .. " to " .. target, a.cast, a, target) end
  end
  local z = tensa.complex(a:cast "float32", b:cast "float32")
  digest("complex product " .. dtype, metamethods.__mul, z, z:reverse():clone())
end

for _, dtype in ipairs { "uint8", "float32" } do
  for _, channels in ipairs { 1, 3 } do
    local img = generator:integers(0, 255, { 139, 101, channels }, "uint8"):cast(dtype)
    for convention in ("pillow torchvision opencv tensorflow"):gmatch "%S+" do
      for filter in ("bilinear bicubic"):gmatch "%S+" do
        local options = { height = 70, width = 67, filter = filter, convention = convention }
        local name = ("resize %s %d %s %s"):format(dtype, channels, convention, filter)
        digest(name, image.resize, img, options)
      end
    end
  end
end
