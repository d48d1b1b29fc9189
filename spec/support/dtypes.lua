-- The reference for single elements: rounding, casts, promotion and bytes, in plain Lua.
-- An element is an integer (bool is 0 or 1, uint64 wraps), a float, or a pair {re, im}.
local dtypes = {}

local BOOL, INTEGER, FLOAT, COMPLEX = 1, 2, 3, 4
dtypes.BOOL, dtypes.INTEGER, dtypes.FLOAT, dtypes.COMPLEX = BOOL, INTEGER, FLOAT, COMPLEX

local function integer(size, is_signed)
  local high = -1 >> (64 - 8 * size + (is_signed and 1 or 0))
  local low, format = is_signed and ~high or 0, (is_signed and "i" or "I") .. size
  return { kind = INTEGER, size = size, low = low, high = high, format = format }
end

local function float(size, precision, format, largest)
  local bias = (1 << (8 * size - precision - 1)) - 1
  return {
    kind = FLOAT,
    size = size,
    precision = precision,
    least_exponent = 1 - bias,
    largest = largest or (2 - 2.0 ^ (1 - precision)) * 2.0 ^ bias,
    overflow = largest and 0 / 0 or math.huge,
    format = format,
  }
end

local traits = {
  bool = { kind = BOOL, size = 1, low = 0, high = 1, format = "I1" },
  uint8 = integer(1, false),
  int8 = integer(1, true),
  uint16 = integer(2, false),
  int16 = integer(2, true),
  uint32 = integer(4, false),
  int32 = integer(4, true),
  uint64 = integer(8, false),
  int64 = integer(8, true),
  float8_e5m2 = float(1, 3),
  float8_e4m3fn = float(1, 4, nil, 448.0),
  float16 = float(2, 11),
  bfloat16 = float(2, 8),
  float32 = float(4, 24, "f"),
  float64 = float(8, 53, "d"),
  complex64 = { kind = COMPLEX, size = 8, part = "float32" },
  complex128 = { kind = COMPLEX, size = 16, part = "float64" },
}
dtypes.traits = traits

local function names(text)
  local list = {}
  for name in text:gmatch "%S+" do
    list[#list + 1] = name
  end
  return list
end

local INTEGERS = "uint8 int8 uint16 int16 uint32 int32 uint64 int64"
local FLOATS = "float16 bfloat16 float32 float64"
local REAL = ("bool %s %s"):format(INTEGERS, FLOATS)
dtypes.integers, dtypes.floats, dtypes.real = names(INTEGERS), names(FLOATS), names(REAL)
dtypes.complex = names "complex64 complex128"
dtypes.arithmetic = names(REAL .. " complex64 complex128")
dtypes.all = names(REAL .. " complex64 complex128 float8_e5m2 float8_e4m3fn")
dtypes.narrow = names "float8_e5m2 float8_e4m3fn float16 bfloat16"
dtypes.one_of_each_size = names "uint8 int16 float32 int64 complex128"

function dtypes.is_negative(x) return x < 0 or 1 / x < 0 end

-- The distance between neighbouring floats around x.
function dtypes.ulp(x, dtype)
  local exponent = (string.unpack("i8", string.pack("d", x)) >> 52 & 0x7ff) - 1023
  return 2.0 ^ (math.max(exponent, traits[dtype].least_exponent) + 1 - traits[dtype].precision)
end

function dtypes.round_to_even(x)
  if x ~= x or x == 0 or math.abs(x) >= 2 ^ 52 then return x end
  local whole = math.abs(x) // 1
  local rest = math.abs(x) - whole
  if rest > 0.5 or (rest == 0.5 and whole % 2 == 1) then whole = whole + 1 end
  return x < 0 and -whole or whole
end

local function round_float(x, dtype, saturate)
  local target = traits[dtype]
  if x ~= x then return x end
  local unit = dtypes.ulp(x, dtype)
  x = dtypes.round_to_even(x / unit) * unit
  if math.abs(x) <= target.largest then return x end
  return (saturate and target.largest or target.overflow) * (x < 0 and -1 or 1)
end

-- Works on the integer's bits, because going through a double would round twice.
local function round_integer(value, is_unsigned, precision)
  local is_negative = value < 0 and not is_unsigned
  local size, shift = is_negative and -value or value, 0
  while size >> shift >> precision ~= 0 do
    shift = shift + 1
  end
  local kept, rest, half = size >> shift, size & ((1 << shift) - 1), 1 << shift >> 1
  if shift > 0 and (rest > half or (rest == half and kept & 1 == 1)) then kept = kept + 1 end
  return (is_negative and -kept or kept) * 2.0 ^ shift
end

function dtypes.wrap(value, dtype)
  local target = traits[dtype]
  if target.size == 8 then return value end
  return (value - target.low) % (1 << 8 * target.size) + target.low
end

local function clamp_integer(value, is_unsigned, target)
  if value < 0 and not is_unsigned then return math.max(value, target.low) end
  return math.ult(target.high, value) and target.high or value
end

local function truncate_float(x, target)
  if x ~= x then return 0 end
  if x >= 2 ^ 64 then return target.high end
  if x >= 2 ^ 63 then return clamp_integer(math.tointeger(x - 2 ^ 64), true, target) end
  if x <= -2 ^ 63 then return target.low end
  return clamp_integer(x < 0 and math.ceil(x) or math.floor(x), false, target)
end

function dtypes.cast(value, from, to, saturate)
  local source, target = traits[from], traits[to]
  local imaginary = 0.0
  if source.kind == COMPLEX then value, imaginary = value[1], value[2] end
  if target.kind == BOOL then return (value ~= 0 or imaginary ~= 0) and 1 or 0 end
  if target.kind == COMPLEX then
    return {
      dtypes.cast(value, source.part or from, target.part, saturate),
      round_float(imaginary, target.part, saturate),
    }
  end
  if source.kind >= FLOAT then
    return target.kind == FLOAT and round_float(value, to, saturate)
      or truncate_float(value, target)
  end
  if target.kind == FLOAT then
    return round_float(round_integer(value, from == "uint64", target.precision), to, saturate)
  end
  return saturate and clamp_integer(value, from == "uint64", target) or dtypes.wrap(value, to)
end

-- The element of `dtype` that a Lua number becomes.
function dtypes.from_number(number, dtype)
  return dtypes.cast(number, math.type(number) == "float" and "float64" or "int64", dtype)
end

local function holds(wide, narrow)
  if wide.kind == INTEGER then
    return wide.low <= narrow.low and not math.ult(wide.high, narrow.high)
  end
  return wide.precision >= narrow.precision and wide.largest >= narrow.largest
end

-- The dtype of an operation on two tensors, or nil if there is none.
function dtypes.promote(a, b)
  if traits[a].kind < traits[b].kind then a, b = b, a end
  if a == "complex64" and (b == "float64" or b == "complex128") then return "complex128" end
  if traits[a].kind > traits[b].kind or a == b or a == "complex128" then return a end
  for _, dtype in ipairs(traits[a].kind == INTEGER and dtypes.integers or dtypes.floats) do
    if holds(traits[dtype], traits[a]) and holds(traits[dtype], traits[b]) then return dtype end
  end
end

function dtypes.floating(dtype) return traits[dtype].kind < FLOAT and "float32" or dtype end

function dtypes.summed(dtype)
  return traits[dtype].kind < FLOAT and dtype ~= "uint64" and "int64" or dtype
end

function dtypes.working(dtype)
  return (dtype == "float16" or dtype == "bfloat16") and "float32" or dtype
end

-- The value of a 1- or 2-byte float's bits.
function dtypes.from_bits(bits, dtype)
  local source = traits[dtype]
  local sign_bit, leading_one = 1 << (8 * source.size - 1), 1 << (source.precision - 1)
  local exponent, fraction = (bits % sign_bit) // leading_one, bits % leading_one
  local size = (exponent > 0 and leading_one + fraction or fraction)
    * 2.0 ^ (math.max(exponent, 1) + source.least_exponent - source.precision)
  if size > source.largest then size = fraction == 0 and math.huge or 0 / 0 end
  return bits >= sign_bit and -size or size
end

local function to_bits(x, dtype)
  local target = traits[dtype]
  local sign_bit = 1 << (8 * target.size - 1)
  if x ~= x then return sign_bit - 1 end
  local size = math.abs(x) == math.huge and 2.0 ^ (2 - target.least_exponent) or math.abs(x)
  local unit = dtypes.ulp(size, dtype)
  local binades = math.floor(math.log(unit / dtypes.ulp(0, dtype), 2) + 0.5)
  local bits = (binades << (target.precision - 1)) + math.tointeger(size / unit)
  return dtypes.is_negative(x) and bits | sign_bit or bits
end

local CHUNK = 4096 -- elements per call of string.pack

local function format_of(dtype, count)
  return "<" .. (traits[dtype].format or "I" .. traits[dtype].size):rep(count)
end

function dtypes.encode(values, dtype)
  local plain, pieces = values, {}
  if traits[dtype].kind == COMPLEX then
    plain, dtype = {}, traits[dtype].part
    for i, pair in ipairs(values) do
      plain[2 * i - 1], plain[2 * i] = pair[1], pair[2]
    end
  elseif not traits[dtype].format then
    plain = {}
    for i, value in ipairs(values) do
      plain[i] = to_bits(value, dtype)
    end
  end
  for first = 1, #plain, CHUNK do
    local last = math.min(first + CHUNK - 1, #plain)
    pieces[#pieces + 1] = format_of(dtype, last - first + 1):pack(table.unpack(plain, first, last))
  end
  return table.concat(pieces)
end

function dtypes.decode(bytes, dtype)
  local source, values = traits[dtype], {}
  local count = #bytes // source.size
  if source.kind == COMPLEX then
    local parts = dtypes.decode(bytes, source.part)
    for i = 1, count do
      values[i] = { parts[2 * i - 1], parts[2 * i] }
    end
    return values
  end
  for done = 0, count - 1, CHUNK do
    local length = math.min(CHUNK, count - done)
    local chunk = { format_of(dtype, length):unpack(bytes, done * source.size + 1) }
    table.move(chunk, 1, length, done + 1, values)
  end
  for i = 1, source.format and 0 or count do
    values[i] = dtypes.from_bits(values[i], dtype)
  end
  return values
end

return dtypes
