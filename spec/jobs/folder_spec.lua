local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"

describe("a job's folder", function()
  local at = scratch.each(before_each, after_each)

  local function command(...)
    return job.command("--batch-size", "3", "--jobs", "2", ...)
  end

  local function squares(count)
    return (job.numbers(count):gsub("%d+", function(n)
      return ("%d output=[%d, %d]"):format(n, n, n * n)
    end))
  end

  before_each(function()
    at:write("s.lua", job.SQUARES)
    at:write("list.txt", job.numbers(20))
  end)

  it("is finished after a kill, with nothing lost or done twice", function()
    at:write("s.lua", "local square = (function() " .. job.SQUARES .. " end)()" .. [[
      return function(path)
        if path == "20" and os.remove "armed" then
          os.execute [=[timeout 60 sh -c 'until test -e out/.stamps/6; do sleep 0.01; done'
            kill -KILL $(cat pid); sleep 5]=]
        end
        return square(path)
      end]])
    local once = job.command("--batch-size", "3", "--jobs", "1", "-o", "out")
    at:write("killed.sh", "touch armed; echo $$ >pid; exec " .. once)
    assert.equal("137\n", (at:shell "sh killed.sh >/dev/null; echo $?"))
    assert.is_nil(io.open(at "out/manifest.jsonl"))
    local inodes = at:shell "ls -i out/batch-00000[1-5].*"

    local summary = job.succeeds(at:shell(command("-o", "out")))
    assert.matches("out: 20 rows; resumed after 1%d inputs", summary)
    assert.equal(inodes, (at:shell "ls -i out/batch-00000[1-5].*"))
    assert.equal(squares(20), job.read(at, "out"))
    job.succeeds(at:shell(command("-o", "clean") .. " && diff -r clean out"))
  end)

  it("is the same from shards that run together", function()
    local shards = command("-o", "deep/out") .. " --shard {}/4"
    job.succeeds(at:shell("seq 4 | xargs -P 4 -I {} " .. shards))
    assert.equal(squares(20), job.read(at, "deep/out"))
    job.succeeds(at:shell(command("-o", "clean") .. " && diff -r clean deep/out"))
  end)

  it("has no manifest until every shard is done", function()
    assert.equal("out: 6 rows; other shards have yet to finish\n",
      (job.succeeds(at:shell(command("-o", "out", "--shard", "2/4")))))
    assert.equal("batch-000002.safetensors\nbatch-000006.safetensors\njob.json\n",
      (at:shell "ls out"))
    assert.matches("^out: 0 rows", (job.succeeds(at:shell(command("-o", "out", "--shard", "9/9")))))
  end)

  it("records bad inputs, and a resumed run still tells", function()
    at:write("list.txt", "1\nx\n2\ny\n")
    local reported = "tensa: x: not a number\ntensa: y: not a number\n"
    assert.same({ "out: 2 rows; 2 inputs failed\n", reported, 3 },
      { at:shell(command("-o", "out")) })
    job.fails(3, "x: not a number", at:shell(command("-o", "out")))
    assert.equal("1 output=[1, 1]\nx !not a number\n2 output=[2, 4]\ny !not a number\n",
      job.read(at, "out"))
  end)

  it("refuses another job, and stays as it was", function()
    job.succeeds(at:shell(command("-o", "out") .. " && cp -r out before"))
    local function refuses(text, ...)
      job.fails(1, text, at:shell(command("-o", "out", ...)))
    end
    refuses("--batch-size has changed (it was 3, and is 4)", "--batch-size", "4")
    refuses("--dtype has changed", "--dtype", "float16")
    refuses("the number of inputs has changed", "s.lua")
    at:write("s.lua", job.SQUARES .. " ")
    refuses "the script has changed"
    at:write("list.txt", (job.numbers(20):gsub("^1\n2", "2\n1")))
    refuses "the list of inputs has changed"
    job.succeeds(at:shell "diff -r before out")
  end)

  it("names a batch that is damaged or foreign, and makes it again once deleted", function()
    job.succeeds(at:shell(command("-o", "out") .. " && " .. job.command("-o", "other")))
    at:shell "truncate -s -1 out/batch-000002.safetensors"
    job.fails(1, "tensa: out/batch-000002.safetensors: ", at:shell(command("-o", "out")))
    at:shell "cp other/batch-000001.safetensors out/batch-000002.safetensors"
    job.fails(1, "belongs to another job", at:shell(command("-o", "out")))
    job.succeeds(at:shell("rm out/batch-000002.safetensors && " .. command("-o", "out")))
    assert.equal(squares(20), job.read(at, "out"))
  end)

  it("is not made over what something else wrote", function()
    at:shell "mkdir a b && echo {} >a/job.json && touch b/manifest.jsonl"
    job.fails(1, "tensa did not write this file", at:shell(command("-o", "a")))
    job.fails(1, "manifest.jsonl is there", at:shell(command("-o", "b")))
    job.fails(1, "cannot make the folder s.lua", at:shell(command("-o", "s.lua")))
  end)
end)
