-- For each text of a JSON list, prints a line of JSON: its ids, two decodings of them, and for the
-- first COUNT texts their offsets.
-- Usage: lua5.4 tokenized.lua TOKENIZER TEXTS.json COUNT
local tensa = require "tensa"
local tokenizer = require "tensa.text".tokenizer(arg[1])
local file <close> = assert(io.open(arg[2], "rb"))
local texts = tensa.json.decode(file:read "a")

local BATCH_SIZE = 100

---@param t tensa.Tensor
---@return string
local function listed(t)
  return "[" .. table.concat(t:flatten():to_table(), ",") .. "]"
end

for first = 1, #texts, BATCH_SIZE do
  local batch = table.move(texts, first, first + BATCH_SIZE - 1, 1, {})
  local rows = tokenizer(batch, { offsets = first <= tonumber(arg[3]) })
  local masks = rows.attention_mask:cast "bool"
  for row = 1, #batch do
    local ids = rows.input_ids[row][masks[row]]
    print(("[%s,%s,%s,%s]"):format(listed(ids), tensa.json.encode(tokenizer:decode(ids)),
      tensa.json.encode(tokenizer:decode(ids, { special = false })),
      rows.offset_mapping and listed(rows.offset_mapping[row][masks[row]]) or "null"))
  end
end
