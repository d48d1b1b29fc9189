--- Turns a checkpoint's nested containers into tensors by name, and its other values into metadata:
--- `{"model": {"w": t}, "epoch": 3}` gives the tensor "model.w" and the metadata epoch = "3".
local errors = require "tensa.internal.errors"
local locale = require "tensa.internal.locale"
local pickle = require "tensa.internal.files.pickle"

local DEEPEST = 64
-- One container can be in many others, so a short pickle can describe an endless tree.
local FREE_BYTES, BYTES_PER_PICKLE_BYTE, BYTES_PER_VALUE = 1 << 22, 64, 32

--- As Python prints it.
---@param value any
---@return string? text nil unless it is a plain value
local function spell(value)
  local kind = pickle.kind_of(value)
  if kind == "float" then
    return value ~= value and "nan" or locale.format_exactly(value)
  elseif kind == "boolean" then
    return value and "True" or "False"
  elseif kind == "dtype" then
    return "torch." .. value.dtype
  end
  return kind == "None" and kind or type(value) ~= "table" and tostring(value) or nil
end

---@class tensa.torch.Walk
---@field tensors table<string, tensa.torch.Tensor>
---@field metadata table<string, string>
---@field budget integer
local Walk = {}
Walk.__index = Walk

---@param text string
---@return string text
function Walk:pay_for(text)
  self.budget = self.budget - #text - BYTES_PER_VALUE
  if self.budget < 0 then
    errors.fail "its containers hold one another too many times over"
  end
  return text
end

---@param value any
---@return string? text nil unless it is a plain value, or a list or tuple of them
function Walk:spell(value)
  local kind, texts = pickle.kind_of(value), {}
  if kind ~= "list" and kind ~= "tuple" then
    local text = spell(value)
    return text and self:pay_for(text)
  end
  for position, item in ipairs(value.items) do
    local text = spell(item)
    if not text then
      return nil
    end
    texts[position] = self:pay_for(text)
  end
  return (kind == "list" and "[%s]" or "(%s)"):format(table.concat(texts, ", "))
end

---@param name? string nil for the file's own value
---@param value any
---@param depth integer
function Walk:visit(name, value, depth)
  local kind, text = pickle.kind_of(value), self:spell(value)
  if depth > DEEPEST then
    errors.fail("a container holds itself, or is nested more than %d deep", DEEPEST)
  elseif name and (not utf8.len(name) or name:find("\0", 1, true)) then
    errors.fail "a name is not UTF-8 text without zero bytes"
  elseif kind == "storage" then
    errors.fail "it holds a storage that is not part of a tensor"
  elseif kind == "tensor" and self.tensors[name] then
    errors.fail("two tensors would both be named %s", errors.show(name))
  elseif kind == "tensor" and name then
    self.tensors[name] = value
  elseif text then
    self.metadata[name or "value"] = utf8.len(text) and text
  elseif value.items then
    local step = kind == "dict" and 2 or 1
    for position = step, #value.items, step do
      local key = kind ~= "dict" and tostring(position - 1)
        or self:spell(value.items[position - 1])
        or errors.fail "a dict's key is not a plain value" --[[@as string]]
      self:visit(self:pay_for(name and name .. "." .. key or key), value.items[position], depth + 1)
    end
  end
end

---@param root any
---@param stem string names a tensor that is in no container
---@param pickle_bytes integer
---@return table<string, tensa.torch.Tensor> tensors
---@return table<string, string> metadata
return function(root, stem, pickle_bytes)
  if pickle.kind_of(root) == "tensor" then
    return { [stem] = root }, {}
  end
  local budget = FREE_BYTES + BYTES_PER_PICKLE_BYTE * pickle_bytes
  local walk = setmetatable({ tensors = {}, metadata = {}, budget = budget }, Walk)
  walk:visit(nil, root, 0)
  return walk.tensors, walk.metadata
end
