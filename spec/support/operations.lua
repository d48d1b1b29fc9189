-- The reference for the elementwise operations whose results are the same bits everywhere.
local array = require "spec.support.array"
local dtypes = require "spec.support.dtypes"

local operations = {}

local function flag(condition) return condition and 1 or 0 end

function operations.less(a, b, dtype)
  if dtype == "uint64" then return math.ult(a, b) end
  return a < b
end
local less = operations.less

local function unsigned_quotient(a, b)
  if b < 0 then return flag(not math.ult(a, b)) end
  local quotient = (a >> 1) // b << 1
  return quotient + flag(not math.ult(a - quotient * b, b))
end

local function quotient(a, b, dtype)
  if b == 0 then return 0 end
  return dtype == "uint64" and unsigned_quotient(a, b) or a // b
end

local function float_modulo(a, b)
  if a % b ~= 0 then return a % b end
  return dtypes.is_negative(b) and -0.0 or 0.0
end

-- A count that is negative or at least the width shifts every bit out.
local function shift_right(a, count, dtype)
  if count < 0 or count > 63 then return less(a, 0, dtype) and -1 or 0 end
  return less(a, 0, dtype) and ~(~a >> count) or a >> count
end

local function minimum(a, b, dtype) return (a ~= a or less(a, b, dtype)) and a or b end
local function maximum(a, b, dtype) return (a ~= a or less(b, a, dtype)) and a or b end
operations.minimum, operations.maximum = minimum, maximum

local function floor(a) return math.abs(a) == math.huge and a or a // 1 end
local function ceil(a) return -floor(-a) end
local function unchanged(a) return a end

-- The same Lua expression on tensors and on numbers.
local function operator(arity, f, row)
  row.arity, row.call, row.integer = arity, f, row.integer or f
  row.float = not row.is_bitwise and (row.float or f) or nil
  return row
end

local function comparison(f)
  local function test(a, b, dtype) return flag(f(a, b, dtype)) end
  return { arity = 2, integer = test, float = test, gives = "bool", takes_bool = true }
end

local function predicate(f)
  local function test(a) return flag(f(a)) end
  return { arity = 1, integer = test, float = test, gives = "bool", takes_bool = true }
end

local function rounding(f) return { arity = 1, integer = unchanged, float = f } end

local function sign(a, dtype)
  return a ~= a and a or flag(less(0, a, dtype)) - flag(less(a, 0, dtype))
end

local rows = {
  add = operator(2, function(a, b) return a + b end, { takes_bool = true }),
  subtract = operator(2, function(a, b) return a - b end, {}),
  multiply = operator(2, function(a, b) return a * b end, { takes_bool = true }),
  divide = operator(2, function(a, b) return a / b end, { is_floating = true, takes_bool = true }),
  negate = operator(1, function(a) return -a end, {}),
  floor_divide = operator(2, function(a, b) return a // b end, { integer = quotient }),
  modulo = operator(2, function(a, b) return a % b end, {
    integer = function(a, b, dtype) return b == 0 and 0 or a - quotient(a, b, dtype) * b end,
    float = float_modulo,
  }),
  band = operator(2, function(a, b) return a & b end, { is_bitwise = true, takes_bool = true }),
  bor = operator(2, function(a, b) return a | b end, { is_bitwise = true, takes_bool = true }),
  bxor = operator(2, function(a, b) return a ~ b end, { is_bitwise = true, takes_bool = true }),
  bnot = operator(1, function(a) return ~a end, {
    integer = function(a, dtype) return dtype == "bool" and 1 - a or ~a end,
    is_bitwise = true,
    takes_bool = true,
  }),
  shift_left = operator(2, function(a, b) return a << b end, {
    integer = function(a, count) return count < 0 and 0 or a << count end,
    is_bitwise = true,
  }),
  shift_right = operator(2, function(a, b) return a >> b end, {
    integer = shift_right,
    is_bitwise = true,
  }),
  eq = comparison(function(a, b) return a == b end),
  ne = comparison(function(a, b) return a ~= b end),
  lt = comparison(less),
  le = comparison(function(a, b, dtype) return a == b or less(a, b, dtype) end),
  gt = comparison(function(a, b, dtype) return less(b, a, dtype) end),
  ge = comparison(function(a, b, dtype) return a == b or less(b, a, dtype) end),
  isnan = predicate(function(a) return a ~= a end),
  isinf = predicate(function(a) return math.abs(a) == math.huge end),
  isfinite = predicate(function(a) return math.abs(a) < math.huge end),
  minimum = { arity = 2, integer = minimum, float = minimum, takes_bool = true },
  maximum = { arity = 2, integer = maximum, float = maximum, takes_bool = true },
  abs = {
    arity = 1,
    integer = function(a, dtype) return less(a, 0, dtype) and -a or a end,
    float = math.abs,
  },
  sign = { arity = 1, integer = sign, float = sign },
  floor = rounding(floor),
  ceil = rounding(ceil),
  trunc = rounding(function(a) return a < 0 and ceil(a) or floor(a) end),
  round = rounding(dtypes.round_to_even),
  sqrt = { arity = 1, float = function(a) return math.sqrt(a) end, is_floating = true },
}
-- Lua's floor(a / b) is not NumPy's quotient for floats, which has a spec of its own.
rows.floor_divide.float = nil

operations.names = {}
for name, row in pairs(rows) do
  row.call = row.call or function(t, ...) return t[name](t, ...) end
  operations.names[#operations.names + 1] = name
end
table.sort(operations.names)

function operations.arity(name) return rows[name].arity end

function operations.call(name, ...) return rows[name].call(...) end

-- Whether the reference knows the operation on operands whose common dtype is `dtype`.
function operations.takes(name, dtype)
  local kind = dtype and dtypes.traits[dtype].kind
  if kind == dtypes.BOOL then return rows[name].takes_bool end
  return kind == dtypes.INTEGER or (kind == dtypes.FLOAT and rows[name].float ~= nil)
end

local function is_float(a) return dtypes.traits[a.dtype].kind == dtypes.FLOAT end

-- Lua compares integers with floats exactly. Taking 2^63 from both sides brings a large uint64
-- into its range, and is exact for any float that is near it.
local function compare_exactly(row, a, b)
  return array.build("bool", a.shape, function(i)
    local x, y = a.values[i], b.values[i]
    if a.dtype == "uint64" and x < 0 then x, y = x + math.mininteger, y - 2 ^ 63 end
    if b.dtype == "uint64" and y < 0 then x, y = x - 2 ^ 63, y + math.mininteger end
    return row.float(x, y)
  end)
end

-- Doubles have over twice float32's bits, so rounding through one gives the correct float32.
function operations.apply(name, a, b)
  local row, dtype = rows[name], dtypes.promote(a.dtype, (b or a).dtype)
  local shape = array.common_shape(a.shape, (b or a).shape)
  if row.is_floating then dtype = dtypes.floating(dtype) end
  if b and row.gives == "bool" and is_float(a) ~= is_float(b) then
    return compare_exactly(row, array.broadcast(a, shape), array.broadcast(b, shape))
  end
  local x = array.broadcast(array.cast(a, dtype), shape).values
  local y = b and array.broadcast(array.cast(b, dtype), shape).values
  local working, given = dtypes.working(dtype), row.gives or dtype
  local in_floats = dtypes.traits[dtype].kind == dtypes.FLOAT
  local f = in_floats and row.float or row.integer
  return array.build(given, shape, function(i)
    local value = y and f(x[i], y[i], dtype) or f(x[i], dtype)
    if in_floats then return dtypes.cast(dtypes.from_number(value, working), working, given) end
    return dtypes.from_number(value, given)
  end)
end

return operations
