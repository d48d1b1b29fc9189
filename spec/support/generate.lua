-- Seeded random values, shapes and views. TENSA_TEST_SEED picks other ones.
local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"

local generate = {}

local random = math.random
local SEED = math.tointeger(tonumber(os.getenv "TENSA_TEST_SEED" or "1"))

-- Seeding each trial by itself lets one spec be rerun alone.
function generate.trials(count, trial)
  for number = 1, count do
    math.randomseed(SEED, number)
    local succeeded, problem = xpcall(trial, debug.traceback, number)
    if not succeeded then
      local message = type(problem) == "table" and problem.message or problem
      error(("trial %d of seed %d: %s"):format(number, SEED, message), 0)
    end
  end
end

function generate.for_each(list, trial)
  generate.trials(#list, function(number) trial(list[number]) end)
end

function generate.choice(list) return list[random(#list)] end

-- A dtype for an operation that only moves elements.
function generate.moved_dtype()
  return generate.choice(check.all_or(dtypes.all, { "uint8", "float32" }))
end

function generate.coin() return random(2) == 1 end

function generate.order(count)
  local order = {}
  for i = 1, count do
    table.insert(order, random(i), i)
  end
  return order
end

function generate.axes(ndim) return { table.unpack(generate.order(ndim), 1, random(0, ndim)) } end

-- A position among `count`, half of the time as it is counted from the end.
function generate.spelling(position, count)
  return generate.coin() and position or position - count - 1
end

function generate.spellings(positions, count)
  return array.list(#positions, function(i) return generate.spelling(positions[i], count) end)
end

local SIZES = { 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 9, 17 }

function generate.shape(least_ndim, least_size)
  return array.list(
    random(least_ndim or 0, 4),
    function() return math.max(generate.choice(SIZES), least_size or 0) end
  )
end

-- A shape that broadcasts to `shape`.
function generate.narrower(shape)
  local dropped = generate.coin() and 0 or random(0, #shape)
  return array.list(
    #shape - dropped,
    function(axis) return random(4) == 1 and 1 or shape[axis + dropped] end
  )
end

local function per_part(draw)
  return function(dtype)
    local part = dtypes.traits[dtype].part
    return part and { draw(part), draw(part) } or draw(dtype)
  end
end

-- Whole and small, so that sums are exact in any order and ties are common.
generate.small = per_part(function(dtype)
  local low = dtypes.traits[dtype].low == 0 and 0 or -4
  return dtypes.from_number(random(low, dtype == "bool" and 1 or 4), dtype)
end)

generate.moderate = per_part(function(dtype)
  if dtypes.traits[dtype].kind < dtypes.FLOAT then return generate.small(dtype) end
  return dtypes.from_number(random() * 8 - 4, dtype)
end)

local SPECIAL_FLOATS = { 0.0, -0.0, 0.5, -1.5, 2.5, math.huge, -math.huge, 0 / 0 }

-- Any element: a third are random bits, and a third are at the edges.
generate.any = per_part(function(dtype)
  local traits, sort = dtypes.traits[dtype], random(3)
  if sort == 1 or dtype == "bool" then return generate.moderate(dtype) end
  if sort == 2 then return dtypes.decode(("i8"):pack(random(0)):sub(1, traits.size), dtype)[1] end
  if traits.kind == dtypes.INTEGER then
    local edge = generate.choice { traits.low, traits.high, 8 * traits.size }
    return dtypes.wrap(edge + random(-1, 1), dtype)
  end
  local edge = generate.choice { traits.largest, -traits.largest, dtypes.ulp(0, dtype) }
  return dtypes.from_number(random(4) == 1 and edge or generate.choice(SPECIAL_FLOATS), dtype)
end)

-- The random bits that each kind of float32 keeps, and those that it sets.
local EXTREMES = {
  { 0xffffffff, 0 },
  { 0x80ffffff, 0 }, -- subnormal, or nearly
  { 0x8fffffff, 0 }, -- small enough to notice a subnormal in a sum
  { 0x87ffffff, 0x18000000 }, -- whose products are subnormal
  { 0x83ffffff, 0x3c000000 }, -- near 1
  { 0xffc00001, 0 }, -- short enough for ties; also infinities
  { 0x80000003, 0 },
}

-- A float32 or complex64 that is likely to be subnormal, or to give a result that is.
generate.extreme = per_part(function()
  local kept, set = table.unpack(generate.choice(EXTREMES))
  return (("f"):unpack(("I4"):pack(random(0) & kept | set)))
end)

-- Large arrays draw from a pool, which is quicker.
function generate.array(dtype, shape, draw)
  local count = array.count(shape)
  local pool = array.list(
    math.min(count, 2000),
    function() return (draw or generate.any)(dtype) end
  )
  return array.build(dtype, shape, function(i) return pool[i] or pool[random(#pool)] end)
end

-- A tensor and its reference, row-major.
function generate.dense(dtype, shape, draw)
  local a = generate.array(dtype, shape, draw)
  return check.upload(a), a
end

-- A tensor and its reference, with axes that are permuted, strided, reversed or broadcast.
function generate.view(dtype, shape, draw)
  if random(5) == 1 then return generate.dense(dtype, shape, draw) end
  local order, stored, ranges, wanted = generate.order(#shape), {}, {}, {}
  for axis, size in ipairs(shape) do
    local step, margin = generate.choice { 1, 1, 1, -1, 2, -2 }, random(0, 1)
    local span = (random(8) == 1 and 1 or size) * math.abs(step)
    local at = order[axis]
    stored[at] = span + 2 * margin
    ranges[at] = step > 0 and { margin + 1, margin + span, step }
      or { margin + span, margin + 1, step }
    if span == 0 then ranges[at] = { 1, 0 } end
    wanted[at] = array.sequence(table.unpack(ranges[at]))
  end
  local t, a = generate.dense(dtype, stored, draw)
  return t:slice(table.unpack(ranges)):permute(order):broadcast_to(shape),
    array.broadcast(array.permute(array.select(a, wanted), order), shape)
end

return generate
