--- Gathers lines into entries: the pieces of code that are run one at a time.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local hint_for = require "tensa.internal.repl.hints"
local lexer = require "tensa.internal.repl.lexer"

---@class tensa.repl.Input
---@field lines string[] those that have arrived and are not used yet, each with its line break
---@field wait fun(is_continued: boolean): boolean? adds lines; false for Ctrl-C, nil at the end
---@field poll fun(): boolean adds a line if that takes no waiting

local entries = {}

local ONLY_CONTINUES = lexer.set ": . .. , = == ~= < > + * / % ^ & | [ and or"
local MAY_CONTINUE = lexer.set "- ~ ( { string"
local STATEMENT_WORDS = lexer.set "break do for function goto if local repeat return while"

--- Reads the text as a list of expressions to echo, or else as statements. As at Lua's own prompt,
--- a call that ends in `;` is a statement.
---@param text string
---@return string? chunk
---@return string? cause
---@return boolean? is_unfinished
local function parse(text)
  local as_values, values_cause = load("return " .. text, "=stdin", "t")
  local as_statements, statements_cause = load(text, "=stdin", "t")
  if as_statements and not load("return " .. text .. ";", "=stdin", "t") then
    return text
  elseif as_values then
    return "return " .. text
  end
  ---@cast values_cause string
  ---@cast statements_cause string
  if statements_cause:find "near <eof>$" then
    return nil, statements_cause, true
  elseif values_cause:find "near <eof>$" then
    return nil, values_cause, true
  end
  local is_statement = STATEMENT_WORDS[text:match "%a+"] or values_cause:find "<eof>'? expected"
  local cause, hint = is_statement and statements_cause or values_cause, hint_for(text)
  return nil, hint and cause .. "\nhint: " .. hint or cause
end

--- Whether a line that has already arrived goes on with `text`, which is complete without it.
--- One that could also stand alone, such as `- mean`, goes on only if it is indented further.
---@param input tensa.repl.Input
---@param text string
---@return boolean
local function is_continued(input, text)
  local ahead = 0
  while input.lines[ahead + 1] or input.poll() do
    ahead = ahead + 1
    local line = input.lines[ahead]
    local token = lexer.tokens(line)[1]
    if token then
      local is_indented = #line:match "^%s*" > #text:match "^%s*"
      if not (ONLY_CONTINUES[token.kind] or is_indented and MAY_CONTINUE[token.kind]) then
        return false
      end
      local chunk, _, is_unfinished = parse(text .. table.concat(input.lines, "", 1, ahead))
      return chunk ~= nil or is_unfinished == true
    end
  end
  return false
end

local CHAIN_PARTS = lexer.set "name string : . ( ) [ ] { }"

--- For `x = a:b()`, gives `x = x`: a method call typed after either means the same.
---@param text string
---@return string?
local function chain_start(text)
  local tokens = lexer.tokens(text)
  local at = tokens[1] and tokens[1].kind == "local" and 2 or 1
  if not tokens[at + 2] or tokens[at].kind ~= "name" or tokens[at + 1].kind ~= "=" then
    return nil
  end
  for index = at + 2, #tokens do
    local is_operator = tokens[index].depth == 0 and not CHAIN_PARTS[tokens[index].kind]
    if is_operator or lexer.follows_statement(tokens, index) then
      return nil
    end
  end
  return ("%s %s "):format(text:sub(1, tokens[at + 1].last), tokens[at].text)
end

---@param input tensa.repl.Input
---@param previous? string the last chunk, if it ran well
---@return string? chunk empty after Ctrl-C; nil for a syntax error and at the end of the input
---@return string? cause the syntax error
function entries.read(input, previous)
  local text, cause = "", nil
  while true do
    if not input.lines[1] then
      local has_arrived = input.wait(text ~= "")
      if not has_arrived then
        return has_arrived == false and "" or nil, cause
      end
    end
    local line = table.remove(input.lines, 1)
    if text == "" and line:find "^%s*:%s*[%a_]" then
      text = previous and chain_start(previous) or ""
    end
    text = text .. line
    local chunk, is_unfinished
    chunk, cause, is_unfinished = parse(text)
    if chunk and not lexer.tokens(text)[1] then
      text = ""
    elseif not is_unfinished and not (chunk and is_continued(input, text)) then
      return chunk, cause
    end
  end
end

return entries
