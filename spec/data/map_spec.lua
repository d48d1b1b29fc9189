local data = require "tensa.data"
local fails = require "spec.files.scratch".fails
local tensa = require "tensa"

local function numbers(count)
  return tensa.range(1, count):to_table()
end

describe("data.map", function()
  it("gives the results in order, from any number of workers", function()
    for _, workers in ipairs { 0, 1, 3 } do
      local squares = data.map(numbers(100), function(n) return n * n end, { workers = workers })
      assert.same((tensa.range(1, 100) * tensa.range(1, 100)):to_table(), squares)
    end
    assert.same({}, data.map({}, error))
  end)

  it("takes a tensor's rows and an iterator's values", function()
    local rows = tensa.range(1, 6):reshape(3, 2)
    assert.same({ 3, 7, 11 }, data.map(rows, function(row) return row:sum() end))
    assert.same({ "A", "B" }, data.map(("a b"):gmatch "%a", function(s) return s:upper() end))
    assert.same({ true, false }, data.map({ false, true }, function(flag) return not flag end))
  end)

  it("gives each item random numbers that only the seed and its position decide", function()
    local function draw(_, random) return random:uniform({}, "float64"):item() end
    local first = data.map(numbers(20), draw, { workers = 0, seed = 5 })
    assert.same(first, data.map(numbers(20), draw, { workers = 3, seed = 5 }))
    assert.are_not.equal(first[1], first[2])
    assert.are_not.equal(first[2], data.map(numbers(20), draw, { seed = 6 })[1])
    local function roll() return math.random(1 << 40) end
    assert.same(data.map(numbers(9), roll, { workers = 1 }), data.map(numbers(9), roll))
    local function roll_later() return data.map({ 1 }, function() end) and roll() end
    assert.same(data.map(numbers(9), roll), data.map(numbers(9), roll_later))
  end)

  it("copies tables, cycles, metatables, fused functions and shared variables", function()
    local ring = { size = 2.0, [2 ^ 53] = math.mininteger }
    ring.next = ring
    local point = setmetatable({ x = 3 }, { __index = function(_, key) return key .. "?" end })
    local scale, every_other = tensa.tensor { 1, 10, 100 }, tensa.py "::2"
    local scaled = tensa.fuse(function(x) return x * scale end)
    local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
    local cast = tensa.tf.cast
    local result = data.map({ 4 }, function(n)
      local picked = cast(scaled(tensa.tensor(n))[every_other], "int32"):to_table()
      return { ring.next.next == ring, math.type(ring.size), ring[2 ^ 53], point.x, point.y, picked,
        factorial(n), "a\0b" }
    end)
    assert.same({ true, "float", math.mininteger, 3, "y?", { 4, 400 }, 24, "a\0b" }, result[1])
  end)

  it("gives back an item as it was, whatever its tables share or hold", function()
    local t, shared, ring, deep = tensa.ones(2), { 1 }, {}, {}
    ring[1] = ring
    for _ = 1, 40 do deep = { deep } end
    local plain = { 1.0, "a\0b", { [2 ^ 53] = false, [0.5] = {}, [{ 7 }] = 8 }, [64] = 2 }
    local got = data.map({ plain, { shared, shared }, { t, t }, ring, deep, numbers(5000),
      { setmetatable({}, { __index = { x = 3 } }) } }, function(item) return item end)
    for key in pairs(got[1][3]) do
      if type(key) == "table" then assert.same({ 7, 8 }, { key[1], got[1][3][key] }) end
    end
    assert.same({ "float", "a\0b", false, {}, 2 },
      { math.type(got[1][1]), got[1][2], got[1][3][2 ^ 53], got[1][3][0.5], got[1][64] })
    assert.is_true(rawequal(got[2][1], got[2][2]) and rawequal(got[3][1], got[3][2]))
    assert.equal(got[4], got[4][1])
    assert.same(deep, got[5])
    local in_order = {}
    for _, value in pairs(got[6]) do in_order[#in_order + 1] = value end
    assert.same(numbers(5000), in_order)
    assert.equal(3, got[7][1].x)
  end)

  it("runs no finalizer for a copy", function()
    local finalized = tensa.zeros({ 1 }, "int64")
    local owner = setmetatable({ n = 5 }, { __gc = function() finalized[1] = 1 end })
    assert.same({ 5 }, data.map({ 1 }, function() return owner.n end))
    assert.same({ 0, 5 }, { finalized[1], owner.n })
  end)

  it("shares tensors, so that a write is seen", function()
    local out = tensa.zeros({ 50 }, "int64")
    data.map(numbers(50), function(n) out[n] = -n end, { workers = 4 })
    assert.is_true(out:equal(-tensa.range(1, 50)))
  end)

  it("copies the globals that the function uses, and what was added to a library", function()
    local environment = setmetatable({ offset = 7, log = io.tmpfile() }, { __index = _G })
    local function compile(code) return load("local item = ... " .. code, "f", "t", environment) end
    assert.same({ 8 }, data.map({ { log = 1 } }, compile "return item.log + offset"))
    fails("log cannot go to another thread", data.map, { 1 }, compile "log:write(item)")
    rawset(string, "twice", function(text) return text .. text end)
    finally(function() rawset(string, "twice", nil) end)
    assert.same({ "aa" }, data.map({ "a" }, function(text) return text:twice() end))
  end)

  it("copies a module as it is now, and loads one that is written in C", function()
    local calls = 0
    local module = { size = 1, count = function() calls = calls + 1 end }
    package.loaded["spec.settings"], module.size = module, 2
    finally(function() package.loaded["spec.settings"] = nil end)
    local lfs = require "lfs"
    assert.same({ { 2, "directory" } }, data.map({ "." }, function(path)
      module.count()
      return { module.size, lfs.attributes(path, "mode") }
    end))
    assert.same({ 2 }, data.map({ 1 }, function() return require "spec.settings".size end))
    fails('spec.settings["size"]', data.map, { 1 }, function() module.size = 3 end)
  end)

  it("may require modules, and capture the functions of tensa's groups", function()
    local det = tensa.linalg.det
    local results = data.map({ 3 }, function(n)
      return { require "tensa.image".load ~= nil, det(tensa.tensor({ { n } }, "float64")) }
    end)
    assert.is_true(results[1][1])
    assert.near(3, results[1][2], 1e-6)
  end)

  it("never starts a module's file or generator afresh", function()
    for name, held in pairs { log = io.tmpfile(), random = tensa.random(1) } do
      local module = { [name] = held }
      package.loaded.holder = module
      fails("module." .. name .. " cannot go", data.map, { 1 }, function() return module.size end)
    end
    package.loaded.holder = nil
  end)

  it("runs processors, and maps within a map", function()
    local caffe = require "tensa.preprocess".preset "caffe"
    local img = tensa.ones({ 4, 4, 3 }, "uint8")
    local results = data.map({ 1, 2 }, function(n)
      return { caffe { img, img }.pixel_values, data.map({ n }, function(m) return m + 1 end) }
    end)
    assert.is_true(results[2][1]:equal(caffe { img, img }.pixel_values))
    assert.same({ 3 }, results[2][2])
    assert.same({ 1, 224, 224, 3 }, data.map({ img }, caffe)[1].pixel_values.shape)
  end)

  it("names what cannot go to a worker, before any work", function()
    local done = tensa.zeros {}
    local settings, steps = { files = { io.tmpfile() } }, coroutine.create(print)
    local random, freed = tensa.random(1), tensa.zeros { 1 }
    freed:free()
    for text, f in pairs {
      ["settings.files[1] cannot go to another thread, since it is a file"] = function()
        return done:assign(1), settings
      end,
      ["steps cannot go to another thread, since it is a coroutine"] = function() return steps end,
      ["random generator; use the function's second argument"] = function() return random end,
      ["freed cannot go"] = function() return freed end,
    } do
      fails(text, data.map, { 1 }, f)
    end
    assert.equal(0, done:item())
    fails("item 1 (1): result cannot go", data.map, { 1 }, function() return io.tmpfile() end)
  end)

  it("raises when an assignment would be lost, even on the last item", function()
    local total, seen = 0, { names = {} }
    fails("assigns to total", data.map, numbers(7), function(n) total = total + n // 7 end)
    fails('assigns to seen["x"]', data.map, numbers(7), function(n) seen.names.x = n end)
    fails("assigns to last", data.map, { 1 }, load("last = ...", "=f", "t", {}))
    data.map(numbers(7), function(n) total = total + n end, { workers = 0 })
    assert.same({ 28, {} }, { total, seen.names })
  end)

  it("raises the first error, with its item and the worker's traceback", function()
    local function inner(item) return item.size + 1 end
    local items = { { size = 1 }, { path = "b.jpg" }, {} }
    local function outer(item) return (inner(item)) end
    for _, workers in ipairs { 0, 2 } do
      local _, message = pcall(data.map, items, outer, { workers = workers })
      assert.matches('^data.map: item 2 %("b.jpg"%): .*map_spec.lua:%d+: attempt to', message)
      assert.matches("stack traceback:.*'inner'", message)
    end
    fails("item 1 (1): no luck", data.map, { 1 }, function() return nil, "no luck" end)
    fails("several values", data.map, { 1 }, function() return 1, 2 end)
    fails("os.exit(0) was called", data.map, { 1 }, function() os.exit(0) end)
  end)

  it("stops the other workers after an error", function()
    fails("item 1", data.map, numbers(9), function(n)
      repeat pcall(assert, n > 1) until n == 1
      error "bad"
    end, { workers = 3 })
  end)

  it("checks its arguments", function()
    fails("the items must be a list, a tensor or an iterator", data.map, "a.jpg", print)
    fails('they have the key "a"', data.map, { a = 1 }, print)
    fails("the second argument must be a function", data.map, {}, {})
    fails("workers must be from 0 to 1024", data.map, {}, print, { workers = -1 })
    fails('unknown option "threads"', data.map, {}, print, { threads = 1 })
  end)
end)
