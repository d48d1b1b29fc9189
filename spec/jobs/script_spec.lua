local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"

describe("a job's script", function()
  local at = scratch.each(before_each, after_each)

  local function run(script, count, ...)
    at:write("s.lua", script)
    at:write("list.txt", job.numbers(count))
    return at:shell(job.command("-o", "out", ...))
  end

  it("runs in parallel, even across batches, with results in input order", function()
    job.succeeds(run([[
      return function(path)
        if path == "1" then -- finishes only after another worker has done a later input
          assert(os.execute "timeout 60 sh -c 'until test -e saw3; do sleep 0.01; done'")
        end
        io.open("saw" .. path, "w"):close()
        return tensa.tensor(tonumber(path))
      end]], 3, "--jobs", "2", "--batch-size", "1"))
    assert.equal("1 output=1\n2 output=2\n3 output=3\n", job.read(at, "out"))
  end)

  it("may print, raise, return nonsense, exit and hang, and loses only that input", function()
    local output, _, status = run([[
      local faults = {
        ["2"] = function() error("bad", 0) end,
        ["3"] = function() os.exit(0) end,
        ["4"] = function() coroutine.wrap(function() repeat until false end)() end,
        ["5"] = function() return nil, "no luck" end,
        ["6"] = function() return 6 end,
        ["7"] = function() return { x = "7" } end,
      }
      return function(path)
        io.write("at ", path, "\n")
        return (faults[path] or function() return tensa.tensor(tonumber(path)) end)()
      end]], 8, "--jobs", "3", "--timeout", "2")
    assert.equal(3, status)
    assert.matches("at 8\n.*out: 2 rows; 6 inputs failed\n$", output)
    assert.matches([[
^1 output=1
2 !bad
3 !os.exit%(0%) was called
4 !it took more than 2 s
5 !no luck
6 !the function must return a tensor or a table of them, got 6
7 !the output "x" must be a tensor or a number, got "7"
8 output=8
$]], job.read(at, "out"))
  end)

  it("may return the same buffer for every input", function()
    job.succeeds(run([[
      local buffer = tensa.zeros({ 1 }, "int64")
      return function(path)
        buffer[1] = tonumber(path)
        return buffer
      end]], 3, "--jobs", "1"))
    assert.equal("1 output=[1]\n2 output=[2]\n3 output=[3]\n", job.read(at, "out"))
  end)

  it("has all of its results stored", function()
    job.succeeds(run("return function(n) return tensa.tensor { 1 }, n + 1, { top = 2.5 } end", 1,
      "--dtype", "float32"))
    assert.equal("1 2=2 output=[1] top=2.5\n", job.read(at, "out"))
  end)

  it("may give several tensors of ragged shapes, whose floats --dtype casts", function()
    job.succeeds(run("\u{FEFF}#!/usr/bin/env tensa\r\n" .. [[
      return function(path)
        return { tensa.tensor(0.1), ids = tensa.range(1, tonumber(path) % 3):reverse() }
      end]], 4, "--dtype", "float16"))
    local tenth = " 1=0.0999755859375 ids="
    assert.equal(("1%s[1]\n2%s[2, 1]\n3%s[]\n4%s[1]\n"):format(tenth, tenth, tenth, tenth),
      job.read(at, "out"))
    assert.equal("3\n", (at:shell "ls out | grep -c ^batch-000001"))
  end)

  it("is told the device, and can use it", function()
    job.succeeds(run([[
      local device = ...
      assert(device:find "^opencl")
      return function(path) return tensa.tensor(tonumber(path), "int64", device) end]],
      2, "--device", "opencl"))
    assert.equal("1 output=1\n2 output=2\n", job.read(at, "out"))
  end)

  it("starts no job unless it loads", function()
    job.fails(1, "s.lua:1:", run("return function(", 1))
    job.fails(1, "s.lua must return a function that takes a path, got nil", run("", 1))
    job.fails(1, "os.exit(4) was called", run("os.exit(4)", 1))
    assert.equal("list.txt s.lua", at:list())
  end)
end)
