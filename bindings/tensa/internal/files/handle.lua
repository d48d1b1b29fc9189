--- What readers and writers share: private state, closing, and errors that name the file.
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"

local handle = {}

local closer = { __close = function(self) self.file.close() end }

--- For `<close>`.
---@param file tensa.files.Source|tensa.files.Sink
---@return table
function handle.closing(file)
  return setmetatable({ file = file }, closer)
end

--- A handle's state has its `path`, and its source or sink in `file` until it is closed.
---@param kind string
---@param methods table
---@return {new: function, method: function, close: function}
function handle.define(kind, methods)
  local states = setmetatable({}, { __mode = "k" })
  local class = {}

  local function state_of(object)
    if not states[object] then
      errors.fail("expected a %s, got %s; call this with a colon", kind, errors.show(object))
    end
    return states[object]
  end

  function class.method(name, action)
    return errors.public(name, function(object, ...)
      local state = state_of(object)
      if not state.file then
        errors.fail("%s: the %s is closed", state.path, kind)
      end
      return errors.within(state.path, action, state, ...)
    end)
  end

  class.close = errors.public("close", function(object)
    local state = state_of(object)
    if state.file then
      state.file.close()
      state.file = nil
    end
  end)

  local name = "tensa." .. kind
  local function find(_, key)
    return methods[key] or error(("index: a %s has no field or method %s; its methods are %s")
      :format(kind, errors.show(key), table.concat(arguments.sorted_keys(methods), ", ")), 2)
  end
  local metatable = { __index = find, __close = class.close, __name = name, __metatable = name }

  function class.new(object, state)
    states[object] = state
    return setmetatable(object, metatable)
  end

  return class
end

return handle
