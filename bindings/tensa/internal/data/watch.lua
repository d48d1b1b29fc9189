--- Notices when a function in a worker assigns to something that it captured. It has only a copy,
--- so the caller would never see the new value.
local errors = require "tensa.internal.errors"

---@class tensa.data.Watch
---@field private checks (fun(): string?)[] each names its variable, if that has changed
local Watch = {}
Watch.__index = Watch

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  return rawequal(a, b) or type(a) == "number" and a ~= a and b ~= b
end

---@return tensa.data.Watch
function Watch.new()
  return setmetatable({ checks = {} }, Watch)
end

---@param owner function
---@param index integer
function Watch:upvalue(owner, index)
  local name, first = debug.getupvalue(owner, index)
  self.checks[#self.checks + 1] = function()
    return not is_same(first, select(2, debug.getupvalue(owner, index))) and name or nil
  end
end

---@param watched table
---@param variable? string without one, the table holds the globals
function Watch:entries(watched, variable)
  local first = {}
  for key, value in next, watched do
    first[key] = value
  end
  self.checks[#self.checks + 1] = function()
    for _, side in ipairs { watched, first } do
      for key in next, side do
        if not is_same(first[key], rawget(watched, key)) then
          return variable and ("%s[%s]"):format(variable, errors.show(key)) or tostring(key)
        end
      end
    end
  end
end

function Watch:check()
  for _, check in ipairs(self.checks) do
    local changed = check()
    if changed then
      errors.fail("the function assigns to %s, but each worker has only a copy of it; return the "
        .. "value, make it a local of the function, or use workers = 0", changed)
    end
  end
end

return Watch
