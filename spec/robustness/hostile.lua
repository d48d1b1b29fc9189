-- Values that no function expects, and ways to spoil a valid argument. All draw on math.random.
local rig = require "spec.robustness.rig"
local surface = require "spec.robustness.surface"
local tensa = require "tensa"

local hostile = {}

local function pick(list) return list[math.random(#list)] end

local NUMBERS = {
  0, 1, -1, 2, -2, 3, 16, 17, 64, 255, 256, 65536, (1 << 31) - 1, 1 << 31, -(1 << 31) - 1, 1 << 32,
  (1 << 32) + 1, 1 << 53, 1 << 60, 1 << 61, 1 << 62, -(1 << 62), math.maxinteger - 1,
  math.maxinteger, math.mininteger, math.mininteger + 1, 2.0, -0.0, 0.5, 2 ^ 63, -2 ^ 63, 2 ^ 64,
  1e39, 1e308, -1e308, 5e-324, math.huge, -math.huge, 0 / 0,
}

local DTYPES = {
  "bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16",
  "bfloat16", "float32", "float64", "complex64", "complex128", "float8_e5m2", "float8_e4m3fn",
  "float8_e4m3fnuz", "float8_e8m0fnu",
}

-- None has a slash or is "..", so as a path each stays in the scratch folder.
local TEXTS = {
  "", ".", "2", "\0", "cpu\0", "in.npy\0", "\xff\xfe", "%s%n%d", ("long"):rep(2000), "...", "new",
  "cpu", "shape", "__gc", "__index", "in.safetensors", "in.png", "in.wav", "out.npz", "out.jpg",
  "nearest", "box", "opencv", "tensorflow", "edge", "gray", "::0", "9223372036854775808:",
  "-9223372036854775808::-9223372036854775808", ("None,"):rep(99), ("["):rep(5000),
}

local SHAPES = {
  {}, { 1 }, { 0 }, { 3 }, { 2, 3 }, { 3, 2 }, { 2, 0 }, { 0, 3 }, { 1, 1, 1 }, { 5, 4, 3 },
  { 4, 0, 3 }, { 2, 3, 2, 4 }, { 0, 1 << 40 }, { 1 << 62, 0 }, { 1 << 31, 0, 1 << 31 },
  { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3 },
}

-- Frees or closes all that a value holds, and empties its tables.
function hostile.destroy(value)
  if type(value) == "table" and not getmetatable(value) then
    for key, entry in next, value do
      value[key] = nil
      hostile.destroy(entry)
    end
  elseif not rawequal(value, io.stdout) then
    pcall(function() local _ <close> = value end)
  end
end

function hostile.resurrected(make)
  local survivor
  setmetatable({ make() }, { __gc = function(holder) survivor = holder[1] end })
  collectgarbage()
  return survivor
end

local function escaped_tracer(t)
  local escaped
  pcall(tensa.fuse(function(x) escaped = pick { x, x + 1, (x:sum()) } end), t)
  return escaped
end

-- The call never ends, since a coroutine that dies of an error closes nothing.
local function abandoned_tracer(t)
  local escaped
  coroutine.resume(coroutine.create(tensa.fuse(function(x)
    escaped = x + 1
    error "abandoned"
  end)), t)
  return escaped
end

-- Passes for `real` through its metamethods, until one of them does `mischief`.
local function treacherous(real, mischief)
  local patience = math.random(4)
  local function honest(action)
    return function(...)
      patience = patience - 1
      if patience == 0 then mischief() end
      return action(...)
    end
  end
  return setmetatable({}, {
    __index = honest(function(_, key) return real[key] end),
    __len = honest(function() return pick { #real, pick(NUMBERS) } end),
    __pairs = honest(function() return ipairs(real) end),
    __tostring = honest(function() return "treacherous" end),
  })
end

local function odd_tensor(like, device)
  local dtype = like and math.random(2) == 1 and like.dtype or pick(DTYPES)
  local shape = like and math.random(2) == 1 and like.shape or pick(SHAPES)
  local t = tensa.full(shape, pick(NUMBERS), "float64"):cast(dtype):to(device)
  return pick { t, t:reverse(), tensa.ones {}:cast(dtype):to(device):broadcast_to(shape) }
end

-- A view with more elements than memory could hold.
function hostile.giant(like)
  local shape = like.shape
  for axis = 1, #shape do shape[axis] = pick { shape[axis], 1 << 20, 1 << 31, 1 << 32, 1 << 40 } end
  if #shape > 0 then shape[math.random(#shape)] = pick { 1 << 32, 1 << 60, math.maxinteger } end
  return tensa.ones({}, like.dtype, like.device):broadcast_to(shape)
end

local function cyclic()
  local list = {}
  list[1], list[2] = list, list
  return list
end

-- `#` gives 2^40, though there are few entries.
local function sparse()
  local entries = {}
  for power = 40, 0, -1 do entries[#entries + 1] = ("[%d] = 1"):format(1 << power) end
  return load("return {" .. table.concat(entries, ", ") .. "}")()
end

local OBJECTS = {
  "x", "mask", "python_index", "generator", "reader", "writer", "input", "output", "archive",
  "digest", "stream",
}

local ANYTHING = {
  function() return nil end,
  function() return pick { true, false, type, coroutine.yield, error, coroutine.create(type) } end,
  function() return pick { io.stdout, rig.light_userdata(), rig.bare_userdata() } end,
  function() return pick(NUMBERS) end,
  function() return pick(TEXTS) end,
  function() return pick { {}, { {} }, { 1, nil, 3 }, { re = 1 }, { n = 1 << 62 } } end,
  function() return pick { cyclic, sparse }() end,
  function() return table.move(pick(SHAPES), 1, 16, 1, {}) end,
  function() return setmetatable({}, { __metatable = "tensa.tensor", __index = error }) end,
  function(words) return odd_tensor(nil, words.device) end,
  function(words) return words[pick(OBJECTS)] end,
  function(words) return pick { escaped_tracer, abandoned_tracer }(words.x) end,
  function(words) return hostile.resurrected(function() return words[pick(OBJECTS)] end) end,
}

local function spoil_table(list, words, arguments)
  local keys, roll = surface.sorted_keys(list), math.random(8)
  if roll == 1 then
    local function destroy_arguments() hostile.destroy(arguments) end
    return treacherous(list, pick { error, coroutine.yield, destroy_arguments })
  elseif roll == 2 then
    for at = #list + 1, pick { 3, 17, 33, 70 } do list[at] = list[1] end
  else
    for _ = 1, #keys > 0 and pick { 1, 1, 2, 3 } or 0 do
      local key = pick(keys)
      list[key] = hostile.spoil(list[key], words, arguments)
    end
  end
  return list
end

-- Mostly something of the same type, which gets past the first checks.
function hostile.spoil(value, words, arguments)
  local roll = math.random(10)
  if roll <= 3 or value == nil then
    return pick(ANYTHING)(words)
  elseif type(value) == "number" then
    return pick(NUMBERS)
  elseif type(value) == "string" then
    return pick(pcall(tensa.zeros, {}, value) and DTYPES or TEXTS)
  elseif type(value) == "table" and not getmetatable(value) and not rawequal(value[1], value) then
    return spoil_table(value, words, arguments)
  elseif roll > 4 and pcall(tensa.is_contiguous, value) then
    return odd_tensor(value, words.device)
  end
  hostile.destroy(value)
  return value
end

return hostile
