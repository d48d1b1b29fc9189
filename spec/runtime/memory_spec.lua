local check = require "spec.support.check"
local process = require "spec.support.process"
local tensa = require "tensa"

local MB = 1 << 20

for _, device in ipairs { "cpu", "opencl" } do
  describe("memory on " .. device, function()
    local function live() return tensa.memory(device).live end
    local function run(code) return process.run(("local device = %q "):format(device) .. code) end

    before_each(collectgarbage)

    it("goes when the last view of it is freed", function()
      local before = live()
      local t = tensa.full({ 2, MB }, 7, "uint8", device)
      local row = t[2]
      t:free()
      t:free()
      assert.same({ 2 * MB, 7 }, { live() - before, row[MB] })
      row:free()
      assert.equal(before, live())
    end)

    it("goes at the end of a <close> block, an error's too, and with the collector", function()
      local before = live()
      assert.error_matches(function()
        local t <close> = tensa.zeros({ MB }, "uint8", device)
        error("holding " .. t.size)
      end, "holding")
      assert.equal(before, live())
      tensa.zeros({ MB }, "uint8", device)
      collectgarbage()
      assert.equal(before, live())
    end)

    it("cannot be reached through a freed handle", function()
      local t, other = tensa.zeros({ 2 }, nil, device), tensa.zeros({ 2 }, nil, device)
      t:free()
      check.raises("index", function() return t.shape end, "freed")
      check.raises("index", function() return t[1] end, "freed")
      check.raises("sum", function() t:sum() end, "freed")
      check.raises("+", function() return other + t end, "freed")
      check.raises("assign", function() other:assign(t) end, "freed")
      check.raises("concat", function() tensa.concat({ other, t }, 1) end, "freed")
      assert.matches("freed", tostring(t))
    end)

    it("is counted as live, peak and cached bytes, and freed buffers are reused", function()
      local output = run [[
        local function show()
          local usage = tensa.memory(device)
          print(usage.live >> 20, usage.peak >> 20, usage.cached >> 20)
        end
        local t = tensa.zeros({ 4 << 20 }, "uint8", device)
        show()
        t:free()
        show()
        t = tensa.zeros({ 1 << 20 }, "int32", device)
        show()
      ]]
      assert.equal("4\t4\t0\n0\t4\t4\n4\t4\t0\n", output)
    end)

    it("is cached only up to 1 GB, and in proportion to the program's peak", function()
      run [[
        for megabytes = 1, 40 do
          tensa.zeros({ megabytes << 20 }, "uint8", device):free()
          local usage = tensa.memory(device)
          assert(usage.cached <= 2 * usage.peak, usage.cached)
        end
        local held = {}
        for i = 1, 10 do held[i] = tensa.zeros({ 128 << 20 }, "uint8", device) end
        for _, t in ipairs(held) do t:free() end
        assert(tensa.memory(device).cached <= 1 << 30, tensa.memory(device).cached)
      ]]
    end)

    it("is taken only for the result of a fused normalisation", function()
      local output = run [[
        local function per_channel(values)
          return tensa.tensor(values, "float32", device):reshape(3, 1, 1)
        end
        local mean, std = per_channel { 0.485, 0.456, 0.406 }, per_channel { 0.229, 0.224, 0.225 }
        local normalise = tensa.fuse(function(x) return (x:cast "float32" / 255 - mean) / std end)
        local batch = tensa.zeros({ 8, 224, 224, 3 }, "uint8", device)
        local before = tensa.memory(device).live
        local result = normalise(batch:permute(1, 4, 2, 3))
        assert(result:is_contiguous())
        print(tensa.memory(device).peak - before)
      ]]
      assert.equal(8 * 3 * 224 * 224 * 4, tonumber(output))
    end)

    for _, mode in ipairs { "generational", "incremental" } do
      for _, kept in ipairs { "result", "result[{ { 1, 2 } }]" } do
        local title = "stays under 1 GB over 300 results of 64 MB, %s, keeping %s #unsanitized"
        it(title:format(mode, kept), function()
          local peak = run(([[
            collectgarbage %q
            local source, last_four = tensa.ones({ 16 << 20 }, "uint8", device), {}
            for i = 1, 300 do
              local result = source:cast "float32"
              last_four[i %% 4 + 1] = %s
            end
            for _, t in ipairs(last_four) do assert(t[2] == 1) end
            print(io.open("/proc/self/status"):read("a"):match "VmHWM:%%s*(%%d+) kB")
          ]]):format(mode, kept))
          assert.is_true(tonumber(peak) * 1024 < 1e9, peak)
        end)
      end
    end
  end)
end

describe("memory", function()
  it("that a finalizer frees during a call gives an error, not an empty result", function()
    local output = process.run [[
      require "spec.support.tune_collector"(1, 1000, 40)
      local errors = 0
      for _, call in ipairs { tensa.clone, tensa.sum, tensa.flatten, tensa.exp, tensa.reverse } do
        local x = tensa.ones { 3 }
        collectgarbage()
        setmetatable({}, { __gc = function() x:free() end })
        local ok, result = pcall(call, x)
        assert(ok and (result == 3 or result.size == 3) or result:find "freed", result)
        if not ok then errors = errors + 1 end
      end
      print(errors)
    ]]
    assert.is_true(tonumber(output) > 0, "no finalizer ran inside a call")
  end)

  it("that a finalizer frees is noticed in a list of any length", function()
    local output = process.run [[
      for _, count in ipairs { 2, 20 } do
        local errors = 0
        for _ = 1, 5000 do
          local parts = {}
          for i = 1, count do parts[i] = tensa.ones { math.random(500, 1000) }[{ { 1, 500 } }] end
          setmetatable({}, { __gc = function() parts[count]:free() end })
          local ok, result = pcall(tensa.concat, parts, 1)
          assert(ok and result.size == 500 * count or not ok and result:find "freed", result)
          if not ok and result:find "during the call" then errors = errors + 1 end
        end
        print(errors > 0)
      end
    ]]
    assert.equal("true\ntrue\n", output)
  end)

  it("that a finalizer frees is noticed even if the finalizer then makes a tensor", function()
    local output = process.run [[
      require "spec.support.tune_collector"(1, 1000, 40)
      local x = tensa.ones { 3 }
      collectgarbage()
      setmetatable({}, { __gc = function() x:free(); tensa.ones { 1 } end })
      print(pcall(tensa.clone, x))
    ]]
    assert.matches("^false.*freed during the call", output)
  end)

  it("may be freed by a fused function while the collector is stopped", function()
    local output = process.run [[
      collectgarbage "stop"
      local t = tensa.ones { 3 }
      print(tensa.fuse(function(x) t:free(); return x + 1 end)(t):sum())
    ]]
    assert.equal(6, tonumber(output))
  end)

  it("of a resurrected tensor, finalized during a call, gives an error too", function()
    local output = process.run [[
      require "spec.support.tune_collector"(100, 4, 7)
      local resurrected, errors = {}, 0
      for _ = 1, 300 do
        do
          local doomed = {}
          for i = 1, 200 do doomed[i] = tensa.ones { 4 } end
          setmetatable({}, { __gc = function() resurrected = doomed end })
        end
        for _ = 1, 30 do
          local t = resurrected[1] or tensa.ones { 4 }
          local ok, result = pcall(function() return t + t end)
          assert(ok and result.size == 4 or not ok and result:find "freed", result)
          if not ok then resurrected, errors = {}, errors + 1 end
        end
      end
      print(errors)
    ]]
    assert.is_true(tonumber(output) > 0, "no tensor was resurrected")
  end)

  it("is left alone while the collector is stopped", function()
    local output = process.run [[
      collectgarbage "stop"
      for _ = 1, 6 do tensa.zeros({ 64 << 20 }, "uint8") end
      print(tensa.memory().live >> 20, collectgarbage "isrunning")
    ]]
    assert.equal("384\tfalse\n", output)
  end)

  it("is not taken to copy a transposed matrix for a product", function()
    local output = process.run [[
      local t = tensa.ones { 512, 64 }
      local before = tensa.memory().live
      print(t:transpose():matmul(t):get(64, 1), tensa.memory().peak - before)
    ]]
    assert.equal("512.0\t16384\n", output)
  end)
end)

describe("after a burst, resident memory goes back to the system #unsanitized", function()
  local BURST = [[
    local function resident()
      local status <close> = io.open "/proc/self/status"
      return status:read("a"):match "VmRSS:%s*(%d+)" / 1024
    end
    local before, held = resident(), {}
    for i = 1, 10000 do held[i] = tensa.ones({ 8000 }, "uint8") end
    for i = 1, 2 do held[-i] = tensa.ones({ 40 << 20 }, "uint8") end
    local last = tensa.ones({ 8000 }, "uint8") -- which keeps malloc's heap from shrinking
    held = nil
    collectgarbage()
    collectgarbage() -- which frees what the first has finalized
    assert(resident() > before + 120)
  ]]

  it("when asked", function()
    process.run(BURST .. "tensa.release_memory() assert(resident() < before + 20)")
  end)

  it("while the program is idle, and the thread that did it ends", function()
    process.run(BURST .. [[
      local function threads()
        local status <close> = io.open "/proc/self/status"
        return tonumber(status:read("a"):match "Threads:%s*(%d+)")
      end
      while threads() > 1 do os.execute "sleep 0.2" end
      assert(resident() < before + 20 and tensa.memory().cached == 0 and last[1] == 1)
    ]], { TENSA_THREADS = "1" })
  end)
end)
