-- For scripts/test-install: uses each part of tensa, and leaves image.png behind.
-- Usage: installed.lua PREFIX
local tensa = require "tensa"
local audio = require "tensa.audio"
local image = require "tensa.image"
local preprocess = require "tensa.preprocess"

local img = tensa.range(0, 11, 1, "uint8"):reshape(2, 2, 3)
assert(img:to "opencl":sum() == 66)
assert(tensa.matmul(tensa.ones { 2, 3 }, tensa.ones { 3, 1 }):equal { { 3 }, { 3 } })

for _, path in ipairs { "tensors.npz", "tensors.safetensors" } do
  tensa.save(path, { img = img })
  assert(tensa.load(path).img:equal(img))
end

image.save("image.png", img)
assert(#preprocess.preset "imagenet" "image.png".pixel_values[1] == 3)

local format = ("<I2I2I4I4I2I2"):pack(1, 1, 8000, 16000, 2, 16)
local chunks = ("<c4c4s4c4s4"):pack("WAVE", "fmt ", format, "data", ("\0"):rep(128))
assert(io.open("silence.wav", "wb")):write(("<c4s4"):pack("RIFF", chunks)):close()
assert(#audio.stft(audio.load "silence.wav", { n_fft = 16 }) == 9)

assert(require "tensa.internal.line_editor")

local prefix = arg[1] .. "/"
assert(package.searchpath("tensa", package.path):sub(1, #prefix) == prefix)
for mapping in io.lines "/proc/self/maps" do
  local file = mapping:match "/.*"
  assert(not (file and file:find "/tensa/internal/") or file:sub(1, #prefix) == prefix, file)
end
