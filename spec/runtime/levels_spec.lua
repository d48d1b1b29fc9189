local process = require "spec.support.process"

local function digests(level, left_out)
  local lines = {}
  local output = process.lua({ "spec/runtime/kernel_digests.lua" }, { TENSA_CPU = level })
  for line in output:gmatch "[^\n]+" do
    lines[#lines + 1] = not left_out[line:match "%S+"] and line or nil
  end
  assert.is_true(#lines > 700, #lines .. " kernels ran")
  return lines
end

describe("the CPU's kernels", function()
  local info <close> = io.open "/proc/cpuinfo"
  local flags = info:read "a"

  if flags:find " avx2 " then
    it("differ from baseline to avx2 only in transcendental functions", function()
      local loose = { exp = true, tanh = true, sin = true, cos = true, log = true, softmax = true }
      assert.same(digests("baseline", loose), digests("avx2", loose))
    end)
  end

  if flags:find " avx512_vbmi2 " then
    it("give the same bits with avx2 and avx512", function()
      assert.same(digests("avx2", {}), digests("avx512", {}))
    end)
  end
end)
