--- Reading the arguments of the array functions that are written in Lua.
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local sizes = require "tensa.internal.arrays.axes".sizes
local tensa = require "tensa"

local arguments = {}

---@param value any
---@param what? string
---@return tensa.Tensor
function arguments.tensor(value, what)
  local class = type(value) == "userdata" and getmetatable(value)
  checks.expect(class == "tensa.tensor" or class == "tensa.tracer", what or "the tensor",
    "a tensor", value)
  return value
end

---@param t tensa.Tensor
---@return string
function arguments.show_shape(t)
  return "{" .. table.concat(t.shape, ", ") .. "}"
end

---@param value any
---@param what string
---@param least integer
---@param most? integer
---@return tensa.Tensor
function arguments.of_rank(value, what, least, most)
  local t = arguments.tensor(value, what)
  if t.ndim < least or t.ndim > (most or math.huge) then
    local count = most == least and least or most and least .. " or " .. most or least .. " or more"
    errors.fail("%s must have %s %s, got shape %s", what, count, most == 1 and "axis" or "axes",
      arguments.show_shape(t))
  end
  return t
end

--- The tensor that the Lua values among the operands follow. Without one, they stay `float64`.
---@param ... any
---@return tensa.Tensor
function arguments.first_tensor(...)
  for at = 1, select("#", ...) do
    local operand = select(at, ...)
    if type(operand) == "userdata" then return arguments.tensor(operand, "an operand") end
  end
  return tensa.zeros(0, "float64")
end

--- A tensor, or a Lua value as one on the device of `like`. The value takes its dtype, but beside
--- integers it gets one that holds it exactly.
---@param value any
---@param like tensa.Tensor
---@param what string
---@return tensa.Tensor
function arguments.operand(value, like, what)
  if value == nil or type(value) == "userdata" then return arguments.tensor(value, what) end
  local dtype = like.dtype
  if dtypes.is_exact(dtype) then
    local wide = errors.within(what, tensa.tensor, value, "float64")
    local is_whole = (wide:floor():eq(wide) & wide:abs():le(2 ^ 63)):all()
    local is_unsigned = dtype == "uint64" and wide:ge(0):all()
    dtype = not is_whole and "float64" or is_unsigned and "uint64" or "int64"
  end
  return errors.within(what, tensa.tensor, value, dtype, like.device)
end

---@param value any
---@param what string
---@param default? integer
---@return integer
function arguments.integer(value, what, default)
  if value == nil and default then return default end
  local integer = type(value) == "number" and math.tointeger(value)
  checks.expect(integer, what, "an integer", value)
  return integer --[[@as integer]]
end

---@param value any
---@param what string
---@param default? integer
---@return integer
function arguments.count(value, what, default)
  local count = arguments.integer(value, what, default)
  checks.expect(count >= 0, what, "0 or more", value)
  return count
end

--- From a list of at most 16, or a single one.
---@param value any
---@param what string
---@return integer[]
function arguments.integers(value, what)
  if type(value) ~= "table" then return { arguments.integer(value, what) } end
  local list = {}
  for _ in next, value do
    local entry = rawget(value, #list + 1)
    list[#list + 1] = #list < 16 and type(entry) == "number" and math.tointeger(entry)
    checks.expect(list[#list], what, "a list of at most 16 integers", value)
  end
  return list
end

--- Counted from the front.
---@param value any
---@param ndim integer
---@param default? integer
---@return integer
function arguments.axis(value, ndim, default)
  local axis = arguments.integer(value, "the axis", default)
  if ndim == 0 then
    errors.fail("axis %d is out of range: there are no axes", axis)
  elseif axis == 0 or axis > ndim or axis < -ndim then
    errors.fail("axis %d is out of range: use 1 to %d, or %d to -1", axis, ndim, -ndim)
  end
  return axis < 0 and axis + ndim + 1 or axis
end

--- Distinct axes, all by default, and then the others.
---@param value any
---@param ndim integer
---@return integer[] axes
---@return integer[] others
function arguments.axes(value, ndim)
  local axes, others, is_chosen = {}, {}, {}
  for at, given in ipairs(value == nil and {} or arguments.integers(value, "the axes")) do
    axes[at] = arguments.axis(given, ndim)
    if is_chosen[axes[at]] then errors.fail("axis %d is repeated", axes[at]) end
    is_chosen[axes[at]] = true
  end
  for axis = 1, ndim do
    if not is_chosen[axis] then table.insert(value == nil and axes or others, axis) end
  end
  return axes, others
end

--- Checks the options, each of which must have the type of its default, if it has one.
---@param given any
---@param names string[]
---@param defaults? table<string, any>
---@return table<string, any>
function arguments.options(given, names, defaults)
  local options = checks.options(given, names, defaults)
  for name, default in pairs(defaults or {}) do
    checks.expect(type(options[name]) == type(default), name, "a " .. type(default), options[name])
  end
  return options
end

--- Lets the options stand in the place of the optional argument before them.
---@param optional any
---@param options any
---@return any optional
---@return any options
function arguments.before_options(optional, options)
  if options == nil and type(optional) == "table" and type((next(optional))) == "string" then
    return nil, optional
  end
  return optional, options
end

--- What a call asks for.
---@class tensa.arrays.Reduction
---@field axes integer[]
---@field others integer[]
---@field count integer of the elements behind each result
---@field options table<string, any>
---@field is_whole boolean whether the result is a Lua value

---@param t any
---@param along any
---@param given any
---@param extra? string the name of an option besides `keepdims`
---@return tensa.arrays.Reduction
function arguments.reduction(t, along, given, extra)
  along, given = arguments.before_options(along, given)
  local options = arguments.options(given, { "keepdims", extra }, { keepdims = false })
  local chosen, others = arguments.axes(along, arguments.tensor(t).ndim)
  return {
    axes = chosen,
    others = others,
    count = select(2, sizes(t, chosen)),
    options = options,
    is_whole = along == nil and not options.keepdims,
  }
end

---@generic T
---@param value any
---@param what string
---@param choices table<string, T>
---@return T
function arguments.choice(value, what, choices)
  if choices[value] ~= nil then return choices[value] end
  local names = {}
  for name in pairs(choices) do
    names[#names + 1] = name
  end
  table.sort(names)
  return checks.expect(false, what, "one of " .. table.concat(names, ", "), value)
end

return arguments
