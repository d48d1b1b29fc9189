-- Float32 where subnormals come in or out. scripts/test-drivers runs this on a device that flushes
-- them, and so finds any formula that goes around core/formulas/primitives.inc.
local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local file = require "pl.file"
local generate = require "spec.support.generate"
local image = require "tensa.image"
local operations = require "spec.support.operations"
local tensa = require "tensa"

local STEP = 2 ^ -149

local function extremes(count, dtype)
  local a = array.build(dtype or "float32", { count }, function()
    return generate.extreme(dtype or "float32")
  end)
  return check.upload(a), a
end

local function steps(values) return check.tensor(values, "float32") * STEP end

local function in_steps(t)
  local values = check.download(t).values
  return array.list(#values, function(i) return values[i] / STEP end)
end

describe("among float32's subnormals,", function()
  for _, name in ipairs(check.all_or(operations.names, { "add", "multiply", "divide", "sqrt" })) do
    if operations.takes(name, "float32") then
      it(name .. " gives the reference's bits", function()
        generate.trials(1, function()
          local t, a = extremes(5000)
          local u, b
          if operations.arity(name) == 2 then u, b = extremes(5000) end
          local result, expected = operations.call(name, t, u), operations.apply(name, a, b)
          -- Either zero may be the minimum of 0 and -0.
          if name:find "imum$" then return check.close(result, expected, 0) end
          check.result(result, expected)
        end)
      end)
    end
  end

  -- The rest take programs that no other spec compiles.
  if not check.all_or(true, false) then return end

  it("casts round once", function()
    local targets = { "bool", "int32", "uint8" }
    for _, dtype in ipairs(dtypes.floats) do
      targets[#targets + 1] = dtype
    end
    generate.for_each(targets, function(dtype)
      local t, a = extremes(2000)
      local cast = array.cast(a, dtype)
      check.same(t:cast(dtype), cast)
      check.same(check.upload(cast):cast "float32", array.cast(cast, "float32"))
    end)
  end)

  -- transcendental_spec.lua has references for some. This reaches every row of the op table.
  local rows = file.read "core/include/tensa/op_table.h":match "#define TENSA_LIBRARY_OPS(.-)\n\n"
  for form, name in rows:gmatch '(%u+ARY), +FLOATING, "(%w+)"' do
    it(name .. " is as near to its float64 as the loosest bound allows", function()
      generate.trials(1, function()
        local t, u = extremes(3000), form == "BINARY" and extremes(3000) or nil
        local function widened(x) return x and x:to "cpu":cast "float64" end
        local exact = u and tensa[name](widened(t), widened(u)) or tensa[name](widened(t))
        local result = u and tensa[name](t, u) or tensa[name](t)
        check.close(result, check.download(exact:cast "float32"), function(x)
          return 16 * dtypes.ulp(x, "float32")
        end)
      end)
    end)
  end

  it("quotients are floored as NumPy's are", function()
    local a = steps { 7, -7, 7, 1, -1, 0, 3 }
    local b = tensa.concat({ steps { 2, 2, -2, 0, 4, -5 }, check.tensor { 1.0 } }, 1)
    check.result(a // b, array.new("float32", { 7 }, { 3, -4, -4, math.huge, -1, -0.0, 0 }))
  end)

  it("reductions, scans, sorts and products count every step", function()
    local t = steps { 3, -1, 4, 0, -5, 9 }
    assert.same({ 10, -5, 9 }, { t:sum() / STEP, t:min() / STEP, t:max() / STEP })
    assert.same({ 2, 5, 6 }, { t:mean() / STEP, t:argmin(), t:argmax() })
    assert.same({ 3, 2, 6, 6, 1, 10 }, in_steps(t:cumsum(1)))
    assert.same({ -5, -1, 0, 3, 4, 9 }, in_steps((t:sort())))
    assert.same({ 42 }, in_steps(t:reshape(1, 6):matmul(check.counting { 6, 1 })))
    assert.same({ 3, 6, 3 }, in_steps(check.tensor { 3 * STEP, 2, 0.5 }:cumprod(1)))
    assert.equal(6 * STEP, check.tensor { 2 ^ -100, 3, 2 ^ -48 }:prod())
  end)

  it("complex numbers keep both parts", function()
    local z = tensa.complex(steps { 3 }, steps { 4 })
    local w = z * tensa.complex(check.tensor { 2.0 }, check.tensor { 1.0 }) + z
    assert.same({ 5, 15, 5 }, in_steps(tensa.concat({ w:real(), w:imag(), z:abs() }, 1)))
    check.close(z:log():imag(), array.new("float32", { 1 }, { math.atan(4, 3) }), 1e-6)
  end)

  it("resizing blends them", function()
    for _, convention in ipairs { "pillow", "tensorflow" } do
      local options = { height = 1, width = 1, convention = convention, layout = "hwc" }
      assert.same({ 6 }, in_steps(image.resize(steps { { { 4 }, { 8 } } }, options)))
    end
  end)
end)
