local array = require "spec.support.array"
local check = require "spec.support.check"
local dtypes = require "spec.support.dtypes"
local generate = require "spec.support.generate"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local random = math.random

local function dot(x, x_at, y, y_at, depth)
  local re, im = 0, 0
  for k = 1, depth do
    local p, q = x[x_at + k], y[y_at + k]
    if type(p) == "table" then
      re, im = re + p[1] * q[1] - p[2] * q[2], im + p[1] * q[2] + p[2] * q[1]
    else
      re = re + p * q
    end
  end
  return re, im
end

local function product(a, b)
  local dtype = dtypes.promote(a.dtype, b.dtype)
  local depth = a.shape[#a.shape]
  local rows, columns = a.shape[#a.shape - 1], #b.shape > 1 and b.shape[#b.shape] or nil
  local batches = array.common_shape(
    { table.unpack(a.shape, 1, #a.shape - 2) },
    { table.unpack(b.shape, 1, #b.shape - 2) }
  )
  local function stacked(operand, height, width)
    local shape = { table.unpack(batches) }
    shape[#batches + 1], shape[#batches + 2] = height, width
    if #operand.shape == 1 then operand = array.reshape(operand, { height, width }) end
    return array.reshape(
      array.broadcast(array.cast(operand, dtype), shape),
      { array.count(batches), height, width }
    )
  end
  local height, width = rows or 1, columns or 1
  local x, y = stacked(a, height, depth), array.permute(stacked(b, depth, width), { 1, 3, 2 })
  local shape = { table.unpack(batches) }
  shape[#shape + 1] = rows
  shape[#shape + 1] = columns
  return array.build(dtype, shape, function(i)
    local row, column = (i - 1) // width, (i - 1) % width
    local y_line = row // height * width + column
    local re, im = dot(x.values, row * depth, y.values, y_line * depth, depth)
    return dtypes.traits[dtype].part and { re, im } or dtypes.from_number(re, dtype)
  end)
end

local function check_product(t, a, u, b) check.close(t:matmul(u), product(a, b), 0) end

describe("matmul", function()
  it("follows NumPy's batch and vector rules, on any views", function()
    generate.trials(check.all_or(400, 60), function()
      local batches, depth = array.list(random(0, 2), function() return random(3) end), random(0, 9)
      local dtype = generate.choice(check.all_or(dtypes.arithmetic, { "int32", "float32" }))
      local function operand(height, width, of)
        local shape = generate.narrower(batches)
        shape[#shape + 1] = height
        shape[#shape + 1] = width
        return generate.view(of, random(5) == 1 and { depth } or shape, generate.small)
      end
      local t, a = operand(random(0, 9), depth, dtype)
      check_product(t, a, operand(depth, random(0, 9), random(4) == 1 and "float32" or dtype))
    end)
  end)

  -- CLBlast compiles for ten seconds for each dtype.
  local blas_dtypes = { "float32", "float64", "complex64", "complex128" }
  for _, dtype in ipairs(check.all_or(blas_dtypes, { "float32" })) do
    it("multiplies " .. dtype .. " in tiles, plain and transposed", function()
      local sizes = check.on_cpu and { 131, 7, 133 } or { 67, 65, 69 }
      local rows, depth, columns = table.unpack(sizes)
      generate.trials(4, function(form)
        local function operand(height, width, is_transposed)
          local shape = is_transposed and { 2, width, height + 1 } or { 2, height, width + 1 }
          local t, a = generate.dense(dtype, shape, generate.small)
          t, a = t[{ "...", { 2, -1 } }], array.select(a, { [3] = array.sequence(2, shape[3]) })
          if not is_transposed then return t, a end
          return t:transpose(), array.permute(a, { 1, 3, 2 })
        end
        local t, a = operand(rows, depth, form > 2)
        check_product(t, a, operand(depth, columns, form % 2 == 0))
      end)
    end)
  end

  it("multiplies long, thin matrices", function()
    generate.for_each({ { 1100, 3, 5 }, { 5, 3, 1100 }, { 2, 5000, 3 } }, function(sizes)
      local t, a = generate.view("float32", { sizes[1], sizes[2] }, generate.small)
      check_product(t, a, generate.view("float32", { sizes[2], sizes[3] }, generate.small))
    end)
  end)

  it("sums float16 in float32", function()
    local ones = tensa.ones({ 4096 }, "float16", check.device)
    holds(ones:matmul(ones), "float16", 4096)
  end)

  it("shows both shapes when they do not fit", function()
    local t = check.counting { 2, 2, 3 }
    raises("matmul", function() t:matmul(t) end, "{2, 2, 3}", "inner")
    raises("matmul", function() t:matmul(check.counting { 3, 3, 1 }) end, "{2, 2, 3}", "{3, 3, 1}")
    raises("matmul", function() t:matmul(tensor(1.0)) end, "{}")
  end)
end)
