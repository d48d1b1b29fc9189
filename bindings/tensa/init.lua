--- Tensors for Lua 5.4, declared and documented in meta/. Everything under `internal` is private.
local is_loaded, core = pcall(require, "tensa.internal.core")
if not is_loaded then
  -- A binary rock may be on a machine that lacks the libraries that it was built with.
  error(("a library for tensors did not load (%s); install Debian's libpthreadpool-dev "
    .. "libsleef-dev ocl-icd-opencl-dev, and build tensa again"):format(core:gsub("%s+", " ")), 0)
end

local threads = os.getenv "TENSA_THREADS" or ""
if threads ~= "" and not threads:find "^[1-9]%d*$" then
  error(("TENSA_THREADS must be a positive integer, got %q"):format(threads), 0)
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

return tensa
