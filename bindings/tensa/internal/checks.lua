--- Argument checks for the functions that are written in Lua.
local errors = require "tensa.internal.errors"

local checks = {}

---@param condition any
---@param what string
---@param expected string
---@param value any
function checks.expect(condition, what, expected, value)
  if not condition then
    errors.fail("%s must be %s, got %s", what, expected, errors.show(value))
  end
end

---@param value any
---@return boolean
function checks.is_tensor(value)
  return getmetatable(value) == "tensa.tensor"
end

---@param value any
---@param what string
---@return integer
function checks.integer(value, what)
  local integer = type(value) == "number" and math.tointeger(value)
  checks.expect(integer, what, "an integer", value)
  return integer --[[@as integer]]
end

---@param value any
---@param what string
---@return integer
function checks.positive_integer(value, what)
  local integer = type(value) == "number" and math.tointeger(value) or 0
  checks.expect(integer > 0, what, "a positive integer", value)
  return integer
end

--- Rejects unknown options, and fills in the missing ones.
---@param given any
---@param names string[]
---@param defaults? table<string, any>
---@return table<string, any>
function checks.options(given, names, defaults)
  checks.expect(given == nil or type(given) == "table", "the options", "a table", given)
  local options = setmetatable({}, defaults and { __index = defaults })
  for name, value in pairs(given or {}) do
    local at = #names
    while at > 0 and names[at] ~= name do
      at = at - 1
    end
    if at == 0 and (name == "axis" or name == "axes" or name == "dim") then
      errors.fail('"%s" is not an option; an axis is an argument, counted from 1, as in x:sum(1)',
        name)
    elseif at == 0 then
      errors.fail("unknown option %s; the options are %s", errors.show(name),
        table.concat(names, ", "))
    end
    options[name] = value
  end
  return options
end

return checks
