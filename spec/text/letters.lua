-- A tokenizer.json whose results can be worked out by hand: "a" is 1, "b" is 2, and so on.
local tensa = require "tensa"

local letters = { UNK = 0, CLS = 27, SEP = 28, PAD = 29 }

--- Its text, with some top-level entries replaced.
function letters.json(changes)
  local document = {
    added_tokens = {},
    pre_tokenizer = { type = "WhitespaceSplit" },
    model = { type = "WordLevel", unk_token = "[UNK]", vocab = {} },
    post_processor = { type = "BertProcessing", cls = { "[CLS]", 27 }, sep = { "[SEP]", 28 } },
  }
  for id = 1, 26 do document.model.vocab[string.char(96 + id)] = id end
  for _, name in ipairs { "UNK", "CLS", "SEP", "PAD" } do
    document.model.vocab["[" .. name .. "]"] = letters[name]
    table.insert(document.added_tokens, { content = "[" .. name .. "]", special = true })
  end
  for key, value in pairs(changes or {}) do document[key] = value or nil end
  return tensa.json.encode(document)
end

return letters
