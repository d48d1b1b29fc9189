--- Makes an entry's top-level locals last. After each declaration, the entry hands over a closure
--- that holds the variable. Later entries get that same variable as an upvalue:
---
---     local n = 1    is run as    local n = 1; keep("n", function() return n end)
---     n = n + 1      is run as    local n; return function() n = n + 1 end    with `n` joined
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local lexer = require "tensa.internal.repl.lexer"

---@class tensa.repl.Variable
---@field read fun(): any holds the variable as its only upvalue, unless that is constant
---@field is_constant boolean

---@class tensa.repl.Scope
---@field variables table<string, tensa.repl.Variable>
---@field to_close any[]
local Scope = {}
Scope.__index = Scope

local KEEP = "_tensa_keep"

-- The `<close>` rules out tail calls, which would lose the entry's line and the callee's name.
local MAKER = "local %s = ... return function(...) local _tensa_frame <close> = nil; %s\nend"

--- Reads the `local` statement that starts at `index`.
---@param tokens tensa.repl.Token[]
---@param index integer
---@return {name: string, attribute: tensa.repl.Token?}[] declared
---@return integer last the index of its last token
local function read_declaration(tokens, index)
  local function kind_at(position)
    return tokens[position] and tokens[position].kind
  end
  local declared = {}
  if kind_at(index + 1) == "function" then
    declared[1], index = { name = tokens[index + 2].text }, index + 2
    while tokens[index].depth > 0 do
      index = index + 1
    end
    return declared, index
  end
  repeat
    local attribute = kind_at(index + 2) == "<" and tokens[index + 3] or nil
    declared[#declared + 1] = { name = tokens[index + 1].text, attribute = attribute }
    index = index + (attribute and 5 or 2)
  until kind_at(index) ~= ","
  if kind_at(index) == "=" then
    repeat
      index = index + 1
    until not tokens[index] or lexer.follows_statement(tokens, index)
  end
  return declared, index - 1
end

--- Adds the calls to `keep`, without moving any code to another line.
---@param source string
---@param tokens tensa.repl.Token[]
---@return string
local function with_keeps(source, tokens)
  local pieces, copied = {}, 0
  local function replace(first, last, text)
    pieces[#pieces + 1], copied = source:sub(copied + 1, first - 1) .. text, last
  end
  for index, token in ipairs(tokens) do
    if token.kind == "local" and token.depth == 0 then
      local declared, last = read_declaration(tokens, index)
      local calls = ""
      for _, variable in ipairs(declared) do
        local name, attribute = variable.name, variable.attribute
        if attribute then
          replace(attribute.first, attribute.last, "const") -- the scope does the closing
        end
        calls = calls
          .. ("%s(%q, function() return %s end, %q);")
            :format(KEEP, name, name, attribute and attribute.text)
      end
      replace(tokens[last].last + 1, tokens[last].last, ";" .. calls)
    end
  end
  return table.concat(pieces) .. source:sub(copied + 1)
end

---@return tensa.repl.Scope
function Scope.new()
  return setmetatable({ variables = {}, to_close = {} }, Scope)
end

---@param name string
---@param read fun(): any
---@param attribute? string
function Scope:keep(name, read, attribute)
  local resource = attribute == "close" and read()
  if resource then
    if not rawget(debug.getmetatable(resource) or {}, "__close") then
      error(("variable '%s' got a non-closable value"):format(name), 2)
    end
    self.to_close[#self.to_close + 1] = resource
  end
  self.variables[name] = { read = read, is_constant = attribute ~= nil }
end

--- The variables that an entry may use. Lua allows a function only 200, so not all are declared.
---@param tokens tensa.repl.Token[]
---@return table<string, tensa.repl.Variable>
function Scope:mentioned_in(tokens)
  local mentioned = { _ENV = self.variables._ENV }
  for _, token in ipairs(tokens) do
    mentioned[token.text] = self.variables[token.text]
  end
  return mentioned
end

---@param source string a chunk that Lua accepts
---@return function
function Scope:compile(source)
  local tokens = lexer.tokens(source)
  local variables = self:mentioned_in(tokens)
  local names, values = { KEEP }, { function(...) return self:keep(...) end }
  for name, variable in pairs(variables) do
    names[#names + 1] = variable.is_constant and name .. " <const>" or name
    values[#names] = variable.read()
  end
  local maker, cause =
    load(MAKER:format(table.concat(names, ", "), with_keeps(source, tokens)), "=stdin", "t")
  local entry = (maker or error(cause, 0))(table.unpack(values, 1, #names))
  for index = 1, debug.getinfo(entry, "u").nups do
    local variable = variables[debug.getupvalue(entry, index)]
    if variable and not variable.is_constant then
      debug.upvaluejoin(entry, index, variable.read, 1)
    end
  end
  return entry
end

--- Closes the `<close>` variables, last first. One that fails does not stop the rest.
function Scope:__close()
  local failure
  for index = #self.to_close, 1, -1 do
    local ok, cause = pcall(function() local _ <close> = self.to_close[index] end)
    failure = failure or not ok and cause
  end
  if failure then
    error(failure, 0)
  end
end

return Scope
