local letters = require "spec.text.letters"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"
local text = require "tensa.text"

describe("text.tokenizer", function()
  local at, fails = scratch.each(before_each, after_each), scratch.fails

  local function load(changes, config)
    at:write("tokenizer.json", letters.json(changes))
    if config then at:write("tokenizer_config.json", tensa.json.encode(config)) end
    return text.tokenizer(at.folder)
  end

  local function splitting_at(regex)
    local split = { type = "Split", pattern = { Regex = regex }, behavior = "Removed" }
    return { pre_tokenizer = split, post_processor = false }
  end

  it("follows the config beside the file", function()
    local tokenizer = load({ post_processor = false }, {
      pad_token = { content = "z" }, padding_side = "left", truncation_side = "left",
      model_max_length = 1e30, added_tokens_decoder = {
        ["31"] = { content = "<y>" }, ["30"] = { content = "<x>" }, ["0"] = { content = "[UNK]" },
      },
    })
    assert.same({ { 3, 30, 31 }, { 26, 26, 1 } },
      tokenizer({ "a b c<x><y>", "a" }, { max_length = 3 }).input_ids:to_table())
  end)

  it("pads with the end token where there is none for padding", function()
    local tokenizer = load({ added_tokens = { { content = "[SEP]" } } }, { eos_token = "[SEP]" })
    assert.equal(letters.SEP, tokenizer { "a", "" }.input_ids:get(2, 3))
  end)

  it("gives token_type_ids to the models that take them", function()
    assert.truthy(load({}, { tokenizer_class = "BertTokenizerFast" }) "a".token_type_ids)
    assert.truthy(load({}, { tokenizer_class = "DPRContextEncoderTokenizer" }) "a".token_type_ids)
    assert.is_nil(load({}, { tokenizer_class = "DistilBertTokenizer" }) "a".token_type_ids)
    assert.is_nil(load({}, { model_input_names = { "input_ids" } }) "a".token_type_ids)
  end)

  it("takes a file with a byte order mark", function()
    assert.equal("a", text.tokenizer(at:write("t.json", "\u{FEFF}" .. letters.json())):decode(1))
  end)

  it("names the file, and what it cannot use in it", function()
    fails("text.tokenizer: " .. at "tokenizer.json: no such file", text.tokenizer, at.folder)
    fails("a.json: invalid JSON at line 2", text.tokenizer, at:write("a.json", '{\n"model'))
    fails("b.json: not a tokenizer.json", text.tokenizer, at:write("b.json", '{"a": 0}'))
    for key, stage in pairs {
      normalizer = "normalizer", pre_tokenizer = "pre-tokenizer", model = "model",
      post_processor = "post-processor", decoder = "decoder",
    } do
      fails(("the %s \"New\" is not supported"):format(stage), load, { [key] = { type = "New" } })
    end
    local bpe = { type = "BPE", vocab = { a = 0 }, merges = { "a a" } }
    fails('merge 1 needs "aa"', load, { model = bpe })
    bpe.dropout = 0.1
    fails('"dropout" is not supported', load, { model = bpe })
    fails("a token's id must be an integer from 0", load, { model = { vocab = { a = -1 } } })
    fails("the precompiled map is damaged", load,
      { normalizer = { type = "Precompiled", precompiled_charsmap = "////" } })
    fails("&& is not supported", load, splitting_at "[a&&b]")
    fails("missing closing parenthesis", load, splitting_at "(a")
  end)

  it("stops a file whose steps would take without end", function()
    local steps = {}
    for step = 1, 30 do
      steps[step] = { type = "Replace", pattern = { String = "a" }, content = "aaaa" }
    end
    local growing = load { normalizer = { type = "Sequence", normalizers = steps } }
    fails("makes the text longer than", growing, "a")
    fails("match limit exceeded", load(splitting_at "(a|aa)+$"), ("a"):rep(99) .. "b")
  end)

  it("matches a group that repeats many times", function()
    local ids = load(splitting_at "(?:x|y-)+"):encode("a" .. ("xy-"):rep(20000) .. "b")
    assert.same({ 1, 2 }, ids:to_table())
  end)

  -- From tokenizers 0.23, whose BERT knows the marks and the punctuation of Unicode 8.
  it("sees characters as Hugging Face does", function()
    local bert = load {
      normalizer = { type = "BertNormalizer" }, pre_tokenizer = { type = "BertPreTokenizer" },
      post_processor = false,
    }
    assert.same({ 1, 0, 2, 0, 3, 0 },
      bert:encode "A\u{1AB0} a\u{1DFB} b\u{2E42}c a\u{2E43}a":to_table())
  end)

  -- The two spellings tie, but for how each sum is rounded. The ids are from tokenizers 0.23.
  it("breaks a tie between Unigram paths as Hugging Face does", function()
    local tokenizer = text.tokenizer(at:write("t.json", [=[{"model": {"vocab":
      [["x", -9.937994956970215], ["g", -11.942032814025879], ["gg", -8.93856143951416]]}}]=]))
    assert.same({ 0, 2, 1 }, tokenizer:encode "xggg":to_table())
  end)
end)
