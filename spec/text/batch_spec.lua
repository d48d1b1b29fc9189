local letters = require "spec.text.letters"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"
local text = require "tensa.text"

local CLS, SEP, PAD = letters.CLS, letters.SEP, letters.PAD

local function tables(batch)
  local result = {}
  for name, t in pairs(batch) do
    assert.equal("int64", t.dtype)
    result[name] = t:to_table()
  end
  return result
end

describe("a tokenizer", function()
  local at, fails = scratch.each(before_each, after_each), scratch.fails
  local tokenizer

  before_each(function() tokenizer = text.tokenizer(at:write("tokenizer.json", letters.json())) end)

  it("pads to the longest row, on either side", function()
    assert.same({
      input_ids = { { CLS, 1, 2, SEP }, { CLS, SEP, PAD, PAD } },
      attention_mask = { { 1, 1, 1, 1 }, { 1, 1, 0, 0 } },
      token_type_ids = { { 0, 0, 0, 0 }, { 0, 0, 0, 0 } },
    }, tables(tokenizer { "a b", "" }))
    local left = tables(tokenizer({ "a b", "c" }, { padding_side = "left", special = false }))
    assert.same({ { 1, 2 }, { PAD, 3 } }, left.input_ids)
    assert.same({ { 1, 1 }, { 0, 1 } }, left.attention_mask)
  end)

  it("takes a string, an empty list, and any view of a string tensor", function()
    assert.same({ { CLS, 3, SEP } }, tokenizer "c".input_ids:to_table())
    assert.same({ 0, 0 }, tokenizer {}.input_ids.shape)
    local texts = tensa.tensor { "a", "b" .. (" "):rep(40) }:reverse()
    local batch = tokenizer(texts, { pairs = texts, special = false })
    assert.same({ { 2, 2 }, { 1, 1 } }, batch.input_ids:to_table())
  end)

  it("cuts only when it is asked to, whatever the file says", function()
    local strict = text.tokenizer(at:write("strict.json", letters.json {
      truncation = { max_length = 3 }, padding = { strategy = { Fixed = 9 } },
    }))
    assert.same({ { CLS, 1, 2, 3, SEP } }, strict "a b c".input_ids:to_table())
    assert.same({ { CLS, 1, 2, SEP } }, strict("a b c", { max_length = 4 }).input_ids:to_table())
  end)

  it("cuts the longer text of a pair first", function()
    local batch = tables(tokenizer({ "a", "a b c d e", "a b c", "a b c d" },
      { pairs = { "u v w x y", "u", "u v w", "u v w" }, max_length = 8 }))
    assert.same({
      { CLS, 1, SEP, 21, 22, 23, 24, SEP }, { CLS, 1, 2, 3, 4, SEP, 21, SEP },
      { CLS, 1, 2, SEP, 21, 22, 23, SEP }, { CLS, 1, 2, 3, SEP, 21, 22, SEP },
    }, batch.input_ids)
    assert.same({ 0, 0, 0, 1, 1, 1, 1, 1 }, batch.token_type_ids[1])
  end)

  it("gives overlapping windows with a stride, and keeps a question whole", function()
    local batch = tables(tokenizer({ "z", "a b c d e f" }, { max_length = 5, stride = 1 }))
    assert.same({
      { CLS, 26, SEP, PAD, PAD }, { CLS, 1, 2, 3, SEP }, { CLS, 3, 4, 5, SEP },
      { CLS, 5, 6, SEP, PAD },
    }, batch.input_ids)
    assert.same({ 1, 2, 2, 2 }, batch.overflow_to_sample_mapping)
    assert.same({ { CLS, 17, 18, SEP, 1, 2, SEP }, { CLS, 17, 18, SEP, 3, SEP, PAD } },
      tokenizer("q r", { pairs = "a b c", max_length = 7, stride = 0 }).input_ids:to_table())
  end)

  it("gives offsets that string.sub takes", function()
    local offsets = tokenizer({ " né  b", "" }, { offsets = true }).offset_mapping:to_table()
    assert.same({ { 0, 0 }, { 2, 4 }, { 7, 7 }, { 0, 0 } }, offsets[1])
    assert.same({ 0, 0 }, offsets[2][4])
  end)

  it("gives the same rows on any number of threads, and names the first bad text", function()
    local texts, expected = {}, {}
    for row = 1, 9000 do
      texts[row] = string.char(97 + row % 26) .. " " .. string.char(97 + row % 23)
      expected[row] = { CLS, row % 26 + 1, row % 23 + 1, SEP }
    end
    local before = tensa.threads()
    finally(function() tensa.threads(before) end)
    for _, threads in ipairs { 1, 3 } do
      tensa.threads(threads)
      assert.is_true(tokenizer(texts).input_ids:eq(tensa.tensor(expected)):all())
    end
    texts[5000], texts[8000] = "é \xe9t", "\xff"
    fails("tokenizer: text 5000: invalid UTF-8 at byte 4", tokenizer, texts)
  end)

  it("is shared with the workers of tensa.data", function()
    local shared = tokenizer
    local loader <close> = require "tensa.data".loader({ "a", "b", "c", "d" }, function(item)
      return { ids = shared:encode(item) }
    end, { batch_size = 4, workers = 2 })
    local rows = {}
    for batch in loader:epoch(1) do rows = batch.ids:to_table() end
    assert.same({ { CLS, 1, SEP }, { CLS, 2, SEP }, { CLS, 3, SEP }, { CLS, 4, SEP } }, rows)
  end)

  it("refuses every kind of invalid UTF-8", function()
    for _, bad in ipairs { "\x80", "\xc0\x80", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80" } do
      fails("tokenizer.encode: invalid UTF-8 at byte 3", tokenizer.encode, tokenizer, "a " .. bad)
    end
    fails("pair 1: invalid UTF-8 at byte 1", tokenizer, "a", { pairs = "\xff" })
  end)

  it("says what is wrong with its arguments", function()
    fails("text 2 must be a string, got 5", tokenizer, { "a", 5 })
    fails("a list or a vector of strings, got a tensor of float32", tokenizer, tensa.zeros { 2 })
    fails("a pair for each text, got 1 for 2", tokenizer, { "a", "b" }, { pairs = { "c" } })
    fails("more than the 2 special tokens", tokenizer, "a", { max_length = 2 })
    fails("a stride needs a max_length", tokenizer, "a", { stride = 1 })
    fails("the stride must be less than 3", tokenizer, "a", { max_length = 5, stride = 3 })
    fails("no room for its pair", tokenizer, "a b", { pairs = "c", max_length = 5, stride = 0 })
    fails('unknown option "truncation"', tokenizer, "a", { truncation = true })
    fails("must be a tokenizer", tokenizer.encode, "a")
  end)

  it("decodes an id, a list, a view of any integer dtype, and a matrix", function()
    assert.equal("c", tokenizer:decode(3))
    assert.equal("", tokenizer:decode {})
    assert.equal("[CLS] a", tokenizer:decode { CLS, 1 })
    assert.equal("b a", tokenizer:decode(tensa.tensor({ 1, 2 }, "uint8"):reverse()))
    local ids = tokenizer { "a b", "c" }.input_ids
    assert.same({ "a b", "c" }, tokenizer:decode(ids, { special = false }))
    fails("no token has the id -100, at position 2", tokenizer.decode, tokenizer, { 1, -100 })
    fails("no token has the id 4294967297", tokenizer.decode, tokenizer, { (1 << 32) + 1 })
    fails("the ids must be integers", tokenizer.decode, tokenizer, { 1.5 })
  end)
end)
