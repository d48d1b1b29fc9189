--- Defers a compiled module, and the codec libraries behind it, until a function of it is used.

---@class tensa.internal.MediaModule
---@field owner string the public module, as messages spell it
---@field name string the compiled module
---@field functions table<string, true>
---@field packages string the Debian packages that it is built from

---@param module tensa.internal.MediaModule
---@return table|nil functions
---@return string|nil cause
local function try_to_load(module)
  local loaded, result = pcall(require, module.name)
  if loaded then
    return result
  elseif package.searchpath(module.name, package.cpath) then
    return nil, "a library did not load (" .. tostring(result):gsub("%s+", " ") .. ")"
  end
  return nil, "tensa was built without the libraries for this"
end

---@param public table gains the compiled module's functions when the first is looked up
---@param module tensa.internal.MediaModule
return function(public, module)
  local function find(_, key)
    if not module.functions[key] then
      return nil
    end
    local compiled, cause = try_to_load(module)
    if not compiled then
      local message = "%s.%s: %s; install the Debian packages %s, and build tensa again"
      error(message:format(module.owner, key, cause, module.packages), 2)
    end
    public[key] = compiled[key]
    return compiled[key]
  end
  setmetatable(public, { __index = find })
end
