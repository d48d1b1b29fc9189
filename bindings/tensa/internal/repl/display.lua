--- How the REPL echoes values. Tables are read raw, and the text stays short whatever their size.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local errors = require "tensa.internal.errors"
local lexer = require "tensa.internal.repl.lexer"
local locale = require "tensa.internal.locale"
local types = require "tensa.internal.types"

local LINE_WIDTH = 80
local MOST_DEPTH, MOST_IN_TABLE, MOST_IN_ALL = 6, 200, 1000
local MOST_SORTED = 10000 -- keys
local MOST_QUOTED, MOST_UNQUOTED = 200, 100000 -- bytes
local MOST_INLINE = 8 -- elements of a tensor in a table

local ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }

local function quote(text)
  local is_utf8, start = utf8.len(text), text:sub(1, MOST_QUOTED)
  if is_utf8 and #start < #text then
    start = text:sub(1, utf8.offset(text, 0, MOST_QUOTED + 1) - 1)
  end
  local escaped = start:gsub(is_utf8 and '[\0-\31"\\\127]' or '[\0-\31"\\\127-\255]', function(byte)
    return ESCAPES[byte] or ("\\x%02x"):format(byte:byte())
  end)
  local rest = #start < #text and ("... (%d bytes)"):format(#text) or ""
  return ('"%s"%s'):format(errors.escape_c1(escaped), rest)
end

local function spell(value)
  return math.type(value) == "float" and locale.format_float("%s", value) or tostring(value)
end

local function is_plain_table(value)
  return type(value) == "table" and not rawget(debug.getmetatable(value) or {}, "__tostring")
end

--- A tensor on one line: the last line of its text, after its values if they are few.
local function summarise_tensor(tensor)
  local values, summary = tostring(tensor):match "^(.*)\n(.-)$"
  if not values then
    return "<freed tensor>"
  end
  local shown = tensor.size <= MOST_INLINE and ": " .. values:gsub("%s+", " "):gsub("{ ", "{")
  return ("<tensor %s%s>"):format(summary, shown or "")
end

local KEY_ORDER = { number = 1, string = 2 }

local function comes_before(a, b)
  local rank_a, rank_b = KEY_ORDER[type(a)] or 3, KEY_ORDER[type(b)] or 3
  if rank_a ~= rank_b then
    return rank_a < rank_b
  end
  return type(a) == "number" and a < b or type(a) == "string" and types.precedes(a, b)
end

--- How many positions from 1 are filled, the first of the other keys, and the count of all keys.
---@return integer length, any[] keys, integer count
local function survey(value)
  local length, keys, count = 0, {}, 0
  while rawget(value, length + 1) ~= nil do
    length = length + 1
  end
  for key in next, value do
    count = count + 1
    if #keys < MOST_SORTED and not (math.type(key) == "integer" and key > 0 and key <= length) then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, comes_before)
  return length, keys, count
end

--- Puts the cells on one line if they fit. Else a list of short cells is wrapped, and any other
--- table gets a line for each.
local function lay_out(cells, depth, is_wrapped)
  local line, indent = "{" .. table.concat(cells, ", ") .. "}", ("  "):rep(depth)
  if #indent + #line <= LINE_WIDTH and not line:find "\n" then
    return line
  end
  local lines = {}
  for _, cell in ipairs(cells) do
    local last = lines[#lines]
    if is_wrapped and last and #last + #cell + 2 <= LINE_WIDTH then
      lines[#lines] = ("%s %s,"):format(last, cell)
    else
      lines[#lines + 1] = ("%s  %s,"):format(indent, cell)
    end
  end
  return ("{\n%s\n%s}"):format(table.concat(lines, "\n"), indent)
end

---@param value any
---@param depth integer
---@param walk {open: table<table, true>, room: integer}
---@return string
local function describe(value, depth, walk)
  if type(value) == "string" then
    return quote(value)
  elseif getmetatable(value) == "tensa.tensor" then
    return summarise_tensor(value)
  elseif not is_plain_table(value) then
    return (spell(value):gsub("\n", "\n" .. ("  "):rep(depth)))
  elseif walk.open[value] then
    return "<cycle>"
  elseif depth == MOST_DEPTH then
    return "{...}"
  end
  walk.open[value] = true
  local length, keys, count = survey(value)
  local cells, is_wrapped = {}, #keys == 0
  while #cells < math.min(count, MOST_IN_TABLE) and walk.room > 0 do
    walk.room = walk.room - 1
    local key, label = #cells + 1, ""
    if key > length then
      key = keys[key - length]
      local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$" and not lexer.KEYWORDS[key]
      label = (is_name and key or "[" .. describe(key, depth + 1, walk) .. "]") .. " = "
    end
    local item = rawget(value, key)
    is_wrapped = is_wrapped and type(item) ~= "table" and type(item) ~= "userdata"
    cells[#cells + 1] = label .. describe(item, depth + 1, walk)
  end
  cells[#cells + 1] = #cells < count and ("... %d more"):format(count - #cells) or nil
  walk.open[value] = nil
  return lay_out(cells, depth, is_wrapped)
end

--- Text is shown as it is, unless it could drive the terminal or flood it.
local function is_readable(text)
  return #text <= MOST_UNQUOTED and utf8.len(text) and not text:find "[\0-\8\11-\31\127]"
    and errors.escape_c1(text) == text
end

---@param ... any
---@return string # the values on one line, or each on its own if any takes several
return function(...)
  local texts, separator = table.pack(...), "\t"
  for index = 1, texts.n do
    local value = texts[index]
    if is_plain_table(value) or type(value) == "string" and not is_readable(value) then
      texts[index] = describe(value, 0, { open = {}, room = MOST_IN_ALL })
    else
      texts[index] = spell(value)
    end
    separator = texts[index]:find "\n" and "\n" or separator
  end
  return table.concat(texts, separator)
end
