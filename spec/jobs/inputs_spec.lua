local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"

describe("a job's inputs", function()
  local at = scratch.each(before_each, after_each)

  before_each(function()
    at:write("s.lua", "return function(path) return tensa.tensor(#path) end")
  end)

  it("come from folders in byte order, without hidden files, loops or the output", function()
    at:shell [[mkdir -p in/a in/.git other && cd in && touch b B a.x a/z é .hidden .git/x ../other/o
      ln -s .. a/loop && ln -s ../other linked && mkfifo pipe]]
    for _, spelling in ipairs { "in", "in/" } do
      job.succeeds(at:tensa("preprocess", "--script", "s.lua", spelling, "s.lua", "-o", "in/out"))
      assert.equal("in/B in/a/z in/a.x in/b in/linked/o in/é s.lua ",
        (job.read(at, "in/out"):gsub("output=%d+\n", "")))
    end
  end)

  it("never include the manifest of one file", function()
    at:shell "mkdir in; touch in/a"
    for _ = 1, 2 do
      assert.equal("in/o.npy: 1 row\n",
        (job.succeeds(at:tensa("preprocess", "--script", "s.lua", "in", "-o", "in/o.npy"))))
    end
  end)

  it("keep that order in a folder of thousands of files", function()
    at:shell "mkdir in && cd in && seq 5500 | xargs touch"
    job.succeeds(at:tensa("preprocess", "--script", "s.lua", "in", "-o", "o", "--batch-size=999"))
    assert.equal("True\n", at:python [[
got = [json.loads(line)["input"] for line in list(open("o/manifest.jsonl"))[1:] ]
print(got == sorted(f"in/{n}" for n in range(1, 5501)))]])
  end)

  it("come from lists as people save them", function()
    at:write(" c", "")
    for number, text in ipairs {
      "a b \n\t照片\t\n c\n",
      "a b\n照片\n c\n", "a b\r\n照片\r\n c", "\u{FEFF}a b\n\n照片\n \t\r\n c\n\n", "a b\r照片\r c\r",
    } do
      at:write("list.txt", text)
      job.succeeds(at:shell(job.command("-o", "out" .. number)))
      assert.equal("a b output=3\n照片 output=6\n c output=2\n", job.read(at, "out" .. number))
    end
  end)

  it("come from a pipe", function()
    local command = scratch.command("preprocess", "--script", "s.lua", "--list", "-", "-o", "out")
    job.succeeds(at:shell("seq 9 10 | " .. command))
    assert.equal("9 output=1\n10 output=2\n", job.read(at, "out"))
  end)

  it("stay text in the manifest, whatever their bytes", function()
    local names = { '"},\n{\\', "caf\xe9", "%s\t$(x)" }
    at:shell "mkdir in"
    for _, name in ipairs(names) do
      at:write("in/" .. name, "")
    end
    job.succeeds(at:tensa("preprocess", "--script", "s.lua", "in", "-o", "out"))
    assert.equal("True caf\u{FFFD}\n", at:python [[
import os
records = [json.loads(line) for line in open("out/manifest.jsonl", encoding="utf-8")][1:]
got = [bytes.fromhex(r["input_hex"]) if "input_hex" in r else r["input"].encode() for r in records]
print(got == [b"in/" + name for name in sorted(os.listdir(b"in"))], records[2]["input"][3:])]])
  end)

  it("start no job when they cannot be meant", function()
    at:write("utf16.txt", "\xff\xfea\0\n\0")
    at:write("empty.txt", "\n")
    for _, case in ipairs {
      { "UTF-16", "--list", "utf16.txt" },
      { "there are no inputs", "--list", "empty.txt" },
      { "cannot read the list no.txt", "--list", "no.txt" },
      { "Is a directory", "--list", "." },
      { "photoz", "photoz" },
    } do
      job.fails(1, case[1],
        at:tensa("preprocess", "--script", "s.lua", "-o", "out", table.unpack(case, 2)))
    end
    assert.equal("empty.txt s.lua utf16.txt", at:list())
  end)
end)
