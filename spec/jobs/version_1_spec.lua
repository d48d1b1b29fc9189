-- A folder of version 1, half done, spelled out byte by byte. Every release must open it, so this
-- sample is never updated. The digests are sha256sum's.
local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local SCRIPT = 'return function(path) return tensa.tensor(#path, "uint8") end'
local LIST = "a\ncaf\xe9\nxyz\n"
local HEADER = '{"format":"tensa.preprocess","version":1,"inputs":3,'
  .. '"inputs_sha256":"07dbeb513d862b2bb5850fae6127a5ae3934fe70f7250c39f229834b519fb22e",'
  .. '"batch_size":2,'
  .. '"script_sha256":"a44232c12d959d3f03c25bf84a095757623cf11344381d852e9e46a4b1e395dc"}\n'
local BATCH = scratch.safetensors('{"__metadata__":{'
  .. '"job_sha256":"bb5d859fd6b2c3c860ce059866336ad6f6be92e2f1d31bf67f72ff17db3500c1",'
  .. [["manifest":"{\"input\":\"a\",\"batch\":1,\"error\":\"no luck\"}\n]]
  .. [[{\"input\":\"caf\ufffd\",\"input_hex\":\"636166e9\",\"batch\":1,]]
  .. [[\"file\":\"batch-000001.safetensors\",\"row\":1}\n"},]]
  .. '"output":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}', "\4")

describe("a job's folder of version 1", function()
  local at = scratch.each(before_each, after_each)
  local command = job.command("--batch-size", "2", "-o", "out")

  before_each(function()
    at:shell "mkdir out"
    at:write("s.lua", SCRIPT)
    at:write("list.txt", LIST)
    at:write("out/job.json", HEADER)
    at:write("out/batch-000001.safetensors", BATCH)
  end)

  it("is read and finished", function()
    assert.same({ 4 }, tensa.load(at "out/batch-000001.safetensors").output:to_table())
    job.fails(3, "a: no luck", at:shell(command))
    assert.equal(BATCH, at:read "out/batch-000001.safetensors")
    assert.equal(HEADER .. '{"input":"a","batch":1,"error":"no luck"}\n'
      .. '{"input":"caf\u{FFFD}","input_hex":"636166e9","batch":1,'
      .. '"file":"batch-000001.safetensors","row":1}\n'
      .. '{"input":"xyz","batch":2,"file":"batch-000002.safetensors","row":1}\n',
      at:read "out/manifest.jsonl")
    assert.equal("a !no luck\ncaf\u{FFFD} output=4\nxyz output=3\n", job.read(at, "out"))
  end)

  it("is told from a later version", function()
    at:write("out/job.json", (HEADER:gsub('"version":1', '"version":2')))
    job.fails(1, "its format has version 2", at:shell(command))
  end)
end)
