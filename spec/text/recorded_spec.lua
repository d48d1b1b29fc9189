-- Small tokenizers in the styles of real ones, against what Hugging Face's library gave for them.
-- `scripts/compare/tokenizer_ids.py --record` writes both.
local dir = require "pl.dir"
local tensa = require "tensa"
local text = require "tensa.text"

local FILES = dir.getfiles("spec/text/recorded", "*.json")
table.sort(FILES)

it("there are recorded tokenizers", function() assert.equal(12, #FILES) end)

for _, path in ipairs(FILES) do
  describe("a tokenizer like " .. path:match "([^/]+)%.json$", function()
    local tokenizer, cases, texts = nil, {}, {}

    lazy_setup(function()
      tokenizer = text.tokenizer(path)
      for line in io.lines(path .. "l") do
        table.insert(cases, tensa.json.decode(line))
        table.insert(texts, cases[#cases].text)
      end
      assert.is_true(#cases > 10)
    end)

    it("gives the recorded ids, the second time too", function()
      for _ = 1, 2 do
        for _, case in ipairs(cases) do
          assert.same(case.ids, tokenizer:encode(case.text):to_table(), case.text)
        end
      end
    end)

    it("gives them in a batch, with their offsets", function()
      local batch = tokenizer(texts, { offsets = true })
      for row, case in ipairs(cases) do
        local kept = batch.attention_mask[row]:cast "bool"
        assert.same(case.ids, batch.input_ids[row][kept]:to_table(), case.text)
        local offsets = batch.offset_mapping[row]:flatten():to_table()
        assert.same(case.offsets, table.move(offsets, 1, 2 * #case.ids, 1, {}), case.text)
      end
    end)

    it("decodes them to the recorded text", function()
      for _, case in ipairs(cases) do
        assert.equal(case.decoded, tokenizer:decode(case.ids))
        assert.equal(case.plain, tokenizer:decode(case.ids, { special = false }))
      end
    end)

    -- Time that grew with the square of the length would be hours.
    it("encodes a long text without a space, or of nothing else", function()
      for _, unit in ipairs { "e", " ", "\u{301}\u{323}", "<|" } do
        local long = unit:rep(200000 // #unit)
        local ids = tokenizer:encode(long, { special = false })
        assert.is_true(#ids <= 2 * #long)
        if path:find "llama3" then assert.equal(long, tokenizer:decode(ids)) end
      end
    end)
  end)
end
