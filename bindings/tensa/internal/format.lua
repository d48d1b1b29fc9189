--- How a tensor prints: its values in aligned rows, then its shape, dtype and device.
local locale = require "tensa.internal.locale"

local SUMMARY_ABOVE = 1000 -- elements
local EDGE = 3 -- positions shown at each end of a summarised axis
local LINE_WIDTH = 80
local GAP = 0 -- among positions, stands for those that are left out

--- The positions to show along each axis. Outer axes give way first when there are very many.
---@param shape integer[]
---@param size integer
---@return integer[][]
local function choose_positions(shape, size)
  local chosen, shown = {}, 1
  for axis = #shape, 1, -1 do
    local length, room, positions = shape[axis], SUMMARY_ABOVE // shown, {}
    local head, tail = length, 0
    if size > SUMMARY_ABOVE and length > math.min(2 * EDGE, room) then
      tail = math.min(EDGE, room // 2)
      head = math.max(tail, 1)
    end
    for position = 1, head do
      positions[position] = position
    end
    if head + tail < length then positions[#positions + 1] = GAP end
    for position = length - tail + 1, length do
      positions[#positions + 1] = position
    end
    chosen[axis], shown = positions, shown * (head + tail)
  end
  return chosen
end

--- The shown elements in order, each as its one or two parts.
---@param tensor tensa.Tensor
---@param chosen integer[][]
---@return any[][]
local function read_elements(tensor, chosen)
  local elements, at = {}, {}
  ---@param axis integer
  local function visit(axis)
    if axis > #chosen then
      elements[#elements + 1] = { tensor:get(table.unpack(at)) }
      return
    end
    for _, position in ipairs(chosen[axis]) do
      at[axis] = position
      if position ~= GAP then visit(axis + 1) end
    end
  end
  visit(1)
  return elements
end

--- One format for all the floats, so that their points line up.
---@param elements number[][]
---@return string
local function choose_float_format(elements)
  local smallest, largest, decimals = math.huge, 0, 1
  for _, parts in ipairs(elements) do
    for _, part in ipairs(parts) do
      local size = math.abs(part)
      if size > 0 and size < math.huge then
        smallest, largest = math.min(smallest, size), math.max(largest, size)
        decimals = math.max(decimals, #(("%.4f"):format(size):match "%D(%d-)0*$"))
      end
    end
  end
  if largest >= 1e8 or smallest < 1e-4 then return "%.4e" end
  return "%." .. decimals .. "f"
end

---@param value integer
---@return string
local function unsigned_text(value)
  if value >= 0 then return tostring(value) end
  local tens = (value >> 1) // 5
  return ("%d%d"):format(tens, value - tens * 10)
end

--- As a Lua literal, with whatever is not UTF-8 escaped.
---@param value string
---@return string
local function quoted_text(value)
  local text = require "tensa.internal.errors".show(value)
  if utf8.len(text) then return text end
  return (text:gsub("[\x80-\xff]", function(byte) return ("\\x%02x"):format(byte:byte()) end))
end

---@param elements any[][]
---@param dtype string
---@return string[]
local function format_elements(elements, dtype)
  ---@type fun(value: any): string
  local format = ({ uint64 = unsigned_text, string = quoted_text })[dtype] or tostring
  if math.type(elements[1][1]) == "float" then
    local pattern = choose_float_format(elements)
    format = function(value)
      return value ~= value and "nan" or locale.format_float(pattern, value)
    end
  end
  local texts = {}
  for index, parts in ipairs(elements) do
    local imaginary = parts[2] and format(parts[2]):gsub("^[^-]", "+%0") .. "i"
    texts[index] = format(parts[1]) .. (imaginary or "")
  end
  return texts
end

--- Joins one row's cells, wrapping them under the first.
---@param cells string[]
---@param indent integer
---@return string
local function join_row(cells, indent)
  local pieces, column = {}, indent
  for index, cell in ipairs(cells) do
    if index > 1 then
      local wraps = column + #cell + 2 + indent > LINE_WIDTH
      pieces[#pieces + 1] = wraps and ",\n" .. (" "):rep(indent) or ", "
      column = wraps and indent or column + 2
    end
    pieces[#pieces + 1], column = cell, column + #cell
  end
  return table.concat(pieces)
end

---@param texts string[]
---@param chosen integer[][]
---@param aligns boolean
---@return string
local function lay_out(texts, chosen, aligns)
  local width, used = 0, 0
  for _, text in ipairs(aligns and texts or {}) do
    width = math.max(width, #text)
  end
  ---@param axis integer
  ---@return string
  local function block(axis)
    if axis > #chosen then
      used = used + 1
      return (" "):rep(width - #texts[used]) .. texts[used]
    end
    local cells = {}
    for index, position in ipairs(chosen[axis]) do
      cells[index] = position == GAP and "..." or block(axis + 1)
    end
    if axis == #chosen then return "{" .. join_row(cells, axis) .. "}" end
    local breaks = axis == #chosen - 1 and "\n" or "\n\n"
    return "{" .. table.concat(cells, "," .. breaks .. (" "):rep(axis)) .. "}"
  end
  return block(1)
end

---@param tensor tensa.Tensor
---@return string
return function(tensor)
  local shape, values = tensor.shape, "{}"
  if tensor.size > 0 then
    local chosen = choose_positions(shape, tensor.size)
    local texts = format_elements(read_elements(tensor, chosen), tensor.dtype)
    values = lay_out(texts, chosen, tensor.dtype ~= "string")
  end
  local sizes = table.concat(shape, ", ")
  return ("%s\n{%s} %s on %s"):format(values, sizes, tensor.dtype, tensor.device)
end
