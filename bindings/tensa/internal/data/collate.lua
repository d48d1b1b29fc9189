--- Joins samples into a batch. A sample has tensors, numbers, booleans and strings by name.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"
local types = require "tensa.internal.types"

---@alias tensa.data.Sample table<string|integer, any>

---@class tensa.data.Rule
---@field kind "stack"|"pad"|"concat"
---@field value? number|string what padding is filled with
---@field side? "left"|"right" where on each axis the padding goes

---@alias tensa.data.Rules table<string|integer, tensa.data.Rule>

local collate = {}

--- The name of a tensor that comes alone.
collate.LONE = "output"

local KINDS, SIDES = { stack = true, pad = true, concat = true }, { left = true, right = true }
local STACK = { kind = "stack" }
local DTYPES = { integer = "int64", float = "float64", boolean = "bool" }

---@param given any
---@return tensa.data.Rule
local function read_rule(given)
  local rule = type(given) == "table" and given or { given }
  checks.expect(KINDS[rule[1]], "the rule", '"stack", "pad" or "concat"', rule[1])
  for key in pairs(rule) do
    if key ~= 1 and (rule[1] ~= "pad" or key ~= "value" and key ~= "side") then
      errors.fail("%s has no option %s", rule[1], errors.show(key))
    end
  end
  checks.expect(rule.side == nil or SIDES[rule.side], "side", '"left" or "right"', rule.side)
  return { kind = rule[1], value = rule.value, side = rule.side }
end

--- Checks the option `collate`. One rule on its own is for a tensor that comes alone.
---@param given any
---@return tensa.data.Rules
function collate.rules(given)
  if type(given) == "string"
    or type(given) == "table" and given[1] == "pad" and (given.value or given.side) then
    given = { [collate.LONE] = given }
  end
  checks.expect(given == nil or type(given) == "table", "collate", "a table of rules", given)
  local rules = {}
  for name, rule in pairs(given or {}) do
    rules[name] = errors.within("collate " .. errors.show(name), read_rule, rule)
  end
  return rules
end

---@param rules tensa.data.Rules
---@param name string|integer
---@return tensa.data.Rule
function collate.rule(rules, name)
  return rules[name] or STACK
end

--- Checks what a function returned.
---@param result any
---@return tensa.data.Sample
function collate.sample(result)
  if checks.is_tensor(result) then
    return { [collate.LONE] = result }
  elseif type(result) ~= "table" or not next(result) then
    errors.fail("the function must return a tensor or a table of them, got %s",
      type(result) == "table" and "an empty table" or errors.show(result))
  end
  local sample = {}
  for name, value in pairs(result) do
    checks.expect(type(name) == "string" or math.type(name) == "integer", "the name of an output",
      "a string", name)
    if not (checks.is_tensor(value) or DTYPES[math.type(value) or type(value)]
      or type(value) == "string") then
      errors.fail("the output %s must be a tensor, a number, a boolean or a string, got %s",
        errors.show(name), errors.show(value))
    end
    sample[name] = value
  end
  return sample
end

---@param value any
---@return string
local function show(value)
  if checks.is_tensor(value) then
    return ("%s {%s}"):format(value.dtype, table.concat(value.shape, ", "))
  end
  return value == nil and "missing" or "a " .. type(value)
end

--- Values can be joined by a rule if this text is the same.
---@param value any
---@param rule tensa.data.Rule
---@return string
function collate.layout(value, rule)
  if not checks.is_tensor(value) or rule.kind == "stack" then
    return show(value)
  elseif rule.kind == "pad" then
    return ("%s of rank %d"):format(value.dtype, value.ndim)
  end
  return ("%s {any, %s}"):format(value.dtype, table.concat(value.shape, ", ", 2))
end

---@param values tensa.Tensor[]
---@param rule tensa.data.Rule
---@return tensa.Tensor
local function pad(values, rule)
  local first = values[1]
  local largest = first.shape
  for _, value in ipairs(values) do
    for axis, size in ipairs(value.shape) do
      largest[axis] = math.max(largest[axis], size)
    end
  end
  local shape = { #values, table.unpack(largest) }
  local batch = rule.value and tensa.full(shape, rule.value, first.dtype, first.device)
    or tensa.zeros(shape, first.dtype, first.device)
  for row, value in ipairs(values) do
    if value.size > 0 then
      local place <close> = collate.unpadded(batch, row, value.shape, rule)
      place:assign(value)
    end
  end
  return batch
end

--- The part of a padded row that has the sample's own shape.
---@param batch tensa.Tensor
---@param row integer
---@param shape integer[]
---@param rule tensa.data.Rule
---@return tensa.Tensor
function collate.unpadded(batch, row, shape, rule)
  local index = { row } ---@type any[]
  for axis, size in ipairs(shape) do
    index[axis + 1] = size == 0 and { 2, 1 } or rule.side == "left" and { -size, -1 } or { 1, size }
  end
  return batch:slice(table.unpack(index))
end

---@param values any[]
---@return tensa.Tensor
function collate.from_scalars(values)
  local dtype
  for _, value in ipairs(values) do
    dtype = dtype == "float64" and dtype or DTYPES[math.type(value) or "boolean"]
  end
  return tensa.tensor(values, dtype)
end

---@param samples tensa.data.Sample[]
---@param name string|integer
---@param rule tensa.data.Rule
---@param label fun(row: integer): string
---@return tensa.Tensor|string[]
local function join_output(samples, name, rule, label)
  local values, layout = {}, collate.layout(samples[1][name], rule)
  for row, sample in ipairs(samples) do
    values[row] = sample[name]
    if collate.layout(values[row], rule) ~= layout then
      local is_ragged = rule.kind == "stack" and checks.is_tensor(values[1])
        and checks.is_tensor(values[row]) and values[1].dtype == values[row].dtype
      errors.fail("it is %s for %s, but %s for %s%s", show(values[1]), label(1), show(values[row]),
        label(row), is_ragged and "; rows of different sizes cannot be stacked" or "")
    end
  end
  if type(values[1]) == "string" then
    return values
  elseif not checks.is_tensor(values[1]) then
    return collate.from_scalars(values)
  end
  return rule.kind == "pad" and pad(values, rule) or tensa[rule.kind](values, 1)
end

--- The names that any of the samples has, in order.
---@param samples tensa.data.Sample[]
---@return (string|integer)[]
function collate.names(samples)
  local names, is_listed = {}, {}
  for _, sample in ipairs(samples) do
    for name in pairs(sample) do
      names[#names + 1], is_listed[name] = not is_listed[name] and name or nil, true
    end
  end
  table.sort(names, function(a, b) return types.precedes(tostring(a), tostring(b)) end)
  return names
end

---@param samples tensa.data.Sample[]
---@param rules tensa.data.Rules
---@param label fun(row: integer): string names a sample in errors
---@param outputs? table those that are joined already
---@return table<string|integer, any>
function collate.join(samples, rules, label, outputs)
  outputs = outputs or {}
  for _, name in ipairs(collate.names(samples)) do
    outputs[name] = outputs[name] or errors.within("the output " .. errors.show(name), join_output,
      samples, name, collate.rule(rules, name), label)
  end
  return outputs
end

return collate
