local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"

-- Gives the numbers in a file, times a module's factor, and logs each call.
local SCRIPT = [[
local factor = require "factor"
return function(path)
  io.open("calls", "a"):write(path, " "):close()
  local numbers = {}
  for line in io.lines(path) do numbers[#numbers + 1] = factor * math.tointeger(line) end
  local extra = io.open(path .. ".extra")
  numbers[#numbers + 1] = extra and extra:read "n"
  local values = tensa.tensor(numbers, "int64")
  return %s
end, %s]]

describe("a job that is repeated", function()
  local at = scratch.each(before_each, after_each)
  local command = job.command("-o", "out", "--jobs", "1")

  local function calls()
    return (at:shell "cat calls; rm -f calls")
  end

  before_each(function()
    at:write("s.lua", SCRIPT:format("values", "nil"))
    at:write("factor.lua", "return 1")
    at:write("list.txt", "a\nb\nc\n")
    at:shell "echo 1 >a; echo 2 >b; echo 3 >c"
  end)

  local function run_once()
    job.succeeds(at:shell(command))
    assert.equal("a b c ", calls())
  end

  it("reads only the inputs that changed, even with the same size and time", function()
    run_once()
    job.succeeds(at:shell("touch factor.lua; " .. command))
    assert.equal("", calls())
    job.succeeds(at:shell("cp -p b old; echo 5 >b; touch -r old b; " .. command))
    assert.equal("b ", calls())
    assert.equal("a output=[1]\nb output=[5]\nc output=[3]\n", job.read(at, "out"))
  end)

  it("notices the other files that an input's row was made from", function()
    run_once()
    job.succeeds(at:shell("echo 9 >a.extra; " .. command))
    assert.equal("a ", calls())
    assert.equal("a output=[1, 9]\nb output=[2]\nc output=[3]\n", job.read(at, "out"))
  end)

  it("does everything again when a module has changed, however late it was loaded", function()
    for _, script in ipairs {
      SCRIPT:format("values", "nil"),
      'return function(path) return tensa.tensor { require "factor" * io.lines(path, "n")() } end',
    } do
      at:write("s.lua", script)
      job.succeeds(at:shell("rm -rf out; echo return 1 >factor.lua; " .. command))
      job.succeeds(at:shell("echo return 10 >factor.lua; " .. command))
      assert.equal("a output=[10]\nb output=[20]\nc output=[30]\n", job.read(at, "out"))
    end
  end)

  it("does so too where the inputs are not files", function()
    at:write("s.lua", 'local n = require "factor" return function() return tensa.tensor(n) end')
    job.succeeds(at:shell("rm a b c; " .. command))
    job.succeeds(at:shell("echo return 10 >factor.lua; " .. command))
    assert.equal("a output=10\nb output=10\nc output=10\n", job.read(at, "out"))
  end)

  it("notices a file that the script read for one input and kept for the others", function()
    at:write("s.lua", [[
      local factor
      return function(path)
        factor = factor or io.lines("factor.txt", "n")()
        return tensa.tensor { factor * io.lines(path, "n")() }
      end]])
    job.succeeds(at:shell("echo 1 >factor.txt; " .. command))
    job.succeeds(at:shell("echo 10 >factor.txt; " .. command))
    assert.equal("a output=[10]\nb output=[20]\nc output=[30]\n", job.read(at, "out"))
  end)

  it("makes a row again that missed a change while its folder was away", function()
    at:write("list.txt", "a\nin/b\n")
    job.succeeds(at:shell("mkdir in; mv b in; " .. command))
    job.fails(3, "has gone", at:shell("mv in away; echo return 10 >factor.lua; " .. command))
    job.succeeds(at:shell("mv away in; " .. command))
    assert.equal("a output=[10]\nin/b output=[20]\n", job.read(at, "out"))
  end)

  it("tries failed inputs again, and keeps the row of one that has gone", function()
    job.fails(3, "tensa: b: ", at:shell("mv b later; " .. command))
    calls()
    job.fails(3, "c: the file has gone", at:shell("mv later b; rm c; " .. command))
    assert.equal("b ", calls())
    assert.equal("a output=[1]\nb output=[2]\nc output=[3]\n", job.read(at, "out"))
  end)

  it("is refused from a folder with other files, but not once its own has moved", function()
    run_once()
    at:shell "mkdir other moved; cp *.* other; for f in a b c; do echo 7 >other/$f; done"
    job.fails(1, "where a was another file", at:shell("cd other; " .. job.command("-o", "../out")))
    job.succeeds(at:shell("cp -r *.* a b c out moved; cd moved; " .. command))
    assert.equal(job.read(at, "out"), job.read(at, "moved/out"))
  end)

  it("gives the bytes of a fresh run when padded and concatenated rows change", function()
    at:write("s.lua", SCRIPT:format("{ all = values, each = values }",
      '{ collate = { all = "concat", each = "pad" } }'))
    job.succeeds(at:shell("seq 4 >a; seq 5 6 >c; " .. command))
    job.succeeds(at:shell("seq 7 9 >b; : >a; " .. command))
    job.succeeds(at:shell(job.command("-o", "fresh") .. " && diff -r fresh out"))
    assert.equal('2 {"all": [4, 2]} {"each": [2]}\n', at:python [[
header, *records = map(json.loads, open("out/manifest.jsonl"))
print(header["version"], json.dumps(records[2]["rows"]), json.dumps(records[2]["sizes"]))]])
  end)

  it("never blames an input for a lack of memory", function()
    at:write("s.lua", "return function(p) return tensa.zeros { p == 'b' and 1 << 50 or 1 } end")
    job.fails(1, "tensa: b: ", at:shell(command))
    assert.equal("job.json\n", (at:shell "ls out"))
    for _, cause in ipairs { "Cannot allocate memory", "failed to map segment" } do
      at:write("s.lua", ("return function() error %q end"):format(cause))
      job.fails(1, cause, at:shell("rm -r out; " .. command))
    end
  end)
end)
