local image = require "tensa.image"
local job = require "spec.jobs.job"
local progress = require "tensa.internal.jobs.progress"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

describe("tensa preprocess", function()
  local at = scratch.each(before_each, after_each)

  local function paint(name, width, level)
    image.save(at("in/" .. name), tensa.full({ 1, width, 3 }, level, "uint8"))
  end

  local function run(...)
    return at:tensa("preprocess", "--config", "detr.json", "in", "--batch-size", "2", ...)
  end

  local function configure(factor)
    at:write("detr.json", ([[{"image_processor_type": "DetrImageProcessor", "do_resize": false,
      "do_normalize": false, "rescale_factor": %s}]]):format(factor))
  end

  before_each(function()
    at:shell "mkdir in"
    configure(0.5)
    paint("a.png", 1, 2)
    paint("b.PNG", 2, 4)
    paint("c.png", 2, 6)
  end)

  it("pads within each batch, skips other extensions and records bad files", function()
    at:write("in/bad.jpg", "not an image")
    at:write("in/notes.txt", "")
    local output, errors, status = run("-o", "out")
    assert.same({ "out: 3 rows; 1 input failed\n", 3 }, { output, status })
    assert.matches("^tensa: skipped 1 file .* in/notes.txt\ntensa: in/bad.jpg: [^/]+\n$", errors)
    assert.equal([=[
in/a.png pixel_mask=[[1, 0]] pixel_values=[[[1.0, 0.0]], [[1.0, 0.0]], [[1.0, 0.0]]]
in/b.PNG pixel_mask=[[1, 1]] pixel_values=[[[2.0, 2.0]], [[2.0, 2.0]], [[2.0, 2.0]]]
in/bad.jpg !
in/c.png pixel_mask=[[1, 1]] pixel_values=[[[3.0, 3.0]], [[3.0, 3.0]], [[3.0, 3.0]]]
]=], (job.read(at, "out"):gsub("![^\n]+", "!")))
  end)

  it("resumes with a config that is spelled anew, but not with other settings", function()
    job.succeeds(run("-o", "out"))
    configure "5e-1"
    job.succeeds(run("-o", "out"))
    configure(0.25)
    job.fails(1, "the processor has changed", run("-o", "out"))
  end)

  it("joins the batches in one file, casting only floats", function()
    job.succeeds(run("-o", "out.npz", "--dtype", "float16", "--device", "opencl"))
    assert.equal("float16 [[1.0, 0.0], [2.0, 2.0], [3.0, 3.0]] int64 [1, 2, 2]\n", at:python [[
f = np.load("out.npz")
x, mask = f["pixel_values"], f["pixel_mask"]
print(x.dtype, x[:, 2, 0].tolist(), mask.dtype, mask.sum((1, 2)).tolist())]])

    job.succeeds(run("-o", "out.safetensors"))
    local values = tensa.load(at "out.safetensors").pixel_values
    assert.same({ 1, 2, 3 }, values[{ {}, 1, 1, 1 }]:to_table())

    job.succeeds(at:tensa("preprocess", "--preset", "caffe", "in", "-o", "o.npy", "--batch-size=2"))
    assert.equal("(3, 224, 224, 3) [2, 4, 6]\n", at:python [[
x = np.load("o.npy")
blue = x[:, -1, -1, 0]
print(x.shape, [round(value + 103.939) for value in blue])]])
  end)

  it("leaves one file as it was unless every row fits", function()
    at:write("old.npz", "old")
    job.fails(1, "a .npy file holds one tensor", run("-o", "out.npy"))
    job.fails(1, "ragged: in/a.png gives", run("-o", "old.npz", "--batch-size", "1"))
    at:write("in/d.png", "")
    job.fails(1, "old.npz was not written, since 1 of 4 inputs failed", run("-o", "old.npz"))
    assert.equal("old", at:read "old.npz")
    assert.equal("detr.json in old.npz", at:list())
  end)

  it("takes audio", function()
    at:write("wav2vec2.json",
      '{"feature_extractor_type": "Wav2Vec2FeatureExtractor", "do_normalize": false}')
    at:python [[
import wave
with wave.open("in/s.wav", "wb") as file:
    file.setparams((1, 2, 16000, 0, "NONE", ""))
    file.writeframes(np.array([16384, -8192], "<i2").tobytes())]]
    at:write("in/t.flac", "")
    job.fails(3, "tensa: in/t.flac: ",
      at:tensa("preprocess", "--config", "wav2vec2.json", "in", "-o", "out"))
    assert.matches("^in/s.wav input_values=%[0.5, %-0.25%]\nin/t.flac !", job.read(at, "out"))
  end)

  it("gives a clip the same values beside any other, and records its length", function()
    at:write("wav2vec2.json", '{"feature_extractor_type": "Wav2Vec2FeatureExtractor"}')
    at:python [[
import wave
for name, samples in [("s", [900, -900]), ("t", range(20))]:
    with wave.open(f"in/{name}.wav", "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(np.array(samples, "<i2").tobytes())]]
    job.succeeds(at:tensa("preprocess", "--config", "wav2vec2.json", "in", "-o", "o.npy"))
    local row = tensa.load(at "o.npy")[1]
    assert.is_true(row:slice { 1, 4 }:allclose({ 1, -1, 0, 0 }, { atol = 1e-3 }))
    assert.matches('"sizes":{"input_values":[2]},"samples":2}', at:read "o.npy.manifest.jsonl", 1,
      true)
  end)

  it("takes media by its name or its content, and fails what it cannot read", function()
    at:shell "cp in/a.png in/photo && ln -s nowhere in/link && echo >in/x.heic && echo >in/y.cr2"
    local output, errors = run("-o", "out", "--batch-size", "9")
    assert.equal("out: 4 rows; 3 inputs failed\n", output)
    assert.matches("in/link: .*in/x.heic: .*in/y.cr2: ", errors)
  end)

  it("takes the samples of tar shards, and records their keys", function()
    at:shell [[cd in && echo 1 >a.cls && tar cf ../1.tar a.cls a.png b.PNG
      echo 2 >d.cls && tar czf ../2.tgz c.png d.cls]]
    job.fails(3, "2.tgz: d: the sample must have one file of images",
      at:tensa("preprocess", "--config", "detr.json", "1.tar", "2.tgz", "-o", "out"))
    assert.matches("^1.tar .*%[%[%[1.0, 0.0%]%].*\n1.tar .*2.0.*\n2.tgz .*3.0", job.read(at, "out"))
    at:write("s.lua", "return function(sample) return tensa.tensor(tonumber(sample.cls or 0)) end")
    job.succeeds(at:tensa("preprocess", "--script", "s.lua", "1.tar", "2.tgz", "-o", "o.npy"))
    assert.equal("{'a': 1, 'b': 0, 'c': 0, 'd': 2}\n", at:python [[
_, *records = map(json.loads, open("o.npy.manifest.jsonl"))
print({r["key"]: int(np.load(r["file"])[r["row"] - 1]) for r in records})]])
  end)

  it("runs a registered family, whose inputs have any number of rows", function()
    at:write("columns.json", '{"image_processor_type": "ColumnsImageProcessor"}')
    at:write("columns.lua", [[
      require "tensa.preprocess".register("columns", function()
        return {
          sample = function(img) return { pixels = img[1], width = img.shape[2] } end,
          collate = { pixels = "concat" },
        }
      end)]])
    for _, name in ipairs { "o.npz", "o.safetensors" } do
      job.succeeds(at:tensa("preprocess", "--require", "columns.lua", "--config", "columns.json",
        "in", "-o", name, "--batch-size", "2"))
      local tensors = tensa.load(at(name))
      assert.same({ 2, 4, 4, 6, 6 }, tensors.pixels[{ {}, 1 }]:to_table())
      assert.same({ 1, 2, 2 }, tensors.width:to_table())
      assert.matches('"in/c.png",.*"row":3,"rows":{"pixels":%[4,2%]}',
        at:read(name .. ".manifest.jsonl"))
    end
  end)

  it("keeps no row of a registered family that its recipe would now make otherwise", function()
    at:write("own.json", '{"feature_extractor_type": "OwnFeatureExtractor"}')
    at:write("own.lua", [[
      require "tensa.preprocess".register("own", function()
        local factor = io.lines("factor.txt", "n")()
        return { media = "audio", rate = 8000, sample = function(x) return { n = factor * #x } end }
      end)]])
    require "tensa.audio".save(at "s.wav", tensa.zeros { 3 }, 8000)
    local command = scratch.command("preprocess", "--require", "own.lua", "--config", "own.json",
      "s.wav", "-o", "out")
    job.succeeds(at:shell("echo 1 >factor.txt; " .. command))
    job.succeeds(at:shell("echo 10 >factor.txt; " .. command))
    assert.equal("s.wav n=30\n", job.read(at, "out"))
    job.fails(1, "the processor has changed", at:shell(command .. " --long chunk"))
  end)

  it("stops before --dtype would ruin a value, unless it may saturate", function()
    configure(20000)
    job.fails(1, 'in/b.PNG: tensor "pixel_values": ', run("-o", "out", "--dtype", "float16"))
    job.succeeds(run("-o", "o.safetensors", "--dtype", "float16", "--saturate"))
    assert.equal(65504, tensa.load(at "o.safetensors").pixel_values:max())
  end)

  it("fails an image that has too many pixels", function()
    assert.equal("out: 1 row; 2 inputs failed\n", (run("-o", "out", "--max-pixels", "1")))
  end)

  it("shows progress on a terminal only", function()
    local command = scratch.command("preprocess", "--config", "detr.json", "in", "-o")
    at:write("shown.sh", command .. " shown")
    assert.matches("%[#+%] 3/3  [%d.]+/s  0:00:00 left",
      (job.succeeds(at:shell "script -qec 'sh shown.sh' /dev/null </dev/null")))
    assert.same({ "quiet: 3 rows\n", "", 0 }, { at:shell(command .. " quiet") })
    assert.equal("[#####...............] 2500/10000  2.0/s  1:02:30 left",
      progress.bar(2500, 10000, 2))
  end)

  it("rejects wrong arguments", function()
    job.fails(2, "one of --config, --preset and --script", at:tensa("preprocess", "in", "-o", "o"))
    job.fails(2, "give files or folders", at:tensa("preprocess", "--preset", "yolo", "-o", "o"))
    job.fails(1, 'unknown preset "x"', at:tensa("preprocess", "--preset", "x", "in", "-o", "o"))
    for _, case in ipairs {
      { "--preset", "--preset", "yolo" },
      { "I from 1 to N", "--shard", "0/4" },
      { "I from 1 to N", "--shard", "5/4" },
      { "needs a folder", "--shard", "1/4" },
      { "not a float dtype", "--dtype", "uint8" },
      { "--jobs must be a positive integer", "--jobs", "0" },
      { "--device", "--device", "cuda" },
    } do
      job.fails(2, case[1], run("-o", "o.npz", table.unpack(case, 2)))
    end
    assert.equal("detr.json in", at:list())
  end)
end)
