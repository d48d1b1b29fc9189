local scratch = require "spec.files.scratch"

describe("the process's resources", function()
  local at = scratch.each(before_each, after_each)
  local THREADS = [[lua5.4 -e 'print(require "tensa".threads())']]

  it("set the number of threads, unless TENSA_THREADS does", function()
    assert.equal("1\n", (at:shell("taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') " .. THREADS)))
    assert.equal("7\n", (at:shell("TENSA_THREADS=7 " .. THREADS)))
    local _, errors = at:shell("TENSA_THREADS=many " .. THREADS)
    assert.matches('TENSA_THREADS must be a positive integer, got "many"', errors)
  end)

  it("bound the large tensors that workers hold at once", function()
    at:write("large.lua", [[
      local tensa = require "tensa"
      require "tensa.data".map({ 1, 2, 3, 4, 5, 6 }, function()
        local large = tensa.zeros({ 150 << 20 }, "uint8")
        os.execute "sleep 0.05"
        return large:get(1)
      end, { workers = 6 })
      print(tensa.memory().peak >> 20)]])
    assert.equal("150\n", (at:shell "TENSA_THREADS=1 lua5.4 large.lua"))
  end)
end)
