--- Reads the part of Python's pickle format that data needs. Nothing is ever imported or run: a
--- name in the file means what the caller's `find` says, and any other operation is refused.
local errors = require "tensa.internal.errors"

local pickle = {}

--- Numbers, strings and booleans are Lua's. Anything else is one of these.
---@class tensa.pickle.Object
---@field kind string "None", "bytes", "tuple", "list", "dict", or one of the caller's
---@field items? any[] of a dict, keys and values in turn
---@field call? fun(arguments: any[]): any
---@field [string] any

---@class tensa.pickle.Input
---@field read_start fun(length: integer): string at least that much, or it raises
---@field find fun(name: string): tensa.pickle.Object such as "collections.OrderedDict"
---@field load_persistent fun(id: any): any

---@class tensa.pickle.Machine
---@field input tensa.pickle.Input
---@field text string as much of the file as has been read
---@field position integer of the next byte
---@field stack any[] what came since the last mark
---@field marks any[][] the stacks before it
---@field memo table<integer, any>
---@field memo_count integer
local Machine = {}
Machine.__index = Machine

pickle.NONE = { kind = "None" }
pickle.BYTES = { kind = "bytes" } -- their content is of no use

local LONGEST_NAME = 256

---@param format string
function pickle.damaged(format, ...)
  errors.fail("damaged pickle: " .. format, ...)
end

---@param value any
---@return string
function pickle.kind_of(value)
  return type(value) == "table" and value.kind or math.type(value) or type(value)
end

--- Raises unless the value is of that kind, as `kind_of` gives it.
---@param value any
---@param kind string
---@return any value
function pickle.expect(value, kind)
  if pickle.kind_of(value) ~= kind then
    pickle.damaged("expected %s, found %s", kind, pickle.kind_of(value))
  end
  return value
end

local damaged, expect = pickle.damaged, pickle.expect

---@param length integer
---@return string
function Machine:take(length)
  if length < 0 or length > math.maxinteger - self.position then
    damaged "a length is out of range"
  end
  local first, last = self.position, self.position + length - 1
  if last > #self.text then
    self.text = self.input.read_start(last)
  end
  self.position = last + 1
  return self.text:sub(first, last)
end

---@param format string for string.unpack
---@return any
function Machine:unpack(format)
  return (format:unpack(self:take(format:packsize())))
end

---@return string
function Machine:take_line()
  local line = ""
  while line:sub(-1) ~= "\n" do
    if #line == LONGEST_NAME then
      damaged "a name is too long"
    end
    line = line .. self:take(1)
  end
  return line:sub(1, -2)
end

function Machine:push(value)
  self.stack[#self.stack + 1] = value
end

function Machine:top()
  if #self.stack == 0 then
    damaged "an operation lacks its operand"
  end
  return self.stack[#self.stack]
end

function Machine:pop()
  self:top()
  return table.remove(self.stack)
end

---@param count? integer nil for all that came since the last mark
---@return any[]
function Machine:pop_items(count)
  local items = count and {} or self.stack
  for position = count or 0, 1, -1 do
    items[position] = self:pop()
  end
  self.stack = count and self.stack or table.remove(self.marks) or damaged "a mark is missing"
  return items
end

---@param index integer
function Machine:remember(index)
  self.memo_count = self.memo_count + (self.memo[index] == nil and 1 or 0)
  self.memo[index] = self:top()
end

---@alias tensa.pickle.Operation fun(machine: tensa.pickle.Machine)

---@param make fun(machine: tensa.pickle.Machine, argument: any): any
---@return tensa.pickle.Operation
local function pushing(make, argument)
  return function(machine) machine:push(make(machine, argument)) end
end

local function constant(_, value) return value end
local function empty(_, kind) return { kind = kind, items = {} } end
local function tuple(machine, count) return { kind = "tuple", items = machine:pop_items(count) } end
local function text(machine, format) return machine:take(machine:unpack(format)) end
local function bytes(machine, format) return text(machine, format) and pickle.BYTES end
local function persistent(machine) return machine.input.load_persistent(machine:pop()) end

local function remembered(machine, format)
  local value = machine.memo[machine:unpack(format)]
  return value == nil and damaged "it refers to a value that it has not made" or value
end

-- Past 64 bits, as a random seed may be, it becomes hexadecimal text.
local function long_integer(machine)
  local digits = text(machine, "B")
  if #digits <= 8 then
    return digits == "" and 0 or (("<i" .. #digits):unpack(digits))
  end
  return "0x" .. digits:reverse():gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)
end

local function name_in_text(machine)
  return machine.input.find(machine:take_line() .. "." .. machine:take_line())
end

local function name_on_stack(machine)
  local name, module = expect(machine:pop(), "string"), expect(machine:pop(), "string")
  return machine.input.find(module .. "." .. name)
end

local function call(machine)
  local arguments, callee = expect(machine:pop(), "tuple"), expect(machine:pop(), "function")
  return callee.call(arguments.items)
end

---@return tensa.pickle.Operation
local function adding(kind, count)
  return function(machine)
    local added = machine:pop_items(count)
    local items = expect(machine:top(), kind).items
    if kind == "dict" and #added % 2 == 1 then
      damaged "a key lacks its value"
    end
    table.move(added, 1, #added, #items + 1, items)
  end
end

local function mark(machine)
  machine.marks[#machine.marks + 1], machine.stack = machine.stack, {}
end

-- A state_dict has attributes, with the versions of its modules.
local function drop_attributes(machine)
  machine:pop()
  expect(machine:top(), "dict")
end

---@type table<string, tensa.pickle.Operation>
local OPERATIONS = {
  ["\x80"] = function(machine) machine:take(1) end, -- PROTO
  ["\x95"] = function(machine) machine:take(8) end, -- FRAME
  ["("] = mark,
  q = function(machine) machine:remember(machine:unpack "B") end, -- BINPUT
  r = function(machine) machine:remember(machine:unpack "<I4") end,
  ["\x94"] = function(machine) machine:remember(machine.memo_count) end, -- MEMOIZE
  h = pushing(remembered, "B"), j = pushing(remembered, "<I4"),
  N = pushing(constant, pickle.NONE),
  ["\x88"] = pushing(constant, true), ["\x89"] = pushing(constant, false),
  K = pushing(Machine.unpack, "B"), M = pushing(Machine.unpack, "<I2"),
  J = pushing(Machine.unpack, "<i4"), ["\x8a"] = pushing(long_integer),
  G = pushing(Machine.unpack, ">d"),
  ["\x8c"] = pushing(text, "B"), X = pushing(text, "<I4"),
  U = pushing(text, "B"), T = pushing(text, "<i4"), -- Python 2's str
  C = pushing(bytes, "B"), B = pushing(bytes, "<I4"),
  [")"] = pushing(tuple, 0), ["\x85"] = pushing(tuple, 1), ["\x86"] = pushing(tuple, 2),
  ["\x87"] = pushing(tuple, 3), t = pushing(tuple),
  ["]"] = pushing(empty, "list"), a = adding("list", 1), e = adding "list",
  ["\x8f"] = pushing(empty, "list"), ["\x90"] = adding "list", -- a set
  ["}"] = pushing(empty, "dict"), s = adding("dict", 2), u = adding "dict",
  c = pushing(name_in_text), ["\x93"] = pushing(name_on_stack), -- GLOBAL
  R = pushing(call), -- REDUCE
  b = drop_attributes, -- BUILD
  Q = pushing(persistent), -- BINPERSID
}

local REFUSED = {
  ["0"] = "POP", ["1"] = "POP_MARK", ["2"] = "DUP", F = "FLOAT", I = "INT", L = "LONG",
  P = "PERSID", S = "STRING", V = "UNICODE", d = "DICT", g = "GET", i = "INST", l = "LIST",
  o = "OBJ", p = "PUT", ["\x81"] = "NEWOBJ", ["\x82"] = "EXT1", ["\x83"] = "EXT2",
  ["\x84"] = "EXT4", ["\x8b"] = "LONG4", ["\x8d"] = "BINUNICODE8", ["\x8e"] = "BINBYTES8",
  ["\x91"] = "FROZENSET", ["\x92"] = "NEWOBJ_EX", ["\x96"] = "BYTEARRAY8",
  ["\x97"] = "NEXT_BUFFER", ["\x98"] = "READONLY_BUFFER",
}

local STOP = "."

---@param input tensa.pickle.Input
---@param position integer of the pickle's first byte
---@return any value
---@return integer position just past the pickle
function pickle.load(input, position)
  local machine = setmetatable({ input = input, text = "", position = position, stack = {},
    marks = {}, memo = {}, memo_count = 0 }, Machine)
  local code = machine:take(1)
  while code ~= STOP do
    if REFUSED[code] then
      errors.fail("it uses the pickle operation %s, which tensors do not need", REFUSED[code])
    elseif not OPERATIONS[code] then
      damaged("0x%02x is not an operation", code:byte())
    end
    OPERATIONS[code](machine)
    code = machine:take(1)
  end
  return machine:pop(), machine.position
end

return pickle
