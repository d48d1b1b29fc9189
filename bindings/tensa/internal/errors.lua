--- Errors start as a bare cause. Each layer that they pass puts its own context in front, which
--- gives `load: model.npz: tensor "bias": truncated: ...`.
local errors = {}

---@param format string
function errors.fail(format, ...)
  error(format:format(...), 0)
end

--- Terminals obey U+0080 to U+009F, which Lua's `%c` and `%q` pass over.
---@param text string
---@return string
function errors.escape_c1(text)
  return (text:gsub("\xc2([\x80-\x9f])", function(byte)
    return ("\\xc2\\x%02x"):format(byte:byte())
  end))
end

--- A user's text in quotes and on one line; any other value by its type.
---@param value any
---@return string
function errors.show(value)
  if type(value) == "string" then
    if #value > 300 then
      value = value:sub(1, 300):gsub("[\xc0-\xff][\x80-\xbf]*$", "") .. "..."
    end
    return errors.escape_c1((("%q"):format(value):gsub("\\\n", "\\n")))
  elseif value == nil or type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  end
  return getmetatable(value) == "tensa.tensor" and "a tensor" or "a " .. type(value)
end

--- The first few of a list of names.
---@param names string[]
---@return string
function errors.show_some(names)
  local shown = {}
  for position = 1, math.min(#names, 5) do
    shown[position] = errors.show(names[position])
  end
  local rest = #names > #shown and (" and %d more"):format(#names - #shown) or ""
  return #names == 0 and "none" or table.concat(shown, ", ") .. rest
end

local function rethrow(context, level, ok, ...)
  if not ok then
    error(("%s: %s"):format(context, (...)), level)
  end
  return ...
end

--- Calls `action`, and puts `context` before its error.
---@param context string
---@param action function
---@return any ...
function errors.within(context, action, ...)
  return rethrow(context, 0, pcall(action, ...))
end

--- Takes off a context that the caller is about to give in its own way.
---@param context string
---@param message any
---@return string
function errors.without(context, message)
  local text, prefix = tostring(message), context .. ": "
  return text:sub(1, #prefix) == prefix and text:sub(#prefix + 1) or text
end

--- In the words of tensa and Lua, of the system, or of its loader of libraries.
---@param message any
---@return boolean
function errors.is_lack_of_memory(message)
  local text = tostring(message)
  return (text:find "not enough memory" or text:find "Cannot allocate memory"
    or text:find "failed to map segment") ~= nil
end

---@param name string
---@param action function
---@return any ...
function errors.about_tensor(name, action, ...)
  return errors.within("tensor " .. errors.show(name), action, ...)
end

local function close_unless(resource, ok, ...)
  if not ok then
    resource:close()
    error(..., 0)
  end
  return ...
end

--- Calls `action`, and closes `resource` only if that fails.
---@param resource {close: function}
---@param action function
---@return any ...
function errors.closing_on_failure(resource, action, ...)
  return close_unless(resource, pcall(action, ...))
end

--- Makes a function for users, whose errors carry its name and the caller's line.
---@generic F: function
---@param name string
---@param action F
---@return F
function errors.public(name, action)
  return function(...)
    return rethrow(name, 2, pcall(action, ...))
  end
end

return errors
