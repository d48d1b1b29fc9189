-- The device under test, and assertions that compare its tensors with reference arrays.
local array = require "spec.support.array"
local assert = require "luassert"
local dtypes = require "spec.support.dtypes"
local tensa = require "tensa"

local check = {}

check.device = tensa.zeros({}, "uint8", os.getenv "TENSA_TEST_DEVICE" or "cpu").device
check.on_cpu = check.device == "cpu"

-- OpenCL compiles a program for each combination of operation and dtypes, so it gets a sample of
-- them, unless TENSA_TEST_ALL is set.
local runs_all = check.on_cpu or os.getenv "TENSA_TEST_ALL" ~= nil

function check.all_or(all, sample) return runs_all and all or sample end

function check.tensor(value, dtype) return tensa.tensor(value, dtype, check.device) end

-- 1, 2, 3 and so on in row-major order.
function check.counting(shape, dtype)
  return check.upload(array.cast(array.positions(shape), dtype or "float32"))
end

function check.upload(a)
  return tensa.from_bytes(dtypes.encode(a.values, a.dtype), a.dtype, a.shape):to(check.device)
end

function check.download(t)
  return array.new(t.dtype, t.shape, dtypes.decode(t:to_bytes(), t.dtype))
end

local function describe(a) return ("%s {%s}"):format(a.dtype, table.concat(a.shape, ", ")) end

local function show(x)
  if type(x) == "table" then return ("(%s, %s)"):format(show(x[1]), show(x[2])) end
  return math.type(x) == "float" and ("%.17g"):format(x) or tostring(x)
end

local function is_identical(x, y)
  if type(x) == "table" then return is_identical(x[1], y[1]) and is_identical(x[2], y[2]) end
  if x ~= x then return y ~= y end
  return x == y and (x ~= 0 or 1 / x == 1 / y)
end

local function compare(t, expected, label, agrees)
  label = label or "the result"
  assert.equal(describe(expected), describe(t), label)
  assert.equal(check.device, t.device, label)
  local got, wanted = check.download(t).values, expected.values
  assert.equal(#wanted, #got, label)
  for i = 1, #wanted do
    if not agrees(got[i], wanted[i], i) then
      local text = "%s: element %d of %s is %s, not %s"
      error(text:format(label, i, describe(t), show(got[i]), show(wanted[i])), 3)
    end
  end
end

-- The same dtype, shape, device and bits, except that all NaNs are alike.
function check.same(t, expected, label) compare(t, expected, label, is_identical) end

-- As check.same, for a result that must be row-major.
function check.result(t, expected, label)
  compare(t, expected, label, is_identical)
  assert.is_true(t:is_contiguous(), label)
end

local function distance(x, y)
  if type(x) == "table" then return math.max(distance(x[1], y[1]), distance(x[2], y[2])) end
  if x == y or (x ~= x and y ~= y) then return 0 end
  return (x ~= x or y ~= y) and math.huge or math.abs(x - y)
end

-- `allowed` is the largest error, or a function from the expected element and its position to that.
function check.close(t, expected, allowed, label)
  compare(t, expected, label, function(got, wanted, i)
    local gap = distance(got, wanted)
    if gap == 0 or gap == math.huge then return gap == 0 end
    return gap <= (type(allowed) == "number" and allowed or allowed(wanted, i))
  end)
  assert.is_true(t:is_contiguous(), label)
end

function check.holds(t, dtype, values)
  assert.same({ dtype, check.device, values }, { t.dtype, t.device, t:to_table() })
end

-- The message must name the function `name`, and contain each of the fragments.
function check.raises(name, call, ...)
  local succeeded, message = pcall(call)
  assert.is_false(succeeded, name .. " did not raise")
  for _, fragment in ipairs { name .. ": ", ... } do
    assert.matches(fragment, message, 1, true)
  end
end

return check
