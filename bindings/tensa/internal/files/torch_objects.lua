--- What the names in PyTorch's pickles stand for. A tensor is only described here, never read.
local errors = require "tensa.internal.errors"
local pickle = require "tensa.internal.files.pickle"

local damaged, expect, kind_of = pickle.damaged, pickle.expect, pickle.kind_of

local objects = {}

---@class tensa.torch.Storage
---@field key string
---@field count integer of elements
---@field element_bytes integer

---@class tensa.torch.Tensor
---@field storage tensa.torch.Storage
---@field dtype string
---@field element_bytes integer
---@field first integer the storage's element at which it starts, from 0
---@field span integer how many elements lie from there to its last one
---@field shape integer[]
---@field strides integer[]
---@field is_conjugated boolean
---@field is_negated boolean

local MOST_AXES = 16
local MOST_BYTES = 1 << 62
-- Strides of 0 let a few bytes stand for any number of elements, which a save would write out.
local FREE_ELEMENTS, MOST_REPEATS = 1 << 26, 1024

---@type table<string, tensa.pickle.Object>
local NAMES = {}

-- Each dtype's size, and the class of its storages; the newer ones share an untyped class.
for dtype, row in pairs {
  bool = { 1, "Bool" }, uint8 = { 1, "Byte" }, int8 = { 1, "Char" }, int16 = { 2, "Short" },
  int32 = { 4, "Int" }, int64 = { 8, "Long" }, uint16 = { 2 }, uint32 = { 4 }, uint64 = { 8 },
  float16 = { 2, "Half" }, bfloat16 = { 2, "BFloat16" }, float32 = { 4, "Float" },
  float64 = { 8, "Double" }, complex64 = { 8, "ComplexFloat" },
  complex128 = { 16, "ComplexDouble" }, float8_e5m2 = { 1 }, float8_e4m3fn = { 1 },
  float8_e5m2fnuz = { 1 }, float8_e4m3fnuz = { 1 }, float8_e8m0fnu = { 1 },
} do
  local object = { kind = "dtype", dtype = dtype, element_bytes = row[1] }
  NAMES["torch." .. dtype] = object
  if row[2] then
    NAMES[("torch.%sStorage"):format(row[2])] = object
    NAMES[("torch.cuda.%sStorage"):format(row[2])] = object
  end
end
NAMES["torch.storage.UntypedStorage"] = NAMES["torch.uint8"]
NAMES["torch.Tensor"] = { kind = "class" }
NAMES["torch.nn.parameter.Parameter"] = { kind = "class" }

local function natural(value)
  return expect(value, "integer") >= 0 and value or damaged("a size or a stride is %d", value)
end

local function naturals(tuple)
  if #expect(tuple, "tuple").items > MOST_AXES then
    errors.fail("a tensor has more than %d axes", MOST_AXES)
  end
  local values = {}
  for axis, value in ipairs(tuple.items) do
    values[axis] = natural(value)
  end
  return values
end

--- Divides where a product could overflow.
---@param tensor tensa.torch.Tensor
---@return integer
local function measure_span(tensor)
  for _, size in ipairs(tensor.shape) do
    if size == 0 then
      return 0
    end
  end
  local stored = tensor.storage.count * tensor.storage.element_bytes // tensor.element_bytes
  local room, span, elements = stored - tensor.first, 1, 1.0
  for axis, size in ipairs(tensor.shape) do
    local fits = size == 1 or span <= room and tensor.strides[axis] <= (room - span) // (size - 1)
    span = fits and span + tensor.strides[axis] * (size - 1) or math.maxinteger
    elements = elements * size
  end
  if span > room then
    damaged "a tensor reaches past the end of its storage"
  elseif elements > FREE_ELEMENTS and elements / span > MOST_REPEATS then
    errors.fail("a tensor repeats its %d stored elements more than %d times", span, MOST_REPEATS)
  end
  return span
end

-- PyTorch saves x.conj() as x with a flag.
local function has_flag(flags, name)
  local items = kind_of(flags) == "dict" and flags.items or {}
  return items[1] == name and items[2] == true or items[3] == name and items[4] == true
end

local function new_tensor(arguments, dtype, flags)
  local storage = expect(arguments[1], "storage")
  dtype = dtype or storage.type
  local tensor = {
    kind = "tensor", storage = storage, dtype = dtype.dtype, element_bytes = dtype.element_bytes,
    first = natural(arguments[2]), shape = naturals(arguments[3]), strides = naturals(arguments[4]),
    is_conjugated = has_flag(flags, "conj"), is_negated = has_flag(flags, "neg"),
  }
  if #tensor.shape ~= #tensor.strides then
    damaged("a tensor has %d sizes and %d strides", #tensor.shape, #tensor.strides)
  end
  tensor.span = measure_span(tensor)
  return tensor
end

-- Python 2 passed the entries as a list of pairs. They are moved, so that no list counts twice.
local function new_ordered_dict(arguments)
  local items, given = {}, arguments[1] and expect(arguments[1], "list") or { items = {} }
  for _, pair in ipairs(given.items) do
    if type(pair) ~= "table" or #(pair.items or {}) ~= 2 then
      damaged "an OrderedDict's entry is not a pair"
    end
    table.move(pair.items, 1, 2, #items + 1, items)
  end
  given.items = {}
  return { kind = "dict", items = items }
end

local function first_as(kind)
  return function(arguments) return expect(arguments[1], kind) end
end

for name, call in pairs {
  ["torch._utils._rebuild_tensor"] = new_tensor,
  ["torch._utils._rebuild_tensor_v2"] = function(arguments)
    return new_tensor(arguments, nil, arguments[7])
  end,
  ["torch._utils._rebuild_tensor_v3"] = function(arguments)
    return new_tensor(arguments, expect(arguments[7], "dtype"), arguments[8])
  end,
  ["torch._utils._rebuild_parameter"] = first_as "tensor",
  ["torch._utils._rebuild_parameter_with_state"] = first_as "tensor",
  ["torch._tensor._rebuild_from_type_v2"] = function(arguments) -- a tensor with attributes
    local rebuild = expect(arguments[1], "function")
    if not rebuild.name:find "^torch%._utils%." then
      damaged("%s does not make a tensor", rebuild.name)
    end
    return rebuild.call(expect(arguments[3], "tuple").items)
  end,
  ["torch.Size"] = first_as "tuple",
  ["torch.device"] = first_as "string",
  ["collections.OrderedDict"] = new_ordered_dict,
  ["collections.Counter"] = first_as "dict",
  ["builtins.set"] = first_as "list",
  ["__builtin__.set"] = first_as "list",
  ["_codecs.encode"] = function() return pickle.BYTES end,
} do
  NAMES[name] = { kind = "function", name = name, call = call }
end

local function find(name)
  return NAMES[name] or errors.fail("it needs Python's %s, and tensa runs nothing from a file; "
    .. "save only plain tensors, such as a model's state_dict()", errors.show(name))
end

--- Reads pickles, and gathers the storages that they refer to.
---@param read_start fun(length: integer): string
---@return tensa.pickle.Input
---@return table<string, tensa.torch.Storage> storages by key
function objects.input(read_start)
  local storages = {}
  -- An id is ("storage", class, key, device, count), and in the old format a view or None.
  local function load_storage(id)
    local label, class, key, _, count, view = table.unpack(expect(id, "tuple").items, 1, 6)
    if label ~= "storage" then
      errors.fail "it holds a whole model's code; save only the model's state_dict()"
    elseif view ~= nil and view ~= pickle.NONE then
      errors.fail "it has a view of a storage, from before PyTorch 0.4; save it again"
    end
    local bytes = expect(class, "dtype").element_bytes
    local storage = { kind = "storage", key = expect(key, "string"), type = class }
    storage.count, storage.element_bytes = natural(count), bytes
    local first = storages[key] or storage
    if count > MOST_BYTES // bytes or first.count * first.element_bytes ~= count * bytes then
      damaged("storage %s has an impossible size", errors.show(key))
    end
    storages[key] = first
    return storage
  end
  return { read_start = read_start, find = find, load_persistent = load_storage }, storages
end

return objects
