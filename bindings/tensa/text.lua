--- Declared and documented in meta/text.lua.
local errors = require "tensa.internal.errors"

---@type tensa.text
local text = {}
text.tokenizer = errors.public("text.tokenizer", require "tensa.internal.text.load".tokenizer)

return text
