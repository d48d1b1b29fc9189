local process = require "spec.support.process"

-- About 50 MB of Lua's own.
local HEAP = "local heap = {} for i = 1, 50000 do heap[i] = (' '):rep(1000) .. i end "

describe("beside a large heap, the collector #unsanitized", function()
  it("goes over it no more often for tensors than for other userdata", function()
    local output = process.run('collectgarbage "incremental" ' .. HEAP .. [[
      local cycles, counter = 0, {}
      function counter.__gc()
        cycles = cycles + 1
        setmetatable({}, counter)
      end
      local a, most = tensa.ones { 4, 4 }, 0
      collectgarbage()
      setmetatable({}, counter)
      for _ = 1, 400 do
        for _ = 1, 1000 do local _ = a + 1 end
        most = math.max(most, collectgarbage "count")
      end
      print(cycles, most // 1024)
    ]])
    local cycles, megabytes = output:match "(%S+)%s+(%S+)"
    assert.is_true(tonumber(cycles) <= 6 and tonumber(megabytes) < 200, output)
  end)

  for _, mode in ipairs { "incremental", "generational" } do
    it("keeps tensor garbage within 256 MB, " .. mode, function()
      local output = process.run(("collectgarbage %q "):format(mode) .. HEAP .. [[
        for i = 1, 30 do heap[i] = (" "):rep(10 << 20) end
        local source, recent = tensa.ones({ 8 << 20 }, "uint8"), {}
        for i = 1, 70 do recent[i % 4] = source:clone() end
        print(tensa.memory().peak >> 20)
      ]])
      assert.is_true(tonumber(output) <= 256 + 5 * 8, output)
    end)
  end
end)

describe("files that are left open", function()
  it("do not run the process out of descriptors", function()
    local script = os.tmpname()
    assert(io.open(script, "w")):write(HEAP, [[
      local tensa = require "tensa"
      for _, extension in ipairs { ".safetensors", ".npz" } do
        local path = arg[0] .. extension
        tensa.save(path, { x = tensa.ones { 1 } })
        for _ = 1, 130 do
          assert(tensa.open(path):get("x")[1] == 1)
          assert(io.open(path)):close()
        end
        os.remove(path)
      end
      for _ = 1, 130 do
        tensa.create(arg[0] .. ".safetensors", { x = { dtype = "uint8", shape = { 1 } } })
      end
    ]]):close()
    finally(function() os.remove(script) end)
    assert.is_true(os.execute("ulimit -n 100 && lua5.4 " .. script))
  end)
end)
