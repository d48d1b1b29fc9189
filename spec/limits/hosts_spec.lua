local process = require "spec.support.process"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

describe("the host", function()
  local at = scratch.each(before_each, after_each)

  it("passes no open tensor file to the programs that it starts", function()
    for _, name in ipairs { "a.npz", "a.safetensors", "b.safetensors.index.json" } do
      tensa.save(at(name), { a = tensa.ones { 1 } })
      local _ <close> = tensa.open(at(name))
      assert.no.matches("%.[ns][pa][zf]", (at:shell "ls -l /proc/self/fd/"))
    end
  end)

  it("keeps the audio libraries, which would leak, when it is unloaded #unsanitized", function()
    local output = process.lua { "-e", [[
      local libraries = debug.getregistry()._CLIBS
      local _ = pcall(require "tensa.audio".load, "missing.wav"), require "tensa.internal.disk"
      collectgarbage "stop"
      if _VERSION == "Lua 5.4" then
        getmetatable(libraries).__gc(libraries)
      else -- each library is unloaded when its own entry is collected
        collectgarbage() -- runs the finalizers while their code is there
        for key in pairs(libraries) do libraries[key] = nil end
        collectgarbage()
      end
      io.write(io.open "/proc/self/maps":read "a")
      os.exit(true)]] }
    assert.matches("libsoxr", output, 1, true)
    assert.no.matches("internal/disk.so", output, 1, true)
  end)
end)
