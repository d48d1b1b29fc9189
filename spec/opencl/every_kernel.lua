-- Runs every kernel and layout class on the device under test, and checks what each gives.
-- It is for scripts/oclgrind, so the tensors are small.
local array = require "spec.support.array"
local check = require "spec.support.check"
local generate = require "spec.support.generate"
local image = require "tensa.image"
local reference = require "spec.preprocess.reference"
local tensa = require "tensa"

local function sum(line)
  local total = 0
  for _, value in ipairs(line) do
    total = total + value
  end
  return total
end

local function running_sums(line)
  local total = 0
  return array.list(#line, function(i)
    total = total + line[i]
    return total
  end)
end

local function sorted(line)
  table.sort(line)
  return line
end

math.randomseed(1)
for _, case in ipairs(require "spec.opencl.classes") do
  case.run()
end

for _, dtype in ipairs { "int64", "float32" } do
  local t, a = generate.dense(dtype, { 3, 300, 5 }, generate.small)
  for _, axes in ipairs { { 1 }, { 2 }, { 3 }, { 1, 3 } } do
    check.close(t:sum(axes), array.reduce(a, axes, dtype, sum), 0)
  end
  check.close(t:cumsum(2), array.along(a, 2, dtype, running_sums), 0)
end

local t, a = generate.dense("int32", { 3, 77 })
check.result(t:sort(2), array.along(a, 2, "int32", sorted))
check.result(t:take(check.tensor { 77, 1 }, 2), array.select(a, { [2] = { 77, 1 } }))

check.holds(check.tensor { { 2.0, 3 }, { 4, 5 } }:cumprod(1), "float32", { { 2, 3 }, { 8, 15 } })
check.holds(check.tensor { 3, 0, 3, 1 }:bincount(), "int64", { 1, 1, 0, 2 })
local tens = check.tensor { 10, 20, 30 }
check.holds(tens:searchsorted(check.tensor { 5, 25, 35 }), "int64", { 1, 3, 4 })

local counting = check.counting({ 5000 }, "int32")
counting[counting:gt(2)] = check.counting({ 4998 }, "int32")
check.holds(counting[counting:gt(4996)], "int32", { 4997, 4998 })

local parts = array.list(31, function(i) return check.tensor { i, -i } end)
local add_all = tensa.fuse(function(...) return sum { ... } + 1 end)
check.holds(add_all(table.unpack(parts)), "int64", { 497, -495 })

local img = generate.dense("uint8", { 13, 17, 3 })
check.holds(
  image.resize(img, { height = 7, width = 20, filter = "bicubic" }),
  "uint8",
  reference.pillow(img:to_table(), 7, 20, "bicubic")
)
