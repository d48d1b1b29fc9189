-- The folder that a driver works in, and its sample files. All paths given to tensa are bare names.
local image = require "tensa.image"
local lfs = require "lfs"
local models = require "spec.onnx.models"
local signal = require "spec.media.signal"
local tensa = require "tensa"

local scratch = { samples = {} }

local function read(name)
  local file <close> = assert(io.open(name, "rb"))
  return file:read "a"
end

local function write(name, bytes)
  local file <close> = assert(io.open(name, "wb"))
  assert(file:write(bytes))
end

local function names_in(folder)
  local names = {}
  for name in lfs.dir(folder) do
    if name ~= "." and name ~= ".." and name ~= ".classes" then names[#names + 1] = name end
  end
  return names
end

-- `folder` already holds the formats that tensa cannot write: see make_samples.py.
function scratch.enter(folder)
  assert(lfs.chdir(folder))
  local img = tensa.random(1):integers(0, 255, { 9, 12, 3 }, "uint8")
  local tensors = { a = tensa.ones { 2, 3 }, b = tensa.range(1, 4) }
  tensa.save("in.npy", tensors.a)
  tensa.save("texts.npy", tensa.tensor { "a", ("é"):rep(20) })
  tensa.save("in.npz", tensors, { compress = true })
  tensa.save("in.safetensors", tensors, { metadata = { note = "a text of more than a few bytes" } })
  tensa.save("sharded.safetensors.index.json", tensors, { max_shard_bytes = 32 })
  image.save("in.png", img)
  image.save("in.jpg", img)
  write("tokenizer.json", [=[{"added_tokens": [{"content": "<s>", "special": true}],
    "normalizer": {"type": "BertNormalizer"}, "pre_tokenizer": {"type": "ByteLevel"},
    "decoder": {"type": "ByteLevel"}, "model": {"unk_token": "?", "merges": [["a", "b"]],
    "vocab": {"?": 0, "a": 1, "b": 2, "ab": 3, "e": 4, "2": 5}}}]=])
  write("in.csv", 'a,b,c\n1.5,2,"a text of more than a few bytes"\n,3,x\n')
  write("in.wav", signal.wav(signal.window(400, 0.5), 8000))
  write("in.onnx", models.encode {
    inputs = { { "x", "float32", "rows", -1 } },
    nodes = { { "Neg", "y", "x" } },
    outputs = { { "y", "float32", "rows", -1 } },
  })
  write("detr.json", [[{"image_processor_type": "DetrImageProcessor",
    "size": {"shortest_edge": 6, "longest_edge": 9}}]])
  write("clip.json", '{"image_processor_type": "CLIPImageProcessor", "size": 6, "crop_size": 4}')
  write("wav2vec2.json", [[{"feature_extractor_type": "Wav2Vec2FeatureExtractor",
    "sampling_rate": 8000, "return_attention_mask": true}]])
  write("whisper.json", [[{"feature_extractor_type": "WhisperFeatureExtractor",
    "chunk_length": 1, "feature_size": 4, "n_fft": 32, "hop_length": 160}]])
  assert(os.execute "tar cf in.tar in.png in.wav && mkdir -p .classes/a && cp in.png .classes/a")
  for _, name in ipairs(names_in ".") do scratch.samples[name] = read(name) end
end

-- Removes the files that are not samples, and returns their first bytes by name.
function scratch.take_new_files()
  local found = {}
  for _, name in ipairs(names_in ".") do
    if not scratch.samples[name] then
      local file <close> = assert(io.open(name, "rb"))
      found[name] = file:read(1 << 16) or "" -- also for a folder
      assert(os.remove(name))
    end
  end
  return found
end

function scratch.restore_samples()
  for name, bytes in pairs(scratch.samples) do write(name, bytes) end
end

function scratch.open_descriptors() return #names_in "/proc/self/fd" end

return scratch
