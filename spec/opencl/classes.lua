-- Work that reaches each layout class, if TENSA_INTERNAL_CLASSES_FROM lets small tensors have one.
-- The sizes leave partial packs, tiles and blocks, and span several groups.
local array = require "spec.support.array"
local check = require "spec.support.check"
local generate = require "spec.support.generate"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local classes = {}

local function case(kernel, name, run)
  classes[#classes + 1] = { kernel = kernel, name = name, run = run }
end

local function permuted(dtype, shape, order)
  local t, a = generate.dense(dtype, shape)
  return t:permute(order), array.permute(a, order)
end

case("map_packs", "a cast, longer and shorter than a pack", function()
  for _, length in ipairs { 16403, 3 } do
    local t, a = generate.dense("float32", { length })
    check.result(t:cast "float16", array.cast(a, "float16"))
  end
end)

case("map_packs", "positions", function()
  check.holds(tensa.range(5, 203, 2, "int64", check.device), "int64", array.sequence(5, 203, 2))
end)

case("map_rows", "a cast that starts between packs", function()
  local t, a = generate.dense("uint8", { 16403 })
  local rest = array.select(a, { array.sequence(2, 16403) })
  check.result(t[{ { 2, -1 } }]:cast "float32", array.cast(rest, "float32"))
end)

case("map_rows", "mirrored pixels, in planes", function()
  local t, a = generate.dense("uint8", { 2, 3, 21, 70, 3 })
  check.result(t:reverse({ 2, 4 }):clone(), array.reverse(a, { 2, 4 }))
end)

case("map_rows", "pixels to planes, less a number for each", function()
  local t, a = permuted("float32", { 2, 301, 3 }, { 1, 3, 2 })
  local u, b = generate.dense("float32", { 3, 1 })
  check.result(t - u, operations.apply("subtract", a, array.broadcast(b, a.shape)))
end)

case("map_rows", "a narrow transpose, assigned to every other column", function()
  local t, a = generate.dense("int16", { 7, 2200 })
  local u, b = permuted("int16", { 1100, 7 }, { 2, 1 })
  t[{ {}, { 1, -1, 2 } }] = u
  local places = array.select(array.positions(a.shape), { [2] = array.sequence(1, 2200, 2) })
  check.result(t, array.assign(a, places, b))
end)

case("map_tiles", "transposed planes", function()
  local t, a = permuted("float32", { 2, 131, 35 }, { 1, 3, 2 })
  check.result(t:clone(), a)
end)

case("map_tiles", "transposed pixels", function()
  local t, a = permuted("uint8", { 33, 130, 3 }, { 2, 1, 3 })
  check.result(t:clone(), a)
end)

case("map_strided", "planes too small for a group", function()
  local t, a = generate.dense("uint8", { 5, 2, 3, 2, 2 })
  check.result(t:reverse({ 1, 3, 5 }):clone(), array.reverse(a, { 1, 3, 5 }))
end)

return classes
