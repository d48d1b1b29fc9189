--- Splits Lua source into tokens, only as finely as the REPL needs. Lua itself checks the syntax.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211

---@class tensa.repl.Token
---@field kind string "name", "number", "string", or the keyword or symbol itself
---@field text string
---@field first integer
---@field last integer
---@field depth integer how many blocks and brackets are around it

local lexer = {}

---@param words string separated by spaces
---@return table<string, true>
function lexer.set(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

lexer.KEYWORDS = lexer.set [[and break do else elseif end false for function goto if in local nil
  not or repeat return then true until while]]

local OPENERS = lexer.set "( [ { do function if repeat"
local CLOSERS = lexer.set ") ] } end until"

local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return select(2, source:find("]" .. level .. "]", at, true))
end

local function quote_end(source, at)
  local quote = source:sub(at, at)
  repeat
    at = source:find("[\\" .. quote .. "]", at + 1)
    local is_escape = at and source:sub(at, at) == "\\"
    at = is_escape and at + 1 or at
  until not is_escape
  return at
end

--- The kind of what starts at `at`, and its last position unless it is unfinished.
---@return string, integer?
local function scan(source, at)
  local function match(pattern)
    return select(2, source:find(pattern, at))
  end
  if match "^[%a_]" then
    local word = source:match("^[%w_]+", at)
    return lexer.KEYWORDS[word] and word or "name", at + #word - 1
  elseif match "^%.?%d" then
    return "number", match "^[%w.]+"
  elseif match "^%-%-%[=*%[" then
    return "comment", long_bracket_end(source, at + 2)
  elseif match "^%-%-" then
    return "comment", match "^[^\r\n]*[\r\n]"
  elseif match "^%[=*%[" then
    return "string", long_bracket_end(source, at)
  elseif match "^[\"']" then
    return "string", quote_end(source, at)
  end
  local last = match "^%.%.?%.?" or match "^::" or match "^[=~]=" or at
  return source:sub(at, last), last
end

---@param source string
---@return tensa.repl.Token[] tokens without the comments
---@return boolean is_cut whether the source ends inside a string or a comment
function lexer.tokens(source)
  local tokens, depth, at = {}, 0, source:find "%S"
  while at do
    local kind, last = scan(source, at)
    if not last then
      return tokens, true
    elseif kind ~= "comment" then
      depth = CLOSERS[kind] and depth - 1 or depth
      tokens[#tokens + 1] =
        { kind = kind, text = source:sub(at, last), first = at, last = last, depth = depth }
      depth = OPENERS[kind] and depth + 1 or depth
    end
    at = source:find("%S", last + 1)
  end
  return tokens, false
end

local VALUE_ENDS = lexer.set "name number string ) ] } ... end nil true false"
local STATEMENT_STARTS =
  lexer.set "name ; :: break do for function goto if local repeat return while"

--- Whether the token at this index starts a top-level statement, after one that ends in a value.
---@param tokens tensa.repl.Token[]
---@param index integer
---@return boolean
function lexer.follows_statement(tokens, index)
  local token = tokens[index]
  return token.depth == 0 and STATEMENT_STARTS[token.kind] and VALUE_ENDS[tokens[index - 1].kind]
    or false
end

return lexer
