local process = require "spec.support.process"

-- Uses the pool, OpenBLAS, fuse and Lua-side formatting, and checks the answers.
local WORK = [[
  local tensa = require "tensa"
  local counting = tensa.range(1, 360000, 1, "int64"):reshape(600, 600)
  assert((counting:transpose() + 1):sum() == 360000 * 360003 // 2)
  assert(tensa.fuse(function(x) return (x * 2):sum() end)(counting) == 360000 * 360001)
  assert(counting[1]:reverse():sort():get(2) == 2)
  assert(tensa.ones({ 300, 300 }):matmul(tensa.ones { 300, 300 }):get(300, 1) == 300)
  assert(tostring(tensa.ones { 2 }):find "float32")
]]

-- Loads every compiled module, with the libraries behind it.
local FILES = [[
  local tensa, image, audio = require "tensa", require "tensa.image", require "tensa.audio"
  local base = os.tmpname()
  local img = tensa.full({ 300, 400, 3 }, 7, "uint8")
  for _, extension in ipairs { ".npz", ".safetensors" } do
    tensa.save(base .. extension, { img = img })
    assert(tensa.load(base .. extension).img:equal(img))
    os.remove(base .. extension)
  end
  image.save(base .. ".png", img)
  local batch = require "tensa.preprocess".preset "yolo" { base .. ".png", img }.pixel_values
  assert(batch[1]:equal(batch[2]))
  local wav = require "spec.media.signal".wav({ 1, 0, 1, 0 }, 8000)
  assert(io.open(base, "wb")):write(wav):close()
  assert(#audio.load(base, { rate = 16000 }) == 8)
  assert(audio.stft(tensa.ones { 64 }, { n_fft = 8, window = "boxcar" }):get(1, 1) == 8)
  os.remove(base .. ".png")
  os.remove(base)
]]

local ON_OPENCL = [[assert(require "tensa".ones({ 5 }, "float32", "opencl"):sum() == 5) ]]

local function run(code, environment)
  local prelude = [[
    local rig = require "spec.robustness.rig"
    rig.die_after(240)
    local WORK, FILES, ON_OPENCL = %q, %q, %q
    local function run(code) assert(load(code))() end
  ]]
  return process.rigged({ "-e", prelude:format(WORK, FILES, ON_OPENCL) .. code }, environment)
end

describe("unloading", function()
  it("leaves nothing behind for the next state to trip on", function()
    local output = run [[
      for _ = 1, 4 do
        rig.in_new_state('require "tensa".threads(3)' .. WORK .. FILES .. ON_OPENCL)
        rig.in_new_state 'kept = require "tensa".ones({ 1 << 20 }, "float32", "opencl") + 1'
      end
      print(require "tensa".memory().live, require "tensa".memory "opencl".live)
    ]]
    assert.equal("0\t0\n", output)
  end)

  it("lets a finalizer use tensa while its state closes", function()
    local output = run [=[
      rig.in_new_state [[
        local tensa, kept
        last = setmetatable({}, { __gc = function()
          local made <close> = tensa.range(1, 4) -- Lua finalizes nothing that is made this late
          print(made:sum(), select(2, pcall(tensa.sum, kept)))
        end })
        tensa = require "tensa"
        kept = tensa.ones { 3 }
      ]]
    ]=]
    assert.equal("10\tsum: the tensor has been freed\n", output)
  end)

  it("from package.loaded keeps old tensors working with the new module", function()
    run [[
      for _ = 1, 3 do
        run(WORK .. FILES)
        local old = require "tensa"
        local kept, double = old.range(1, 4), old.fuse(function(x) return x * 2 end)
        for name in pairs(package.loaded) do
          if name:find "^tensa" then package.loaded[name] = nil end
        end
        collectgarbage()
        local new = require "tensa"
        assert(new ~= old and new.sum(double(kept) + new.range(1, 4)) == 30)
      end
    ]]
  end)
end)

describe("a forked child", function()
  it("that hangs is ended with its parent", function()
    local succeeded, message = pcall(run, [[
      rig.die_after(1)
      if not rig.fork() then while true do end end
    ]])
    assert.is_false(succeeded)
    assert.matches("ended with signal 14", tostring(message))
  end)

  it("computes on the CPU, as its parent goes on doing", function()
    local output = run [[
      require "tensa".threads(3)
      run(WORK .. FILES)
      collectgarbage() -- ends the processor's workers
      local status = table.pack(rig.fork())
      run(WORK .. FILES)
      print(status.n == 0 and "child" or status[2] .. " " .. status[3])
    ]]
    assert.equal("child\nexit 0\n", output)
  end)

  -- It has to abandon its copy of the parent's workers, which a leak check would report.
  it("starts workers of its own for a processor that its parent has used #unsanitized", function()
    local output = run [[
      local tensa, caffe = require "tensa", require "tensa.preprocess".preset "caffe"
      local images = tensa.zeros({ 3, 2, 2, 3 }, "uint8")
      tensa.threads(2)
      caffe(images)
      rig.fork()
      print(#caffe(images).pixel_values)
    ]]
    assert.equal("3\n3\n", output)
  end)

  -- The driver's threads allocate at any time, and GCC's AddressSanitizer leaves the lock that one
  -- of them holds locked in the child.
  it("gets an error from OpenCL that its parent has started, and can end #unsanitized", function()
    local output = run [[
      local tensa = require "tensa"
      local t = tensa.ones({ 1 << 20 }, "float32", "opencl") + 1
      tensa.synchronize()
      local _, how, status = rig.fork()
      if how then return print(how, status, t:get(5)) end
      for _, use in ipairs {
        function() return t + 1 end,
        function() return t:get(1) end,
        function() return t:to "cpu" end,
        function() t:set(1, 0) end,
        function() return tensa.zeros({ 1 }, "int8", "opencl") end,
        function() tensa.synchronize "opencl" end,
      } do
        local succeeded, message = pcall(use)
        assert(not succeeded and message:find "forked", message)
      end
      t:free()
      run(WORK)
    ]]
    assert.equal("exit\t0\t2.0\n", output)
  end)
end)

describe("a process that may use one core", function()
  it("takes one thread by default, and works with more", function()
    local output = run [[
      assert(rig.use_one_core())
      print(require "tensa".threads())
      run(WORK .. FILES .. ON_OPENCL)
      require "tensa".threads(8)
      run(WORK .. FILES)
    ]]
    assert.equal("1\n", output)
  end)
end)

describe("a thread with a small stack", function()
  it("has room for every kind of work in 256 KB", function()
    run [[rig.in_new_state('require "tensa".threads(3)' .. WORK .. FILES, 256 << 10)]]
  end)
end)
