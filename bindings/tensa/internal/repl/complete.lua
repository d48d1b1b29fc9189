--- Tab completion. Values are only read raw, so that pressing Tab never runs a user's code.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local annotations = require "tensa.internal.help.annotations"
local lexer = require "tensa.internal.repl.lexer"

local INDENT = "  "
local MOST_LISTED = 200

-- A tensor's methods are functions here, and its fields are numbers.
local TENSOR_MEMBERS = debug.getregistry()["tensa.methods"]

local function metafield(value, name)
  return rawget(debug.getmetatable(value) or {}, name)
end

--- The value, if it is a table, and then the tables that it inherits from.
---@param value any
---@return table[]
local function tables_of(value)
  local tables, seen = {}, {}
  if type(value) ~= "table" then
    value = metafield(value, "__index")
  end
  while type(value) == "table" and not seen[value] do
    tables[#tables + 1], seen[value] = value, true
    value = metafield(value, "__index")
  end
  return tables
end

local function look_up(value, key)
  for _, holder in ipairs(tables_of(value)) do
    if rawget(holder, key) ~= nil then
      return rawget(holder, key)
    end
  end
end

--- The value of the path, such as `a.b[2]["c"]`, that ends with the token at `last`.
---@param scope tensa.repl.Scope
---@param tokens tensa.repl.Token[]
---@param last integer
---@return any
local function resolve(scope, tokens, last)
  local function kind(back)
    return tokens[last - back] and tokens[last - back].kind
  end
  if kind(0) == "]" and kind(2) == "[" then
    local text = tokens[last - 1].text
    return look_up(resolve(scope, tokens, last - 3), tonumber(text) or text:match "^[\"'](.*).$")
  elseif kind(0) ~= "name" then
    return nil
  elseif kind(1) == "." then
    return look_up(resolve(scope, tokens, last - 2), tokens[last].text)
  end
  local variable = scope.variables[tokens[last].text]
  if variable then
    return variable.read()
  end
  return look_up(_G, tokens[last].text)
end

local CALL_ENDS = lexer.set ") ] } string"

--- The tables whose keys may come after these tokens, and which of their values qualify.
---@param scope tensa.repl.Scope
---@param tokens tensa.repl.Token[]
---@return table[] holders
---@return fun(value: any, holder: table): boolean qualifies
local function choose_holders(scope, tokens)
  local separator = tokens[#tokens] and tokens[#tokens].kind
  if separator ~= "." and separator ~= ":" then
    return { scope.variables, lexer.KEYWORDS, table.unpack(tables_of(_G)) },
      function() return true end
  end
  local owner, before = resolve(scope, tokens, #tokens - 1), tokens[#tokens - 1]
  -- What a call gives cannot be known without making it, but a chain is most likely a tensor's.
  local is_chain = owner == nil and separator == ":" and (not before or CALL_ENDS[before.kind])
  if metafield(owner, "__name") == "tensa.tensor" or is_chain then
    return { TENSOR_MEMBERS },
      function(value) return (type(value) == "function") == (separator == ":") end
  end
  -- tensa's other objects serve their methods from a function, so the declarations are asked.
  local holders, class = tables_of(owner), annotations.class_of(owner)
  local declared = class and annotations.functions_of(class)
  holders[#holders + 1] = declared
  return holders, function(value, holder)
    return separator == "." or type(value) == "function" or rawequal(holder, declared)
  end
end

---@return string[] sorted
local function find_names(scope, tokens, prefix)
  local holders, qualifies = choose_holders(scope, tokens)
  local names, seen = {}, {}
  for _, holder in ipairs(holders) do
    for key, value in next, holder do
      local matches = type(key) == "string" and key:find("^" .. prefix) and key:find "^[%a_][%w_]*$"
      local is_private = matches and prefix == "" and key:find "^__"
      if matches and not is_private and not seen[key] and qualifies(value, holder) then
        names[#names + 1], seen[key] = key, true
      end
    end
  end
  table.sort(names)
  return names
end

local function common_start(first, last)
  local length = 0
  while length < #first and first:byte(length + 1) == last:byte(length + 1) do
    length = length + 1
  end
  return first:sub(1, length)
end

local function in_columns(names, columns)
  local shown, width, cells = math.min(#names, MOST_LISTED), 0, {}
  for index = 1, shown do
    width = math.max(width, #names[index] + 2)
  end
  local per_row = math.max(1, columns // width)
  for index = 1, shown do
    local name = names[index]
    cells[index] = name .. (index == shown and "" or index % per_row == 0 and "\n"
      or (" "):rep(width - #name))
  end
  return table.concat(cells) .. (#names > shown and ("\nand %d more"):format(#names - shown) or "")
end

---@param scope tensa.repl.Scope
---@param text string what is before the cursor
---@param columns integer the terminal's width, or 0 if it is unknown
---@return string? insertion
---@return string? listing the choices, when there is nothing to insert
return function(scope, text, columns)
  if ("\n" .. text):find "\n[ \t]*$" then
    return INDENT
  end
  local tokens, is_cut = lexer.tokens(text)
  if is_cut then
    return nil
  end
  local final = tokens[#tokens]
  local is_in_word = final and final.last == #text and final.text:find "[%w_]"
  local word = is_in_word and table.remove(tokens) or { kind = "name", text = "" }
  local prefix, is_literal = word.text, word.kind == "number" or word.kind == "string"
  local names = is_literal and {} or find_names(scope, tokens, prefix)
  local insertion = names[1] and common_start(names[1], names[#names]):sub(#prefix + 1)
  if insertion == "" and #names > 1 then
    return nil, in_columns(names, columns > 0 and columns or 80)
  end
  return insertion
end
