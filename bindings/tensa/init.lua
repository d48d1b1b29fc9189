--- Tensors for Lua 5.4. Everything under `tensa.internal` is private.
---@class tensa
local tensa = require "tensa.internal.core"

return tensa
