-- What comparing with NumPy, in arrays_spec.lua, cannot show: errors, sizes and tensa's own rules.
local check = require "spec.support.check"
local process = require "spec.support.process"
local tensa = require "tensa"

local holds, raises, tensor = check.holds, check.raises, check.tensor
local linalg, nan = tensa.linalg, 0 / 0

describe("nanmin and nanmax", function()
  local function marked(t) return t:isnan():where(99, t) end

  it("find the few numbers among many NaNs, wherever they are", function()
    local length = check.on_cpu and 70001 or 3001
    for _, dtype in ipairs { "float32", "float64" } do
      for _, at in ipairs { 1, 2, 777, length // 2, length - 1 } do
        local t = tensa.full({ 3, length }, nan, dtype, check.device)
        t[{ 1, at }], t[{ 1, length }], t[{ 3, at }] = 5, -7, math.huge
        holds(marked(t:nanmin(2)), dtype, { -7, 99, math.huge })
        holds(marked(t:transpose():clone():nanmax(1)), dtype, { 5, 99, math.huge })
        assert.equal(-7, t:nanmin())
      end
    end
  end)
end)

describe("writing at positions", function()
  it("lets the last write win, however many there are and whichever way they lie", function()
    local count, size = check.on_cpu and 400000 or 3000, 7
    local values = tensa.range(1, count, 1, "int64", check.device)
    local positions, first, last = values % size + 1, {}, {}
    for at = 1, size do
      first[at % size + 1], last[(count - at + 1) % size + 1] = count + 1 - at, count - at + 1
    end
    local t = tensa.zeros(size, "int64", check.device)
    t[positions] = values
    holds(t, "int64", last)
    t[positions:reverse()] = values
    holds(t, "int64", first)
    holds(t:put(positions, (count + 1 - values):reverse()), "int64", last)
  end)

  it("reads a value or positions that overlap the target first", function()
    local t = tensor { 2, 3, 1 }
    t[t] = t
    holds(t, "int64", { 1, 2, 3 })
  end)

  it("changes nothing if a position or the value does not fit", function()
    local t = tensor { { 1, 2 }, { 3, 4 } }
    raises("assign", function() t[tensor { 1, 3 }] = 0 end, "position 3", "size 2")
    raises("assign", function() t[tensor { 1, 2 }] = { 7, 8, 9 } end, "{3}", "{2, 2}")
    raises("put", function() t:put({ 1, 0 }, 9) end, "positions start at 1")
    raises("put", function() t:put({ 1 }, 0.5, 1) end, "0.5")
    raises("put_along_axis", function() t:put_along_axis({ 1 }, 0, 1) end, "{1}", "{2, 2}")
    raises("index", function() return t[tensor { 1.5 }] end, "integers", "float32")
    raises("take", function() t:take({ 2 }, 2, { origin = 0 }) end, "position 2", "axis 2")
    raises("take", function() t:take({ 1 }, 1, { origin = 2 }) end, "0 or 1")
    holds(t, "int64", { { 1, 2 }, { 3, 4 } })
  end)
end)

describe("windows", function()
  it("share their source's memory, and can be written only if they do not overlap", function()
    local t = tensor { 1, 2, 3, 4, 5 }
    local overlapping = t:windows(3, { step = 2 })
    t:windows(2, { step = 3 })[{ {}, 1 }] = 0
    holds(overlapping, "int64", { { 0, 2, 3 }, { 3, 0, 5 } })
    raises("assign", function() overlapping:assign(1) end, "windows", "clone it first")
    raises("windows", function() t:windows(6) end, "axis of 5", "windows of 6")
  end)
end)

if not check.on_cpu then
  it("linalg says that it runs only on the CPU", function()
    for name, routine in pairs(linalg) do
      local a = tensa.eye(2, "float32", check.device)
      local b = (name == "solve" or name == "lstsq") and a or nil
      raises("linalg." .. name, function() routine(a, b) end, "only on the CPU", check.device)
    end
  end)
end

if not check.all_or(true, false) then return end

describe("array functions", function()
  it("keep wide integers exact", function()
    local times = tensor { 1700000003, 1700000000, 1700000001, 1700000002 }
    assert.equal(1700000001.5, times:median())
    assert.equal(1700000002, times:quantile(0.5, { method = "higher" }))
    holds(times:isin { 1700000001, 0.5 }, "bool", { false, false, true, false })
    holds(times:isin(tensor({ 1700000000 }, "float32")), "bool", { false, true, false, false })
    holds(times:histogram(2), "int64", { 2, 2 })
    assert.near(0.1, tensor({ 0, 1 }, "uint8"):quantile(0.1), 1e-16)
    assert.equal(3, times:sort():searchsorted(1700000001.5))
    assert.near(5 / 3, times:cov(), 1e-12)
    holds(times:interp({ 1700000000, 1700000004 }, { 0, 8 }), "float32", { 6, 0, 2, 4 })
    holds(tensor({ 3, 200 }, "uint8"):isin { -56, 259, 3 }, "bool", { true, false })
  end)

  it("find members in a narrow range at either end of the integers", function()
    local low, high = math.mininteger, math.maxinteger
    local values = tensor { low, low + 1, low + 2, -1, 0, high - 2, high - 1, high }
    for _, dtype in ipairs { "int64", "uint64" } do
      for _, set in ipairs { { low, low + 2 }, { high, high - 2, high }, { low, high }, { -1 } } do
        local t, members, is_member, found, missing = values:cast(dtype), tensor(set), {}, {}, {}
        for _, member in ipairs(set) do
          is_member[member] = true
        end
        for at, value in ipairs(values) do
          found[at], missing[at] = is_member[value] == true, not is_member[value]
        end
        holds(t:isin(members:cast(dtype)), "bool", found)
        holds(t:isin(members:cast(dtype), { invert = true }), "bool", missing)
      end
    end
  end)

  it("interpolate between Lua values without rounding them first", function()
    local times = { 1700000001, 1700000002 }
    holds(tensa.interp({ 1700000001.25 }, times, tensor { 0.0, 8 }), "float32", { 2 })
    holds(tensor({ 2048 }, "float16"):interp({ 2047, 2049 }, { 0, 8 }), "float16", { 4 })
    holds(tensor({ 1 }, "float16"):interp({ 0, 4 }, { 0, 2 ^ 17 }), "float16", { 2 ^ 15 })
  end)

  it("stay in range on the way to a result that is", function()
    holds(tensor({ 3 * 2 ^ 100, 3 * 2 ^ -140 }):hypot { 4 * 2 ^ 100, 4 * 2 ^ -140 }, "float32",
      { 5 * 2 ^ 100, 5 * 2 ^ -140 })
    assert.equal(2 ^ 127, tensor({ 2 ^ 127, 2 ^ 127 }):median())
    assert.near(1000 + math.log(2), tensor({ 1000.0, 1000 }):logsumexp(), 1e-4)
    for _, name in ipairs { "asinh", "acosh" } do
      assert.near(math.log(2e30), tensa[name](tensor(1e30)):item(), 1e-5)
      assert.near(math.log(2e300), tensa[name](tensor(1e300, "float64")):item(), 1e-12)
    end
  end)

  it("can be part of a fused function if they are elementwise", function()
    local f = tensa.fuse(function(x) return x:nan_to_num():hypot(4):isclose(5) end)
    holds(f(tensor { 3, nan }), "bool", { true, false })
  end)

  it("raise in their own name only, at the caller's line", function()
    local x = check.counting { 2, 3 }
    local _, message = pcall(function() local _ = x:cast "complex64":median() end)
    assert.matches("^spec/backends/array_edges_spec.lua:%d+: median: complex64 values have",
      message)
    raises("sort", function() x:sort(3) end, "axis 3")
    raises("median", function() x:median(3) end, "axis 3 is out of range")
    raises("median", function() tensa.median { 1, 2 } end, "must be a tensor")
    raises("unique", function() x:unique(1) end, "at most 1 argument, got 2")
    raises("quantile", function() x:quantile(50) end, "from 0 to 1")
    raises("quantile", function() x:quantile(1, { method = "best" }) end, "higher, linear")
    raises("one_hot", function() tensor({ 1, 3 }):one_hot(3) end, "from 0 to 2", "one is 3")
    raises("bincount", function() tensor({ 1, -1 }):bincount() end, "one is -1")
    raises("repeat", function() tensa["repeat"](x, { 1, -1 }, 1) end, "negative")
    raises("histogram", function() tensor({ 1, nan }):histogram() end, "not finite")
    raises("histogram", function() x:histogram { 2, 1 } end, "rising")
    raises("meshgrid", function() tensa.meshgrid(x[1], { 1, 2 }) end, "must be a tensor")
    raises("interp", function() x:interp({ 2, 1 }, { 0, 1 }) end, "xp", "rising")
    raises("tensordot", function() x:tensordot(x, 1) end, "{3} and {2}")
    raises("einsum", function() tensa.einsum("ij,jk", x, x) end, "j has the sizes 3 and 2")
    raises("einsum", function() tensa.einsum("ij->k", x) end, "no operand has")
    raises("einsum", function() tensa.einsum("i", x) end, "{2, 3}")
    raises("fft.rfft", function() tensa.fft.rfft(x:cast "complex64") end, "must be real")
    raises("fft.fft", function() tensa.fft.fft(x:slice({}, { 1, 0 })) end, "length")
  end)
end)

if not check.on_cpu then return end

describe("sets of strings", function()
  local long = ("a word that is too long to lie in its element"):rep(2)
  local words = tensa.tensor { { "pear", "", long }, { "fig", "pear", long } }

  it("have distinct values, counts and positions", function()
    local values, counts, positions = words:unique()
    holds(values, "string", { "", long, "fig", "pear" })
    holds(counts, "int64", { 1, 2, 1, 2 })
    holds(positions, "int64", { { 4, 1, 2 }, { 3, 4, 2 } })
    assert.same({ 0 }, tensa.zeros(0, "string"):unique().shape)
  end)

  it("have members", function()
    holds(words:isin { "fig", long, "zebra" }, "bool",
      { { false, false, true }, { true, false, true } })
    holds(words[1]:isin "", "bool", { false, true, false })
    raises("isin", function() words:isin(tensa.range(1, 2)) end, "string")
  end)

  it("can be written at positions, but have no statistics", function()
    holds(words[1]:clone():put({ 1, 2, 1 }, words[2]), "string", { long, "pear", long })
    for _, name in ipairs { "median", "nanmean", "norm", "cov", "histogram", "logsumexp" } do
      raises(name, function() tensa[name](tensa.tensor { "1", "2" }) end, "string")
    end
  end)
end)

describe("linalg", function()
  it("is a module too", function()
    assert.equal(linalg, (require "tensa.linalg"))
    assert.equal(tensa.fft, (require "tensa.fft"))
  end)

  it("names a singular matrix, even one that rounding has left a tiny pivot", function()
    local tenths = tensa.range(1, 9, 1, "float64"):reshape(3, 3) / 10
    for _, a in ipairs { tensa.zeros { 3, 3 }, tensa.range(1, 9):reshape(3, 3), tenths } do
      raises("linalg.inv", function() linalg.inv(a) end, "the matrix is singular")
      raises("linalg.solve", function() linalg.solve(a, { 1, 2, 3 }) end, "singular", "lstsq")
    end
    local batch = tensa.eye(3):tile { 900, 1, 1 }
    batch[{ { 700, 900, 100 } }] = 1
    raises("linalg.inv", function() linalg.inv(batch) end, "matrix 700 of 900 is singular")
    raises("linalg.cholesky", function() linalg.cholesky(-tensa.eye(2)) end, "positive definite")
    assert.equal("0.0", tostring(linalg.det(tensa.tensor { { 1, 2 }, { 2, 4 } })))
    assert.same({ 0, -math.huge }, { linalg.slogdet(tensa.ones { 2, 2 }) })
  end)

  it("solves for more right-hand sides than one thread takes", function()
    local generator = tensa.random(1)
    local real, imaginary = generator:normal { 2, 70, 70 }, generator:normal { 2, 70, 70 }
    for _, a in ipairs { real:cast "float64", real:complex(imaginary):cast "complex128" } do
      local x = generator:normal { 2, 70, 300 }:cast(a.dtype)
      assert.is_true((linalg.solve(a, a:matmul(x)) - x):abs():max() < 1e-9)
      assert.is_true((linalg.solve(a[2], a[2]:matmul(x[2])) - x[2]):abs():max() < 1e-9)
    end
  end)

  it("finds a large matrix singular, or not definite, in any strip", function()
    for _, at in ipairs { 2, 100, 200 } do
      local a = tensa.random(1):normal({ 200, 200 }, "float64")
      a[{ {}, at }] = 0
      raises("linalg.inv", function() linalg.inv(a) end, "singular")
      assert.same({ 0, -math.huge }, { linalg.slogdet(a) })
      a[{ {}, at }] = a[{ {}, 1 }] * 2
      raises("linalg.inv", function() linalg.inv(a) end, "singular")
      local diagonal = tensa.eye(200)
      diagonal[{ at, at }] = -1
      raises("linalg.cholesky", function() linalg.cholesky(diagonal) end, "positive definite")
    end
  end)

  it("decomposes a large matrix at any scale", function()
    -- The second difference, whose eigenvalues are known. It is definite, so they are singular too.
    local size = 201
    local beside = tensa.ones(size - 1, "float64")
    local a = 2 * tensa.eye(size, "float64") - beside:diag(1) - beside:diag(-1)
    local values = 2 - 2 * (tensa.range(1, size, 1, "float64") * (math.pi / (size + 1))):cos()
    for _, scale in ipairs { 2 ^ -1010, 2 ^ -390, 1, 2 ^ 390, 2 ^ 1021 } do
      assert.is_true((linalg.eigh(a * scale) / scale - values):abs():max() < 1e-13, scale)
      local singular = linalg.svd(a * scale, { compute_uv = false }):reverse(1)
      assert.is_true((singular / scale - values):abs():max() < 1e-13, scale)
    end
    local powers = 2 ^ tensa.range(-100, 100, 1, "float64")
    assert.same(powers:to_table(), linalg.eigh(powers:reverse(1):diag()):to_table())
    assert.equal(0, linalg.matrix_rank(tensa.zeros { size, size }))
    assert.equal(1, linalg.matrix_rank(tensa.ones { size, size }))
    assert.near(size, linalg.eigh(tensa.ones({ size, size }, "float64"))[size], 1e-11)
  end)

  it("decomposes a tall matrix at any scale", function()
    local a = tensa.ones({ 70000, 1 }, "float64")
    a[{ 1, 1 }] = 1e308
    assert.near(1, linalg.pinv(a)[{ 1, 1 }] * 1e308, 1e-14)
    local x = tensa.random(1):normal({ 20000, 4 }, "float64")
    assert.near(1, linalg.lstsq(x, x[{ {}, 1 }] * 1e307)[1] / 1e307, 1e-12)
    assert.near(1e-7, linalg.lstsq(x * 1e307, x[{ {}, 1 }] * 1e300)[1], 1e-19)
    raises("linalg.lstsq", function() linalg.lstsq(x:cast "float8_e4m3fn", x:gt(0)) end, "storage")
  end)

  -- Without that room, most such processes crash. It depends on where their memory is mapped.
  it("leaves OpenBLAS room to read past the end of a complex row", function()
    for _ = 1, 3 do
      assert.equal("1548", process.run [[
        local tensa = require "tensa"
        local kept, ranks = {}, 0
        for at = 1, 6 do
          local a = tensa.random(at):normal { 2, 258, 300 + 100 * at }:cast "complex128"
          kept[at] = { tensa.linalg.svd(a[1], { compute_uv = false }),
            tensa.linalg.lstsq(a[2], tensa.ones(258)) }
          ranks = ranks + kept[at][4]
        end
        io.write(ranks)]])
    end
  end)

  it("solves a matrix that is only badly scaled", function()
    local a = tensa.tensor({ 2 ^ 600, 2 ^ 600, 2 ^ -600, 2 ^ -600 }, "float64"):diag()
    holds(linalg.inv(a):diag(), "float64", { 2 ^ -600, 2 ^ -600, 2 ^ 600, 2 ^ 600 })
    assert.near(1, linalg.det(a), 1e-12)
  end)

  it("refuses what is not finite, not square or not of matching size", function()
    for name, routine in pairs(linalg) do
      local b = (name == "solve" or name == "lstsq") and { 1, 2 } or nil
      for _, flaw in ipairs { nan, math.huge } do
        local a = tensa.tensor { { 1, 0 }, { flaw, 1 } }
        raises("linalg." .. name, function() routine(a, b) end, "the matrix is not finite")
      end
      raises("linalg." .. name, function() routine(tensa.ones(2), b) end, "2 or more axes")
    end
    raises("linalg.lstsq", function() linalg.lstsq(tensa.eye(2), { 1, nan }) end, "side is not")
    local tall = tensa.ones { 50000, 2 }
    raises("linalg.lstsq", function() linalg.lstsq(tall, tall / 0) end, "side is not")
    raises("linalg.pinv", function() linalg.pinv(tall / 0) end, "the matrix is not finite")
    raises("linalg.solve", function() linalg.solve(tensa.eye(2), { 1, 2, 3 }) end, "has 3")
    assert.same({ 2, 0 }, linalg.solve(tensa.eye(2), tensa.ones { 2, 0 }).shape)
    raises("linalg.inv", function() linalg.inv(tensa.ones { 2, 3 }) end, "square", "{2, 3}")
    raises("linalg.svd", function() linalg.svd(tensa.ones { 20000, 1 }) end, "20000 by 20000")
  end)
end)
