--- Rebuilds a value from the list that encode.lua made of it.
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

---@class tensa.data.Decoder
---@field list any[]
---@field position integer
---@field objects any[] by id; an upvalue is a function that has it, and its index there
---@field environments table<string, table>
---@field watch? tensa.data.Watch is told of every variable and table
---@field variable string the one being read
local Decoder = {}
Decoder.__index = Decoder

---@return string tag
---@return any
---@return any
function Decoder:take()
  local list, at = self.list, self.position
  self.position = at + 3
  return list[at], list[at + 1], list[at + 2]
end

--- Takes the tag that closes a run of entries, if that is next.
---@return boolean
function Decoder:is_at_end()
  return self.list[self.position] == "end" and self:take() ~= nil
end

---@type table<string, fun(self: tensa.data.Decoder, a: any, b: any): any>
local readers = {}

---@param variable? string
---@return any
function Decoder:value(variable)
  local tag, a, b = self:take()
  if tag == "plain" then
    if b then
      self.objects[b] = a
    end
    return a
  end
  local outer = self.variable
  self.variable = variable or outer
  local value = readers[tag](self, a, b)
  self.variable = outer
  return value
end

function readers:seen(id)
  return self.objects[id]
end

function readers.py(_, text)
  return tensa.py(text)
end

function readers.named(_, path)
  local value
  for key in path:gmatch "[^\0]+" do
    value = value == nil and require(key) or value[key]
    if value == nil then
      errors.fail("%s is not there when its module is loaded in another thread",
        (path:gsub("\0", ".")))
    end
  end
  return value
end

--- What a module keeps to itself, such as a cache, may change in each worker.
---@param self tensa.data.Decoder
function readers.module(self, name)
  local watch = self.watch
  self.watch = nil
  local value = self:value()
  self.watch = watch
  if watch and type(value) == "table" then
    watch:entries(value, name)
  end
  return value
end

---@param self tensa.data.Decoder
function readers.table(self, id)
  local result = {}
  self.objects[id] = result
  while not self:is_at_end() do
    local key = self:value()
    result[key] = self:value()
  end
  if self.watch then
    self.watch:entries(result, self.variable)
  end
  -- A finalizer may release what lies outside Lua, such as a folder, so only the original has it.
  local metatable = self:value()
  local finalizer = metatable and rawget(metatable, "__gc")
  setmetatable(result, finalizer and rawset(metatable, "__gc", nil) or metatable)
  if finalizer then
    rawset(metatable, "__gc", finalizer)
  end
  return result
end

--- The fused function must exist first, since the one inside may refer to it.
function readers:fused(id)
  local inner
  self.objects[id] = tensa.fuse(function(...) return inner(...) end)
  inner = self:value()
  return self.objects[id]
end

--- Holds the globals that were copied, in front of this state's own.
---@param key string
---@return table
function Decoder:environment(key)
  if not self.environments[key] then
    local refusals = {}
    local environment = setmetatable({}, {
      refusals = refusals,
      __index = function(_, name)
        return refusals[name] and error(refusals[name], 2) or _G[name]
      end,
    })
    environment._G, self.environments[key] = environment, environment
  end
  return self.environments[key]
end

---@param environment table
function Decoder:globals(environment)
  while not self:is_at_end() do
    local tag, name = self:take()
    if tag == "required" then
      local module = self:value(name)
      package.loaded[name] = package.loaded[name] or module
    elseif self.list[self.position] == "refused" then
      getmetatable(environment).refusals[name] = select(2, self:take())
    else
      environment[name] = self:value(name)
    end
  end
end

readers["function"] = function(self, id, code)
  local result = assert(load(code, "=copy", "b"))
  self.objects[id] = result
  for index = 1, debug.getinfo(result, "u").nups do
    local tag, key = self:take()
    if tag == "shared" then
      debug.upvaluejoin(result, index, table.unpack(self.objects[key]))
    elseif tag == "environment" then
      debug.setupvalue(result, index, self:environment(key))
      self:globals(self:environment(key))
    else
      self.objects[key] = { result, index }
      debug.setupvalue(result, index, self:value((debug.getupvalue(result, index))))
      if self.watch then
        self.watch:upvalue(result, index)
      end
    end
  end
  return result
end

---@param list any[]
---@param watch? tensa.data.Watch
---@return any
return function(list, watch)
  if list[1] == "plain" then
    return list[2]
  end
  local self = { list = list, position = 1, objects = {}, environments = {}, watch = watch }
  local value = setmetatable(self, Decoder):value "the function"
  for _, environment in pairs(watch and self.environments or {}) do
    self.watch:entries(environment)
  end
  return value
end
