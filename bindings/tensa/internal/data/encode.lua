--- Flattens a value, with all that it refers to, into a list that can go to another Lua state.
--- The list is made of triples, each a tag and two details, which decode.lua reads back in order.
local errors = require "tensa.internal.errors"
local find_names = require "tensa.internal.data.names"
local types = require "tensa.internal.types"
local workers = require "tensa.internal.workers"

---@class tensa.data.Encoder
---@field names table<any, tensa.data.Name>
---@field list { n: integer, [integer]: any }
---@field ids table<any, integer> of the tables, functions and upvalues that the list already has
---@field seen any[] the same, by id
---@field trail any[] the variable, and then the keys, that led to the value at hand
local Encoder = {}
Encoder.__index = Encoder

local IS_PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

---@param a any
---@param b? any
---@param c? any
function Encoder:put(a, b, c)
  local list = self.list
  local n = list.n
  list[n + 1], list[n + 2], list[n + 3], list.n = a, b, c, n + 3
end

---@param object any
---@return integer id
function Encoder:remember(object)
  local id = #self.seen + 1
  self.seen[id], self.ids[object] = object, id
  return id
end

---@param value any
---@return string
local function describe(value)
  if io.type(value) then
    return "a file"
  elseif getmetatable(value) == "tensa.generator" then
    return "a random generator; use the function's second argument"
  elseif types.is_freed(value) then
    return "a freed tensor"
  end
  local metatable = debug.getmetatable(value)
  return type(value) == "thread" and "a coroutine"
    or type(value) == "function" and "a C function that no module holds"
    or "a " .. tostring(metatable and rawget(metatable, "__name") or "userdata")
end

---@param value any
function Encoder:refuse(value)
  local path = ""
  for _, step in ipairs(self.trail) do
    path = type(step) == "table" and step.variable
      or path .. (type(step) == "string" and "." .. step or ("[%s]"):format(step))
  end
  errors.fail("%s cannot go to another thread, since it is %s", path:gsub("^%.", ""),
    describe(value))
end

---@param value any
---@param step any a key, or `{ variable = name }`
function Encoder:part(value, step)
  if IS_PLAIN[type(value)] then
    return self:put("plain", value)
  end
  local trail = self.trail
  trail[#trail + 1] = step
  self:value(value)
  trail[#trail] = nil
end

--- Calls a method, and takes back what it wrote if it fails.
---@param method function
---@return string? cause
function Encoder:attempt(method, ...)
  local length, seen, depth = self.list.n, #self.seen, #self.trail
  local ok, cause = pcall(method, self, ...)
  if ok then
    return nil
  elseif not tostring(cause):find("cannot go to another thread", 1, true) then
    error(cause, 0)
  end
  for id = #self.seen, seen + 1, -1 do
    self.ids[self.seen[id]], self.seen[id] = nil, nil
  end
  self.list.n, self.trail = length, table.move(self.trail, 1, depth, 1, {})
  return cause
end

---@param value table
function Encoder:table(value)
  self:put("table", self:remember(value))
  for key, entry in next, value do
    self:value(key)
    self:part(entry, type(key) == "table" and "?" or key)
  end
  self:put "end"
  self:part(debug.getmetatable(value), "metatable")
end

--- A strict environment raises for a name that it lacks.
---@param environment table
---@param name string
---@return any
local function global_value(environment, name)
  local value = rawget(environment, name)
  if value == nil and debug.getmetatable(environment) then
    local ok, result = pcall(function() return environment[name] end)
    return (ok or nil) and result
  end
  return value
end

--- The modules that some code may require go along, since the program may have changed them.
---@param code string
function Encoder:requirements(code)
  for name in code:gmatch "[%w_./-]+" do
    local module = package.loaded[name]
    if self.names[module] and not self.names[module].is_builtin then
      self:attempt(function()
        self:put("required", name)
        self:value(module)
      end)
    end
  end
end

--- A function's code holds the names of the globals that it uses, but also those of fields. So a
--- global that cannot be copied raises only if the function does use it.
---@param owner function
---@param environment table
function Encoder:globals(owner, environment)
  local done, code = { _G = true }, string.dump(owner, true)
  for name in code:gmatch "[%a_][%w_]*" do
    local value
    if not done[name] then
      done[name], value = true, global_value(environment, name)
    end
    if value ~= nil then
      self:put("global", name)
      local cause = self:attempt(self.part, value, { variable = name })
      if cause then
        self:put("refused", cause)
      end
    end
  end
  if done.require then
    self:requirements(code)
  end
  self:put "end"
end

--- Functions that share a variable still do so afterwards.
---@param value function
function Encoder:lua_function(value)
  self:put("function", self:remember(value), string.dump(value))
  for index = 1, debug.getinfo(value, "u").nups do
    local name, contents = debug.getupvalue(value, index)
    local cell = debug.upvalueid(value, index)
    if contents == _G or name == "_ENV" and type(contents) == "table" then
      self:put("environment", ("%p"):format(contents))
      self:globals(value, contents)
    elseif self.ids[cell] then
      self:put("shared", self.ids[cell])
    else
      self:put("upvalue", self:remember(cell))
      self:part(contents, { variable = name })
    end
  end
end

--- Copies what has no name, and what a program may have changed since its module was loaded.
---@param value any
function Encoder:copy(value)
  local fused = type(value) == "function" and workers.fused_function(value)
  if fused then
    self:put("fused", self:remember(value))
    self:value(fused)
  elseif type(value) == "table" then
    self:table(value)
  elseif type(value) == "function" and debug.getinfo(value, "S").what ~= "C" then
    self:lua_function(value)
  elseif getmetatable(value) == "tensa.py" then
    self:put("py", (debug.getuservalue(value, 1)))
  elseif workers.can_share(value) and not types.is_freed(value) then
    self:put("plain", value, self:remember(value))
  else
    self:refuse(value)
  end
end

---@param value any
---@param name tensa.data.Name
function Encoder:module(value, name)
  self:put("module", table.concat(name.path, "."))
  self:copy(value)
end

--- A module that holds C's own values can be loaded again instead. That is no way to get its file
--- or its generator, since each worker would start those afresh.
---@param value any
---@param name tensa.data.Name
---@return boolean is_copied
function Encoder:try_module(value, name)
  local cause = self:attempt(self.module, value, name)
  if cause and (cause:find "a file$" or cause:find "a coroutine$" or cause:find "a random gen") then
    error(cause, 0)
  end
  return not cause
end

---@param value any
function Encoder:value(value)
  if IS_PLAIN[type(value)] then
    return self:put("plain", value)
  elseif self.ids[value] then
    return self:put("seen", self.ids[value])
  end
  local name = self.names[value]
  if not name then
    self:copy(value)
  elseif name.is_builtin or not self:try_module(value, name) then
    self:put("named", table.concat(name.path, "\0"))
  end
end

---@alias tensa.data.Encode fun(value: any): { n: integer, [integer]: any }

--- Makes a function that encodes. It finds the names when it first needs them, since they are a
--- large part of a state's heap.
---@return tensa.data.Encode
return function()
  local names
  return function(value)
    if workers.is_plain(value) then
      return { n = 2, "plain", value }
    end
    names = names or find_names()
    local self = { names = names, list = { n = 0 }, ids = {}, seen = {}, trail = {} }
    setmetatable(self, Encoder):value(value)
    return self.list
  end
end
