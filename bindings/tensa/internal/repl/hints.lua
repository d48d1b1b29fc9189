--- Recognises Python's habits in an entry that Lua could not read.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local lexer = require "tensa.internal.repl.lexer"

local INDEXABLE = lexer.set "name string ) ] }"
local STARTS_ARGUMENTS = lexer.set "( { string"
local OPENERS = lexer.set "( [ { do function if repeat"

-- By a symbol, or by two that touch.
local SPELLINGS = {
  ["@"] = "the matrix product is x:matmul(y)",
  ["**"] = "a power is x ^ y",
  ["!="] = 'Lua spells "not equal" ~=, and x:ne(y) compares elements',
  ["+="] = "write x = x + y, or x:assign(x + y) to change x in place",
  [":repeat"] = 'repeat is a keyword of Lua, so write tensa["repeat"](x, counts)',
  [".repeat"] = 'repeat is a keyword of Lua, so write tensa["repeat"](x, counts)',
}

local SLICE = 'Python\'s x[:, 0] is x[{ {}, 1 }], and x[1:3] is x[{ {2, 3} }]; '
  .. 'or write x[tensa.py ":, 0"]'
local SEVERAL = "several positions go in braces, and count from 1: x[{1, 2}]"
local LIST = "a list goes in braces: {1, 2, 3}"
local KEYWORD = "an axis is a plain argument, counted from 1, and options go in a last table: "
  .. "x:sum(1, {keepdims = true})"

---@param tokens tensa.repl.Token[]
---@param at integer
---@param opener string? of the innermost bracket or block around the token
---@return string?
local function hint_at(tokens, at, opener)
  local none = { kind = "" }
  local before, token, after = tokens[at - 1] or none, tokens[at], tokens[at + 1] or none
  local is_method = after.kind == "name" and STARTS_ARGUMENTS[(tokens[at + 2] or none).kind]
  if token.kind == "[" and opener ~= "{" and not INDEXABLE[before.kind] then
    return LIST
  elseif token.kind == ":" and opener == "[" and not is_method then
    return SLICE
  elseif token.kind == "," and opener == "[" then
    return SEVERAL
  elseif token.kind == "=" and opener == "(" then
    return KEYWORD
  end
  local pair = after.first == token.last + 1 and token.kind .. after.kind
  return SPELLINGS[token.kind] or SPELLINGS[pair]
end

---@param text string
---@return string?
return function(text)
  local tokens, openers, found = lexer.tokens(text), {}, nil
  for at, token in ipairs(tokens) do
    local hint = hint_at(tokens, at, openers[token.depth])
    -- In x[0, :], the slice says more than the comma before it.
    found = (not found or found == SEVERAL and hint == SLICE) and hint or found
    if OPENERS[token.kind] then openers[token.depth + 1] = token.kind end
  end
  return found
end
