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

  it("is read and finished, with its failed input tried again", function()
    assert.same({ 4 }, tensa.load(at "out/batch-000001.safetensors").output:to_table())
    assert.equal("out: 3 rows; resumed after 1 input\n", (job.succeeds(at:shell(command))))
    assert.equal(HEADER .. '{"input":"a","batch":1,"file":"batch-000001.safetensors","row":1}\n'
      .. '{"input":"caf\u{FFFD}","input_hex":"636166e9","batch":1,'
      .. '"file":"batch-000001.safetensors","row":2}\n'
      .. '{"input":"xyz","batch":2,"file":"batch-000002.safetensors","row":1}\n',
      at:read "out/manifest.jsonl")
    assert.equal("a output=1\ncaf\u{FFFD} output=4\nxyz output=3\n", job.read(at, "out"))
  end)

  it("is told from a later version", function()
    at:write("out/job.json", (HEADER:gsub('"version":1', '"version":3')))
    job.fails(1, "its format has version 3", at:shell(command))
  end)
end)

-- The folders in version_1/jobs were made by tensa 0.1, and are never updated.
describe("a processor's folder of version 1", function()
  local at = scratch.each(before_each, after_each)

  local function resume(name, inputs, ...)
    local _, errors, status = at:tensa("preprocess", inputs, "-o", "jobs/" .. name, ...)
    assert.equal(inputs == "images" and 3 or 0, status, errors) -- images/c.png is damaged
  end

  local function tensors_in(path)
    local found = {}
    for name, tensor in pairs(tensa.load(at(path))) do
      found[name] = { tensor.dtype, tensor.shape, tensor:to_bytes() }
    end
    return found
  end

  -- A padded row that is made again gains its sizes.
  local function places_in(folder)
    local lines = at:read(folder .. "/manifest.jsonl")
    return (lines:gsub(',"error":[^\n]*', ""):gsub(',"sizes":%b{}', ""))
  end

  before_each(function()
    -- The jobs are copied last, so that they are no older than their inputs.
    os.execute("cd spec/jobs/version_1 && cp -r clips configs images jobs " .. at "")
    at:shell "cp -r jobs pinned"
  end)

  for _, name in ipairs { "vit", "convnext", "clip", "siglip", "bit", "detr" } do
    it("of " .. name .. " stays as it is if finished, and else gets the same rows", function()
      local function run()
        resume(name, "images", "--config", "configs/" .. name .. ".json", "--batch-size", "3")
      end
      local first = name .. "/batch-000001.safetensors"
      run()
      -- The first batch has a failed input, whose cause is now worded otherwise.
      local others = "-x .stamps -x '*1.safetensors' -x '*.jsonl'"
      job.succeeds(at:shell(("diff -r %s pinned/%s jobs/%s"):format(others, name, name)))
      assert.equal(places_in("pinned/" .. name), places_in("jobs/" .. name))
      assert.same(tensors_in("pinned/" .. first), tensors_in("jobs/" .. first))
      at:shell(("cd jobs && rm %s %s/manifest.jsonl"):format(first, name))
      run()
      assert.same(tensors_in("pinned/" .. first), tensors_in("jobs/" .. first))
    end)
  end

  it("of a preset is finished from its header alone", function()
    for _, name in ipairs { "imagenet", "yolo", "caffe" } do
      local size = at:read("jobs/" .. name .. "/job.json"):match '"batch_size":(%d+)'
      resume(name, "images", "--preset", name, "--batch-size", size)
      assert.equal("5\n", (at:shell("wc -l <jobs/" .. name .. "/manifest.jsonl")))
    end
  end)

  it("of audio has its rows corrected, and keeps those that were right", function()
    for _, name in ipairs { "whisper", "wav2vec2" } do
      local options = { "--config", "configs/" .. name .. ".json", "--batch-size", "2" }
      resume(name, "clips", table.unpack(options))
      resume("new-" .. name, "clips", table.unpack(options))
      job.succeeds(at:shell(("diff -r jobs/new-%s jobs/%s"):format(name, name)))
      assert.same(tensors_in("pinned/" .. name .. "/batch-000002.safetensors"),
        tensors_in("jobs/" .. name .. "/batch-000002.safetensors"))
    end
  end)

  it("resumes beside files that it did not take, and says so", function()
    at:write("images/b.bmp", "")
    local output = at:tensa("preprocess", "--config", "configs/vit.json", "images",
      "-o", "jobs/vit", "--batch-size", "3")
    assert.matches("3 rows; 1 input failed; resumed after 3 inputs; 1 input left out", output)
  end)
end)
