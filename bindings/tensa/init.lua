--- Tensors for Lua, declared and documented in meta/. Everything under `internal` is private.
-- Any Lua must be able to read this file as far as this check.
if _VERSION ~= "Lua 5.4" and _VERSION ~= "Lua 5.5" then
  local running = rawget(_G, "jit") and "LuaJIT" or _VERSION
  error("tensa needs Lua 5.4 or 5.5, but this is " .. running, 0)
end

local is_loaded, core = pcall(require, "tensa.internal.core")
if not is_loaded then
  -- A binary rock may be on a machine that lacks the libraries that it was built with.
  error(("a library for tensors did not load (%s); install Debian's libsleef-dev "
    .. "ocl-icd-opencl-dev, and build tensa again"):format(core:gsub("%s+", " ")), 0)
end

local threads = os.getenv "TENSA_THREADS" or ""
if threads ~= "" and not threads:find "^[1-9]%d*$" then
  error(("TENSA_THREADS must be a positive integer, got %q"):format(threads), 0)
end

local level = os.getenv "TENSA_CPU" or ""
if level ~= "" and level ~= "baseline" and level ~= "avx2" and level ~= "avx512" then
  error(("TENSA_CPU must be baseline, avx2 or avx512, got %q"):format(level), 0)
end

---@type tensa
local tensa = core

-- What follows loads on first use, so that a short script starts quickly.

for _, name in ipairs { "load", "save", "open", "create" } do
  tensa[name] = function(...) return require("tensa.internal.files")[name](...) end
end

tensa.json = {}
for _, name in ipairs { "decode", "encode" } do
  tensa.json[name] = function(...) return require("tensa.internal.files.json").public[name](...) end
end

tensa.help = function(...) return require("tensa.internal.help.lookup").help(...) end

-- Another library's name for one of our functions raises, and says ours. Any other is nil.
for prefix, module in pairs { [""] = tensa, ["linalg."] = tensa.linalg, ["fft."] = tensa.fft } do
  setmetatable(module, {
    __index = function(_, name)
      local advice = require "tensa.internal.foreign_names".advice(name)
      if advice then error(("there is no tensa.%s%s; write %s"):format(prefix, name, advice), 2) end
    end,
  })
end

return tensa
