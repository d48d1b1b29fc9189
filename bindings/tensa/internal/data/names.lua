--- Finds the names under which modules hold their values. Another Lua state can get the same value
--- by requiring the module, where a C function, for one, could not be copied to it.

---@class tensa.data.Name
---@field path string[] a module's name, and then keys
---@field is_builtin boolean it is Lua's or tensa's own, so every state has it

local STANDARD = {
  _G = true, coroutine = true, debug = true, io = true, math = true, os = true, package = true,
  string = true, table = true, utf8 = true,
}
local HAS_IDENTITY = { ["function"] = true, table = true, userdata = true }

---@param value any
---@return boolean
local function is_written_in_c(value)
  return type(value) == "function" and debug.getinfo(value, "S").what == "C"
    or io.type(value) ~= nil
end

--- Programs add functions of their own to Lua's tables, and global variables are not a module's.
--- Of Lua's own globals, only `require` is a closure.
---@param module string
---@param value any
---@return boolean
local function belongs_to(module, value)
  if module == "_G" then
    return type(value) == "function" and is_written_in_c(value)
      and (value == require or not debug.getupvalue(value, 1))
  end
  return not STANDARD[module] or is_written_in_c(value)
end

---@param module string
---@return boolean
local function is_tensa(module)
  return module == "tensa" or module:find "^tensa%." ~= nil
end

--- Of two names for a value, the one in a library wins over a program's alias of it.
---@param path string[]
---@return integer
local function rank(path)
  local module = path[1]
  return #path + (module == "_G" and 20 or (STANDARD[module] or is_tensa(module)) and 0 or 10)
end

---@return table<any, tensa.data.Name>
return function()
  local names = {}
  local function add(value, ...)
    local path, known = { ... }, names[value]
    if HAS_IDENTITY[type(value)] and (not known or rank(path) < rank(known.path)) then
      names[value] = { path = path, is_builtin = STANDARD[path[1]] or is_tensa(path[1]) }
    end
  end
  for name, module in pairs(package.loaded) do
    if type(name) == "string" then
      add(module, name)
      for key, value in next, type(module) == "table" and module or {} do
        if type(key) == "string" and belongs_to(name, value) then
          add(value, name, key)
        end
      end
    end
  end
  for group, functions in pairs(require "tensa") do
    for key, value in next, type(functions) == "table" and functions or {} do
      add(value, "tensa", group, key)
    end
  end
  return names
end
