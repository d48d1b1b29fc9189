--- Tables of tensors by name that remember the order of their names.
local arguments = require "tensa.internal.files.arguments"

local columns = {}

--- The names that the table was made with and still has, then any others, sorted.
---@param values table<string, tensa.Tensor>
---@return string[]
local function names_of(values)
  local names, others = {}, {}
  for name in next, values do
    others[name] = true
  end
  for _, name in ipairs(getmetatable(values).names) do
    if others[name] then names[#names + 1], others[name] = name, nil end
  end
  local added = arguments.sorted_keys(others)
  return table.move(added, 1, #added, #names + 1, names)
end

local function pairs_in_order(values)
  local names, position = names_of(values), 0
  return function()
    repeat
      position = position + 1
    until not names[position] or values[names[position]] ~= nil
    return names[position], values[names[position]]
  end
end

--- Makes `pairs` follow `names`.
---@param values table<string, tensa.Tensor>
---@param names string[]
---@return table<string, tensa.Tensor>
function columns.in_order(values, names)
  return setmetatable(values, { __pairs = pairs_in_order, names = names })
end

--- Nil for a table that has no order.
---@param values table
---@return string[]?
function columns.order_of(values)
  local metatable = getmetatable(values)
  return type(metatable) == "table" and metatable.__pairs and metatable.names and names_of(values)
    or nil
end

return columns
