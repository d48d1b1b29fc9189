--- Defers a compiled module, and the codec libraries behind it, until a function of it is used.
local errors = require "tensa.internal.errors"

---@class tensa.internal.MediaModule
---@field owner string the public module, as messages spell it
---@field name string the compiled module
---@field functions table<string, true>
---@field packages string the Debian packages that it is built from

---@param public table gains the compiled module's functions when the first is looked up
---@param module tensa.internal.MediaModule
return function(public, module)
  local function find(_, key)
    if not module.functions[key] then
      return nil
    end
    local loaded, compiled =
      pcall(errors.require_optional, module.name, module.owner .. " files", module.packages)
    if not loaded then
      error(("%s.%s: %s"):format(module.owner, key, compiled), 2)
    end
    public[key] = compiled[key]
    return compiled[key]
  end
  setmetatable(public, { __index = find })
end
