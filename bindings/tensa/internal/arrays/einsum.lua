--- Einstein summation. Operands are multiplied two at a time, each pair as a batch of matrices.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local checks = require "tensa.internal.checks"
local dtypes = require "tensa.internal.arrays.dtypes"
local errors = require "tensa.internal.errors"
local primitives = require "tensa.internal.primitives"

local MOST_OPERANDS = 32

-- Labels for the axes that "..." stands for. They sort before the letters.
local UNNAMED = "0123456789:;<=>?"

--- A tensor, with one character for each of its axes.
---@alias tensa.arrays.Term { tensor: tensa.Tensor, labels: string }

---@param labels string
---@param label string
---@return integer?
local function place_of(labels, label) return (labels:find(label, 1, true)) end

---@param labels string
---@param others string
---@return string shared those that the others have too
---@return string own
local function partition(labels, others)
  return (labels:gsub(".", function(label) return place_of(others, label) and label or "" end)),
    (labels:gsub(".", function(label) return place_of(others, label) and "" or label end))
end

---@param term tensa.arrays.Term
---@param labels string
---@return integer[]
local function axes_of(term, labels)
  local found = {}
  for label in labels:gmatch "." do
    found[#found + 1] = place_of(term.labels, label)
  end
  return found
end

---@param subscripts string
---@param unnamed integer how many axes "..." stands for
---@return string
local function spelled_out(subscripts, unnamed)
  if not (subscripts:find "^%a*$" or subscripts:find "^%a*%.%.%.%a*$") then
    errors.fail('%s must be letters, with at most one "..."', errors.show(subscripts))
  end
  return (subscripts:gsub("%.%.%.", UNNAMED:sub(#UNNAMED - math.max(unnamed, 0) + 1)))
end

--- Reads one operand, and takes the diagonal of axes that share a label.
---@param subscripts string
---@param t tensa.Tensor
---@param sizes table<string, integer> of the labels so far, which this adds to
---@return tensa.arrays.Term
local function read_term(subscripts, t, sizes)
  local labels = spelled_out(subscripts, t.ndim - #subscripts + 3)
  if #labels ~= t.ndim then
    errors.fail("%s does not fit shape %s", errors.show(subscripts), arguments.show_shape(t))
  end
  for axis, size in ipairs(t.shape) do
    local label = labels:sub(axis, axis)
    local known = sizes[label] or 1
    if size ~= known and size ~= 1 and known ~= 1 or size ~= t.shape[place_of(labels, label)] then
      errors.fail("%s has the sizes %d and %d", label:match "%a" or '"..."', known, size)
    end
    sizes[label] = size == 1 and known or size
  end
  while true do
    local before, first, label, between, second, after = labels:match "^(.-)()(.)(.-)()%3(.*)$"
    if not label then return { tensor = t, labels = labels } end
    t, labels = primitives.diagonal(t, { first, second }), before .. between .. after .. label
  end
end

--- Without "->", the result has the unnamed axes, and then the labels that occur once, in order.
---@param inputs string
---@param output? string
---@param sizes table<string, integer>
---@return string
local function result_labels(inputs, output, sizes)
  local unnamed, single = "", {}
  for label in pairs(sizes) do
    if not label:find "%a" then
      unnamed = unnamed .. label
    elseif select(2, inputs:gsub(label, "")) == 1 then
      single[#single + 1] = label:byte()
    end
  end
  table.sort(single)
  local labels = spelled_out(output or ("..." .. string.char(table.unpack(single))), #unnamed)
  for label in labels:gmatch "." do
    if not sizes[label] then errors.fail("the result has %s, which no operand has", label) end
  end
  if labels:find "(.).*%1" then errors.fail("the result has %s twice", labels:match "(.).*%1") end
  if select(2, partition(unnamed, labels)) ~= "" then errors.fail 'the result needs a "..." too' end
  return labels
end

--- Sums over the labels that are not needed any more.
---@param term tensa.arrays.Term
---@param needed string
---@return tensa.arrays.Term
local function summed(term, needed)
  local kept, dropped = partition(term.labels, needed)
  if dropped == "" then return term end
  local sums = term.tensor:sum(axes_of(term, dropped))
  return { tensor = dtypes.as(sums, term.tensor.dtype), labels = kept }
end

---@param a tensa.arrays.Term
---@param b tensa.arrays.Term
---@param needed string
---@return tensa.arrays.Term
local function multiply(a, b, needed)
  a, b = summed(a, needed .. b.labels), summed(b, needed .. a.labels)
  local shared, rows = partition(a.labels, b.labels)
  local _, columns = partition(b.labels, a.labels)
  local batch, depth = partition(shared, needed)
  local left = axes.grouped(a.tensor, axes_of(a, batch), axes_of(a, rows), axes_of(a, depth))
  local right = axes.grouped(b.tensor, axes_of(b, batch), axes_of(b, depth), axes_of(b, columns))
  local product = depth == "" and left * right or left:matmul(right)
  local shape = axes.joined(axes.sizes(a.tensor, axes_of(a, batch .. rows)),
    (axes.sizes(b.tensor, axes_of(b, columns))))
  return { tensor = product:reshape(shape), labels = batch .. rows .. columns }
end

--- The pair whose product is smallest, and the labels that are needed after it.
---@param terms tensa.arrays.Term[]
---@param result string
---@param sizes table<string, integer>
---@return integer first
---@return integer second
---@return string needed
local function cheapest_pair(terms, result, sizes)
  local best
  for first = 1, #terms - 1 do
    for second = first + 1, #terms do
      local needed, size = result, 1.0
      for at, term in ipairs(terms) do
        needed = (at == first or at == second) and needed or needed .. term.labels
      end
      for label, length in pairs(sizes) do
        local is_kept = place_of(needed, label)
          and place_of(terms[first].labels .. terms[second].labels, label)
        size = is_kept and size * length or size
      end
      if not best or size < best.size then
        best = { first = first, second = second, needed = needed, size = size }
      end
    end
  end
  return best.first, best.second, best.needed
end

---@param equation string
---@param ... tensa.Tensor
---@return any
local function einsum(equation, ...)
  checks.expect(type(equation) == "string", "the equation", 'a string like "ij,jk->ik"', equation)
  equation = equation:gsub("%s", "")
  local inputs, output = equation:match "^(.-)%->(.*)$"
  inputs = inputs or equation
  local count = select(2, inputs:gsub(",", "")) + 1
  if count ~= select("#", ...) or count > MOST_OPERANDS then
    errors.fail("the equation has %d operands, and got %d; the limit is %d", count,
      select("#", ...), MOST_OPERANDS)
  end
  local terms, sizes, dtype = {}, {}, "bool"
  for subscripts in (inputs .. ","):gmatch "(.-)," do
    local t = arguments.tensor(select(#terms + 1, ...), "each operand")
    terms[#terms + 1], dtype = read_term(subscripts, t, sizes), dtypes.promote(dtype, t.dtype)
  end
  local result = result_labels(inputs, output, sizes)
  for _, term in ipairs(terms) do
    local shape = {}
    for label in term.labels:gmatch "." do
      shape[#shape + 1] = sizes[label]
    end
    term.tensor = dtypes.as(term.tensor, dtype):broadcast_to(shape)
  end
  while #terms > 1 do
    local first, second, needed = cheapest_pair(terms, result, sizes)
    terms[first] = multiply(terms[first], table.remove(terms, second), needed)
  end
  local last = summed(terms[1], result)
  return dtypes.deliver(last.tensor:permute(axes_of(last, result)))
end

return { einsum = einsum }
