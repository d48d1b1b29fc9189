--- Checks what users pass to the functions on sound.
local errors = require "tensa.internal.files.errors"

local arguments = {}

local REAL_FLOATS = { float16 = true, bfloat16 = true, float32 = true, float64 = true }

---@param condition any
---@param what string
---@param expected string
---@param value any
function arguments.expect(condition, what, expected, value)
  if not condition then
    errors.fail("%s must be %s, got %s", what, expected, errors.show(value))
  end
end

--- Rejects unknown options, and fills in the missing ones.
---@param given any
---@param names string[]
---@param defaults table<string, any>
---@return table<string, any>
function arguments.options(given, names, defaults)
  arguments.expect(given == nil or type(given) == "table", "the options", "a table", given)
  local options, known = setmetatable({}, { __index = defaults }), {}
  for _, name in ipairs(names) do
    known[name] = true
  end
  for name, value in pairs(given or {}) do
    if not known[name] then
      errors.fail("unknown option %s; the options are %s", errors.show(name),
        table.concat(names, ", "))
    end
    options[name] = value
  end
  return options
end

---@param value any
---@param what string
---@return integer
function arguments.positive_integer(value, what)
  local integer = type(value) == "number" and math.tointeger(value) or 0
  arguments.expect(integer > 0, what, "a positive integer", value)
  return integer
end

---@param value any
---@return boolean
function arguments.is_tensor(value)
  return getmetatable(value) == "tensa.tensor"
end

--- Integers are refused, because nothing says which value is full scale.
---@param value any
---@return tensa.Tensor samples `float32`
function arguments.samples(value)
  arguments.expect(arguments.is_tensor(value), "the samples", "a tensor", value)
  if not pcall(value.is_contiguous, value) then
    errors.fail "the samples have been freed"
  elseif value.ndim ~= 1 or value.size == 0 then
    errors.fail("the samples must be one channel, of shape {count} and not empty, got {%s}",
      table.concat(value.shape, ", "))
  elseif not REAL_FLOATS[value.dtype] then
    errors.fail("the samples must be real floats, such as int16 samples / 32768, got %s",
      value.dtype)
  end
  return value.dtype == "float32" and value or value:cast "float32"
end

return arguments
