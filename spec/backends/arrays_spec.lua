-- Compares each array function with NumPy, on the calls that array_cases draws.
local check = require "spec.support.check"
local dir = require "pl.dir"
local file = require "pl.file"
local fixtures = require "spec.media.fixtures"
local tablex = require "pl.tablex"
local tensa = require "tensa"

local SEED = os.getenv "TENSA_TEST_SEED" or "1"
local TRIALS = os.getenv "TENSA_TEST_TRIALS" or check.all_or("12", "2")

-- Between them, these use every kernel that the array functions add. All would compile for minutes.
local ON_OPENCL = "acosh nextafter put put_along_axis cumprod bincount searchsorted"

local EPSILON = { float16 = 2 ^ -10, float32 = 2 ^ -23, complex64 = 2 ^ -23 }

-- The same elements, with their axes in a random order and direction, and with gaps.
local function scattered(t)
  local order, shape, index = tensa.random(math.random(1000)):permutation(t.ndim), {}, {}
  for at, axis in ipairs(order:to_table()) do
    local step = ({ 1, 1, 1, -1, 2 })[math.random(5)]
    shape[at] = t.shape[axis] * math.abs(step)
    index[at] = step > 0 and { 1, -1, step } or { -1, 1, -1 }
  end
  local view = tensa.zeros(shape, t.dtype):slice(table.unpack(index))
  if check.on_cpu then return view:permute(order:argsort()):assign(t) end
  return t:permute(order):to(check.device):permute(order:argsort())
end

local function elements(t) return t:to "cpu":reshape(-1):cast "complex128" end

local function compare(got, wanted, ulps)
  if type(got) == "number" then
    assert.same({}, wanted.shape)
    assert.equal(wanted.dtype:find "int" and "integer" or "float", math.type(got))
    got = tensa.tensor(got, wanted.dtype)
  else
    assert.same({ wanted.dtype, wanted.shape, check.device }, { got.dtype, got.shape, got.device })
  end
  local is_inexact = wanted.dtype:find "float" or wanted.dtype:find "complex"
  if not is_inexact then return assert.same(wanted:to_table(), got:to_table()) end
  local a, b = elements(got), elements(wanted)
  -- Sums that cancel are only as exact as their terms, whose size is about 1 or more.
  local allowed = math.min((ulps or 0) * (EPSILON[wanted.dtype] or 2 ^ -52), 0.02)
  local scale = b:abs():isfinite():where(b:abs(), 0)
  scale = (ulps or 0) > 16 and b.size > 0 and scale:max() or scale
  local is_near = (a - b):abs():le((scale + 1) * allowed) | a:eq(b) | a:isnan() & b:isnan()
  if not is_near:all() then error(("got %s, not %s"):format(a[~is_near], b[~is_near]), 0) end
end

describe("as in NumPy,", function()
  local folder = io.popen "mktemp -d":read "l"
  fixtures.run(fixtures.python, "-B", "spec/backends/array_cases", folder, TRIALS)
  local cases = tensa.json.decode(file.read(folder .. "/cases.json"))
  local arrays = tensa.load(folder .. "/arrays.npz")
  dir.rmtree(folder)

  local function try(call, ulps)
    local scope = { tensa = tensa, linalg = tensa.linalg, math = math }
    for at, key in ipairs(call.inputs) do
      scope[("xyz"):sub(at, at)] = scattered(arrays[key])
    end
    local results = { assert(load("return " .. call.code, "=call", "t", scope))() }
    assert.equal(#call.results, #results)
    for at, key in ipairs(call.results) do
      compare(results[at], arrays[key], ulps)
    end
  end

  for name, case in tablex.sort(cases) do
    local is_sampled = (" " .. ON_OPENCL .. " "):find(" " .. name .. " ")
    if check.on_cpu or not case.cpu and check.all_or(true, is_sampled) then
      it(name, function()
        math.randomseed(tonumber(SEED))
        for _, call in ipairs(case.calls) do
          local is_right, cause = pcall(try, call, case.ulps)
          if not is_right then
            local inputs = tablex.imap(function(key) return tostring(arrays[key]) end, call.inputs)
            error(("%s: %s\nwith %s"):format(call.code, cause, table.concat(inputs, "\n")), 0)
          end
        end
      end)
    end
  end
end)
