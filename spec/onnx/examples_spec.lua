-- With models so small that the right answers can be worked out by hand.
local image = require "tensa.image"
local lfs = require "lfs"
local models = require "spec.onnx.models"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

if not models.can_run then
  return pending "the examples with models need ONNX Runtime"
end

local EXAMPLES = lfs.currentdir() .. "/scripts/examples/"

describe("the example that", function()
  local at = scratch.each(before_each, after_each)

  -- Its embedding is a photo's mean colour, from 0 to 1, and its logits are the same.
  local function make_colour_model()
    at:write("config.json", '{"id2label": {"0": "red", "1": "green", "2": "blue"}}')
    at:write("preprocessor_config.json", [[{"image_processor_type": "ViTImageProcessor",
      "size": 4, "do_normalize": false}]])
    at:write("model.onnx", models.encode {
      inputs = { { "pixel_values", "float32", "batch", 3, 4, 4 } },
      nodes = {
        { "GlobalAveragePool", "mean", "pixel_values" },
        { "Flatten", "embedding", "mean" },
        { "Identity", "logits", "embedding" },
      },
      outputs = { { "logits", "float32", "batch", 3 }, { "embedding", "float32", "batch", 3 } },
    })
    at:shell "mkdir photos"
    for name, colour in pairs { a = { 255, 0, 0 }, b = { 0, 90, 120 } } do
      local photo = tensa.tensor(colour, "uint8"):broadcast_to(5, 6, 3)
      image.save(at("photos/" .. name .. ".png"), photo)
    end
  end

  it("searches a text file ranks its lines by cosine", function()
    at:write("tokenizer.json", [[{"pre_tokenizer": {"type": "Whitespace"}, "model": {
      "type": "WordLevel", "unk_token": "?", "vocab": {"?": 0, "cat": 1, "kitten": 2, "tax": 3}}}]])
    at:shell "mkdir onnx"
    at:write("onnx/model.onnx", models.encode {
      inputs = { { "input_ids", "int64", -1, -1 }, { "attention_mask", "int64", -1, -1 } },
      weights = { { "words", tensa.tensor { { -1.0, 0 }, { 5, 0 }, { 4, 3 }, { 0, 5 } } } },
      nodes = { { "Gather", "last_hidden_state", "words", "input_ids" } },
      outputs = { { "last_hidden_state", "float32", -1, -1, 2 } },
    })
    at:write("lines.txt", "\u{FEFF}tax\r\n\r\nkitten\r\nsomething\r\ncat tax\r\n")
    assert.same({ "0.800  kitten\n0.707  cat tax\n0.000  tax\n", "", 0 },
      { at:tensa(EXAMPLES .. "semantic_search.lua", ".", "lines.txt", "cat") })
  end)

  it("classifies photos names each one's class, or its fault", function()
    make_colour_model()
    at:write("photos/c.txt", "a note about the photos")
    local output, errors = at:tensa(EXAMPLES .. "classify_photos.lua", ".", "photos")
    assert.matches("^a.png: red 57.6%%\nb.png: blue 39.8%%\nc.txt: .*found text\n$", output, errors)
  end)

  it("embeds tar shards gives each key a row, from a job in two shares", function()
    make_colour_model()
    at:shell "tar cf 1.tar -C photos b.png && tar cf 2.tar -C photos a.png"
    for _, share in ipairs { "2/2", "1/2" } do
      local _, errors, status = at:shell("MODEL=. " .. scratch.command("preprocess", "--script",
        EXAMPLES .. "embed_shards.lua", "1.tar", "2.tar", "-o", "out", "--batch-size", "1",
        "--shard", share))
      assert.equal(0, status, errors)
    end
    local expected = { a = { 1, 0, 0 }, b = { 0, 0.6, 0.8 } }
    for line in at:read "out/manifest.jsonl":gmatch "\n([^\n]+)" do
      local record = tensa.json.decode(line)
      local row = tensa.load(at("out/" .. record.file)).embedding[record.row]
      assert.is_true(row:allclose(expected[record.key]))
      expected[record.key] = nil
    end
    assert.same({}, expected)
  end)
end)
