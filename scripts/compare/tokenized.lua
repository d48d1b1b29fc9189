-- For each text of a JSON list, prints a line of JSON: its ids, and two decodings of them.
-- Usage: lua5.4 tokenized.lua TOKENIZER TEXTS.json
local tensa = require "tensa"
local tokenizer = require "tensa.text".tokenizer(arg[1])
local file <close> = assert(io.open(arg[2], "rb"))
local texts = tensa.json.decode(file:read "a")

local BATCH_SIZE = 500

for first = 1, #texts, BATCH_SIZE do
  local batch = table.move(texts, first, first + BATCH_SIZE - 1, 1, {})
  local rows = tokenizer(batch, { padding_side = "right", offsets = true })
  local ids, offsets = rows.input_ids:to_table(), rows.offset_mapping:reshape(#batch, -1):to_table()
  for row, length in ipairs(rows.attention_mask:sum(2):to_table()) do
    local own = tokenizer:encode(batch[row])
    print(("[[%s],[%s],%s,%s,[%s]]"):format(table.concat(own:to_table(), ","),
      table.concat(ids[row], ",", 1, length), tensa.json.encode(tokenizer:decode(own)),
      tensa.json.encode(tokenizer:decode(own, { special = false })),
      table.concat(offsets[row], ",", 1, 2 * length)))
  end
end
