-- A job that turns the photos in tar shards into embeddings. Its manifest gives each key's row.
-- Usage: MODEL=FOLDER tensa preprocess --script embed_shards.lua SHARD.tar... -o OUT [--shard I/N]
-- The folder is as for classify_photos.lua, with an output named "embedding".
local image = require "tensa.image"
local onnx = require "tensa.onnx"
local preprocess = require "tensa.preprocess"

local folder = assert(os.getenv "MODEL", "set MODEL to the model's folder")
local processor = preprocess.from_config(folder)
local model = onnx.load(folder .. "/model.onnx")

return function(sample)
  local bytes = assert(sample.jpg or sample.jpeg or sample.png or sample.webp, "it has no photo")
  local outputs = model(processor(image.decode(bytes)), { outputs = { "embedding" } })
  local embedding = outputs.embedding:flatten()
  return { embedding = embedding / embedding:norm() }
end
