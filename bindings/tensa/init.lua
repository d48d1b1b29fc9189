--- Tensors for Lua 5.4, declared and documented in meta/. Everything under `internal` is private.
---@type tensa
local tensa = require "tensa.internal.core"

-- What follows loads on first use, so that a short script starts quickly.

for _, name in ipairs { "load", "save", "open", "create" } do
  tensa[name] = function(...) return require("tensa.internal.files")[name](...) end
end

tensa.help = function(...) return require("tensa.internal.help.lookup").help(...) end

return tensa
