local job = require "spec.jobs.job"
local letters = require "spec.text.letters"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

describe("tensa preprocess, with a tokenizer,", function()
  local at = scratch.each(before_each, after_each)

  before_each(function()
    at:shell "mkdir model texts"
    at:write("model/tokenizer.json", letters.json { post_processor = false })
  end)

  local function run(...) return at:tensa("preprocess", "--config", "model", "-o", "out", ...) end

  local function ids(number)
    return tensa.load(at(("out/batch-%06d.safetensors"):format(number))).input_ids:to_table()
  end

  it("gives a row for each line, however the file was saved", function()
    at:write("texts/1.txt", "\u{FEFF}a b\r\n\r\nc")
    at:write("texts/2.txt", "d e f\n")
    at:write("texts/notes.md", "z")
    job.succeeds(run("texts", "--batch-size", "3", "--jobs", "2"))
    assert.equal([[
texts/1.txt attention_mask=[1, 1] input_ids=[1, 2]
texts/1.txt attention_mask=[0, 0] input_ids=[29, 29]
texts/1.txt attention_mask=[1, 0] input_ids=[3, 29]
texts/2.txt attention_mask=[1, 1, 1] input_ids=[4, 5, 6]
]], job.read(at, "out"))
  end)

  it("takes a field of JSON Lines, and names each bad line", function()
    at:write("model/tokenizer_config.json", '{"padding_side": "left"}')
    at:write("in.jsonl", '{"t": "a\\nb c"}\n\n{"u": 1}\n{"t\n{"t": "d"}\n')
    job.fails(1, "--field", run "in.jsonl")
    local _, errors, status = run("in.jsonl", "--field", "t", "--max-length", "2")
    assert.equal(3, status)
    assert.matches('in.jsonl: 3: "t" must be a string, got nil', errors, 1, true)
    assert.matches("in.jsonl: 4: invalid JSON", errors, 1, true)
    assert.same({ { 1, 2 }, { letters.PAD, 4 } }, ids(1))
  end)

  it("fails a line that is not UTF-8, and a file that is not text", function()
    at:write("1.txt", "a\nb \xe9\n")
    at:write("2.txt", "\xff\xfea\0\n\0")
    local _, errors, status = run("1.txt", "2.txt", "3.txt")
    assert.equal(3, status)
    assert.matches("1.txt: 2: invalid UTF%-8 at byte 3\n.*2.txt: .*UTF%-16.*3.txt: cannot", errors)
    assert.same({ { 1 } }, ids(1))
  end)

  it("does not take lines that end with CR for one line", function()
    at:write("in.txt", "a\rb\rc\r")
    job.fails(3, "in.txt: its lines end with CR alone", run "in.txt")
  end)

  it("resumes, follows a changed file, and refuses another tokenizer", function()
    at:write("in.txt", "a\nb c\nd\n")
    job.succeeds(run("in.txt", "--batch-size", "2"))
    os.remove(at "out/batch-000002.safetensors")
    assert.matches("resumed after 2 inputs", (job.succeeds(run("in.txt", "--batch-size", "2"))))
    assert.same({ { 4 } }, ids(2))
    at:write("in.txt", "a a a\nb\ne\n")
    job.succeeds(run("in.txt", "--batch-size", "2"))
    assert.same({ { { 1, 1, 1 }, { 2, 29, 29 } }, { { 5 } } }, { ids(1), ids(2) })
    job.fails(1, "processor has changed", run("in.txt", "--batch-size", "2", "--max-length", "9"))
    at:write("model/tokenizer.json", letters.json())
    job.fails(1, "the processor has changed", run("in.txt", "--batch-size", "2"))
  end)

  it("writes one file", function()
    at:write("in.txt", "a\nb c\n")
    job.succeeds(at:tensa("preprocess", "--config", "model/tokenizer.json", "in.txt",
      "-o", "a.npz"))
    assert.same({ { 1, letters.PAD }, { 2, 3 } }, tensa.load(at "a.npz").input_ids:to_table())
  end)
end)
