local process = require "spec.support.process"

-- What is set up once must not be left half done by a failure.

local function run(code)
  local prelude = 'local rig = require "spec.robustness.rig" rig.die_after(240) '
  return process.rigged { "-e", prelude .. code }
end

describe("after a failure", function()
  it("of Lua's allocator, the module can still be loaded", function()
    local output = run [=[
      local CODE = [[
        local rig = package.loadlib("", "luaopen_rig")()
        local requests, loaded = rig.refusing("lua", %d, math.maxinteger, require, "tensa")
        local tensa = require "tensa"
        assert(tensa.fuse(function(x) return x + 1 end)(tensa.range(1, 3)):sum() == 9)
        collectgarbage()
        assert(tensa.memory().live == 0)
        if loaded then error("all done", 0) end
      ]]
      for first = 1, math.maxinteger do
        local _, message = pcall(rig.in_new_state, CODE:format(first))
        if message then return print(first > 100, message) end
      end
    ]=]
    assert.equal("true\tin a new state: all done\n", output)
  end)

  it("to find room for OpenBLAS, which would wait for it, a product works", function()
    local output = run [[
      local tensa = require "tensa"
      local square = tensa.ones { 300, 300 }
      local function multiply() return square:matmul(square):min() end
      local function count_threads()
        return io.open "/proc/self/status":read "a":match "Threads:%s*(%d+)"
      end
      assert(rig.aim_at "/tensa/internal/")
      tensa.threads(1)
      rig.limit_requests(8 << 20)
      print(select(2, pcall(multiply)):match "not enough memory for OpenBLAS")
      rig.limit_requests(math.maxinteger)
      print(multiply(), count_threads())
      rig.limit_requests(8 << 20)
      tensa.threads(3) -- which must now share the one buffer
      print(multiply())
    ]]
    assert.equal("not enough memory for OpenBLAS\n300.0\t1\n300.0\n", output)
  end)

  it("to start a device or to build its first kernel, the next call does both", function()
    local output = run [[
      local tensa = require "tensa"
      local function fill() return tensa.full({ 3 }, 2, "int32", "opencl"):get(3) end
      local PASSED_ALL = 9
      for first = 1, math.maxinteger do
        local _, how, status = rig.fork() -- each child starts OpenCL afresh
        if not how then
          local _, succeeded, answer = rig.refusing("device", first, math.maxinteger, fill)
          print(answer)
          assert(fill() == 2)
          os.exit(succeeded and PASSED_ALL or 0, true)
        end
        if status == PASSED_ALL and how == "exit" then break end
        assert(status == 0, how)
      end
    ]]
    assert.matches("to start.*to create a kernel.*to send data.*\n2\n$", output)
  end)

  it("of the host's memory while a kernel is written, the kernel is still right", function()
    local output = run [[
      local tensa = require "tensa"
      local t = tensa.tensor({ 1, 2 }, "int32", "opencl")
      assert(rig.aim_at "/tensa/internal/" and rig.aim_at "/libc.so")
      local function triple() return (t * 3):get(2) end
      for first = 1, math.maxinteger do
        local _, succeeded, answer = rig.refusing("host", first, math.maxinteger, triple)
        if succeeded then return print(first > 2, answer) end
        assert(answer:find "not enough memory", answer)
      end
    ]]
    assert.equal("true\t6\n", output)
  end)
end)
