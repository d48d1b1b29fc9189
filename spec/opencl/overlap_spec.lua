local driver = require "spec.opencl.driver"

-- `large(n)` is a host tensor of n's that goes on the side queue, in more than one chunk.
local PRELUDE = [[
  local function large(value) return tensa.full({ 3, 400, 1000 }, value, "float32") end
  local function holds(t, value) assert(t:to("cpu"):equal(large(value))) end
]]

for _, device in ipairs { "gpu", "integrated" } do
  describe("a large transfer, with the mock " .. device .. ",", function()
    it("goes on while kernels that do not concern it wait", function()
      local output = driver.run(device .. " stalls trace", PRELUDE .. [[
        local busy, idle = large(1):to "opencl", large(2):to "opencl"
        local copy = busy:clone()
        holds(idle, 2)
        holds(large(3):to "opencl", 3)
        print "transferred"
        tensa.synchronize()
        holds(copy, 1)
      ]])
      assert.matches("^source\nmap_packs\ntransferred\nfinish\n", output)
    end)

    it("waits for the kernels that write or read its buffer", function()
      driver.run(device .. " lags", PRELUDE .. [[
        local t = large(1):to "opencl"
        holds(t:clone(), 1)
        local copy = t:clone()
        t:free()
        local in_its_place = large(2):to "opencl"
        holds(copy, 1)
        holds(in_its_place, 2)

        local early, other = in_its_place:clone(), copy:clone()
        for _ = 1, 40 do other[{}] = copy end -- more uses than are remembered
        holds(early, 2)
      ]])
    end)

    it("keeps its order while several threads share the device and its cached buffers", function()
      driver.run(device, PRELUDE .. [[
        local copies = require "tensa.data".map(tensa.range(1, 24):to_table(), function(n)
          local t <close> = large(n):to "opencl"
          local copy <close> = t:clone()
          holds(copy, n)
          t:set(1, 1, 1, -n)
          return t:clone()
        end, { workers = 4 })
        for n, copy in ipairs(copies) do
          assert(copy:get(1, 1, 1) == -n and copy:get(-1, -1, -1) == n)
        end
      ]])
    end)
  end)
end

describe("a large upload", function()
  for _, call in ipairs { "clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList" } do
    it("raises when " .. call .. " fails, and works once that passes", function()
      local output = driver.run("cpu once " .. call, PRELUDE .. [[
        print(pcall(tensa.to, large(1), "opencl"))
        holds(large(2):to "opencl", 2)
      ]])
      assert.matches("^false\t.*failed to receive data", output)
    end)
  end
end)
