--- Loads the modules that are built only where their libraries are found, and says what to install
--- where they were not. They are declared in core/features.cmake.
local features = {}

---@param name string
---@return table
function features.load(name)
  local module = "tensa.internal." .. name
  local loaded, result = pcall(require, module)
  if loaded then
    return result
  end
  local feature = require "tensa.internal.feature_list"[name]
  local cause = "tensa was built without support for " .. feature.purpose
  if package.searchpath(module, package.cpath) then
    cause = ("a library for %s did not load (%s)"):format(feature.purpose, result:gsub("%s+", " "))
  end
  error(("%s; %s, and build tensa again"):format(cause, feature.advice), 0)
end

local function raise_at_caller(ok, ...)
  if not ok then
    error((...), 2)
  end
  return ...
end

--- A public function that loads its feature, and the libraries behind it, at the first call.
---@param feature string
---@param name string such as "image.load", whose last part is its key in the feature's module
---@return function
function features.deferred(feature, name)
  local compiled ---@type any
  return function(...)
    if not compiled then
      local loaded, module = pcall(features.load, feature)
      compiled = loaded and module[name:match "[^.]+$"] or error(name .. ": " .. module, 2)
    end
    return raise_at_caller(pcall(compiled, ...))
  end
end

return features
