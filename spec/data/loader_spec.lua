local data = require "tensa.data"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

local function numbers(count)
  return tensa.range(1, count):to_table()
end

local function collect(loader, epoch, name)
  local found = {}
  for batch in loader:epoch(epoch) do
    found[#found + 1] = (name and batch[name] or batch):to_table()
  end
  return found
end

local function as_tensor(n) return tensa.tensor(n) end

describe("data.loader", function()
  it("cuts the items into batches", function()
    local loader = data.loader(numbers(5), as_tensor, { batch_size = 2 })
    assert.same({ { 1, 2 }, { 3, 4 }, { 5 } }, collect(loader))
    assert.equal(3, #loader)
    loader = data.loader(numbers(5), as_tensor, { batch_size = 2, drop_last = true })
    assert.same({ { 1, 2 }, { 3, 4 } }, collect(loader))
    assert.equal(2, #loader)
    assert.same({}, collect(data.loader({}, as_tensor)))
  end)

  it("stacks, pads and concatenates, and lists strings", function()
    local loader = data.loader({ 2, 0, 1 }, function(n)
      local ids = tensa.range(1, n)
      return { right = ids, left = ids, all = ids, n = n, time = 1700000000.5, is_odd = n % 2 == 1,
        name = "n" .. n }
    end, {
      batch_size = 3,
      collate = { right = "pad", left = { "pad", side = "left", value = -1 }, all = "concat" },
    })
    local batch = loader:epoch()()
    assert.same({ { 1, 2 }, { 0, 0 }, { 1, 0 } }, batch.right:to_table())
    assert.same({ { 1, 2 }, { -1, -1 }, { -1, 1 } }, batch.left:to_table())
    assert.same({ 1, 2, 1 }, batch.all:to_table())
    assert.same({ "int64", 1700000000.5 }, { batch.n.dtype, batch.time:get(1) })
    assert.same({ false, false, true }, batch.is_odd:to_table())
    assert.same({ "n2", "n0", "n1" }, batch.name)
    loader:close()
  end)

  it("takes one rule for a tensor that comes alone, and none for an output that is not there",
    function()
      local function run(collate, f)
        return collect(data.loader({ 1, 2 }, f, { batch_size = 2, collate = collate }))
      end
      assert.same({ { { 1, -1 }, { 1, 2 } } },
        run({ "pad", value = -1 }, function(n) return tensa.range(1, n) end))
      local function named() return { boxes = tensa.ones { 1, 4 } } end
      fails('a rule for "box", but the outputs are "boxes"', run, { box = "concat" }, named)
      fails("a rule for a tensor that comes alone", run, "concat", named)
    end)

  it("takes each result as it was when it was returned", function()
    local buffer = tensa.zeros({ 1 }, "int64")
    local function fill(n)
      buffer[1] = n
      return buffer
    end
    for workers = 0, 1 do
      assert.same({ { { 1 }, { 2 } } },
        collect(data.loader({ 1, 2 }, fill, { batch_size = 2, workers = workers })))
    end
  end)

  it("fills large rows in place, though their shape changes between batches", function()
    for _, workers in ipairs { 0, 3 } do
      local loader = data.loader(numbers(100), function(n)
        return tensa.full({ 64 + (n - 1) // 30, 64 }, n, "int32"):transpose()
      end, { batch_size = 10, workers = workers })
      local first = 1
      for batch in loader:epoch() do
        assert.same({ 10, 64, 64 + first // 30 }, batch.shape)
        assert.is_true(batch:eq(tensa.range(first, first + 9):reshape(10, 1, 1)):all())
        first = first + 10
      end
      assert.equal(101, first)
    end
  end)

  it("names the samples that cannot be joined", function()
    local function run(f) collect(data.loader({ "a", "b" }, f, { batch_size = 2 })) end
    fails('{64, 64} for item 1 ("a"), but float32 {65, 64} for item 2 ("b")', run, function(name)
      return tensa.zeros { name == "a" and 64 or 65, 64 }
    end)
    fails('"a": it is a number for item 1 ("a"), but missing', run, function(name)
      return { [name] = 1 }
    end)
    fails('the output "x" must be a tensor', run, function() return { x = {} } end)
    fails("must return a tensor or a table of them, got nil", run, function() end)
  end)

  it("shuffles and draws by the seed and the epoch, whatever the workers", function()
    local function make(workers, seed)
      return data.loader(numbers(40), function(n, random)
        return { n = n, noise = random:uniform {} }
      end, { batch_size = 40, shuffle = true, seed = seed, workers = workers })
    end
    local order = collect(make(0, 1), 1, "n")
    assert.same(numbers(40), tensa.tensor(order[1]):sort():to_table())
    assert.are_not.same(numbers(40), order[1])
    local loader = make(3, 1)
    assert.same(order, collect(loader, nil, "n"))
    assert.same(collect(make(0, 1), 2, "noise"), collect(loader, nil, "noise"))
    assert.are_not.same(order, collect(loader, 2, "n"))
    assert.are_not.same(order, collect(make(1, 2), 1, "n"))
  end)

  it("fills a batch that is larger than the cache, in rows of an odd size", function()
    local ramp = tensa.range(1, 300007):cast "uint8"
    local loader <close> = data.loader(numbers(240), function(n) return ramp + n end,
      { batch_size = 240, workers = 3 })
    local batch <close> = loader:epoch()()
    local expected <close> = ramp + tensa.range(1, 240):cast "uint8":expand_dims(2)
    assert.is_true(batch:equal(expected))
  end)

  it("holds only a few batches of an endless stream", function()
    collectgarbage()
    local count, before, most = 0, tensa.memory().live, 0
    local loader <close> = data.loader(function() return 1 end, function()
      return tensa.zeros({ 1 << 16 }, "uint8")
    end, { batch_size = 4, workers = 2 })
    for batch in loader:epoch() do
      batch:free()
      count, most = count + 1, math.max(most, tensa.memory().live - before)
      if count == 1000 then break end
    end
    assert.is_true(most < 32 << 20, most) -- of 250 MiB
    fails("only once", loader.epoch, loader)
  end)

  it("stops its workers when a loop is left, and when it is closed or collected", function()
    local ticks = tensa.zeros({ 9 }, "int64")
    local function make()
      return data.loader(numbers(9), function(n)
        while n > 1 do ticks[n] = ticks[n] + 1 end
        return tensa.tensor(n)
      end, { workers = 2 })
    end
    local function has_stopped()
      local before = ticks:sum()
      os.execute "sleep 0.1"
      return ticks:sum() == before
    end
    for _ in make():epoch() do break end -- luacheck: ignore 512
    assert.is_true(has_stopped())
    local loader = make()
    local step = loader:epoch()
    step()
    loader:close()
    assert.is_true(has_stopped())
    fails("the loader is closed", step)
    make():epoch()()
    collectgarbage()
    assert.is_true(has_stopped())
  end)

  it("is stopped by Ctrl-C", function()
    local at = scratch.each(function(start) start() end, finally)
    at:write("spin.lua", [[
      local data = require "tensa.data"
      print(pcall(data.map, { 1, 2 }, function(n)
        io.open("started", "w"):close()
        while true do end
      end))]])
    at:write("run.py", [[
import os, signal, subprocess, time
child = subprocess.Popen(["lua5.4", "spin.lua"])
while not os.path.exists("started") and child.poll() is None:
    time.sleep(0.01)
child.send_signal(signal.SIGINT)
print(child.wait(60))]])
    assert.matches("^false\t.*interrupted!\n0\n$", (at:shell "/usr/bin/python3 run.py"))
  end)

  it("checks its options", function()
    fails("batch_size must be a positive integer", data.loader, {}, print, { batch_size = 0 })
    fails('collate "x": the rule must be', data.loader, {}, print, { collate = { x = "join" } })
    fails("shuffle must be true or false", data.loader, {}, print, { shuffle = 1 })
    local file = io.tmpfile()
    fails("data.loader: file cannot go", data.loader, {}, function() return file end)
  end)
end)
