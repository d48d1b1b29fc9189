-- What each state of threaded_host runs. Every value depends on the thread's number, so that a
-- buffer, a kernel argument or a message that strays between threads is noticed.
local tensa = require "tensa"

local device, number = ...
local SIDE = 600 -- enough for the pool to be used

local scale_and_shift = tensa.fuse(function(x, shift) return x * number + shift end)

for round = 1, 10 do
  if number == 1 then tensa.threads(round % 3 + 1) end
  local positions = tensa.range(1, SIDE * SIDE, 1, "int64", device):reshape(SIDE, SIDE)
  local result = scale_and_shift(positions:transpose(), round)
  assert(result:get(2, 3) == (2 * SIDE + 2) * number + round)
  assert(result:sum() == SIDE * SIDE * ((SIDE * SIDE + 1) * number + 2 * round) // 2)

  local block = tensa.full({ 40, 40 }, number, "float32", device)
  assert(block:matmul(block):get(40, 1) == 40 * number * number)

  local _, message = pcall(tensa.reshape, block, number, 7)
  assert(message:find(("to {%d, 7}"):format(number), 1, true), message)
end

if os.getenv "TENSA_TEST_CORE_ONLY" then return end -- for a cross build, which has no codecs

-- The codecs and the other libraries must not share anything between states either.
local audio, image = require "tensa.audio", require "tensa.image"
local base = os.tmpname()
local img = tensa.full({ 30, 40, 3 }, number, "uint8", device)
for _, extension in ipairs { ".npy", ".npz", ".safetensors" } do
  tensa.save(base .. extension, extension == ".npy" and img or { img = img })
  local loaded = tensa.load(base .. extension, { device = device })
  assert(img:equal(extension == ".npy" and loaded or loaded.img))
  os.remove(base .. extension)
end
for _, extension in ipairs { ".png", ".jpg" } do
  image.save(base .. extension, img:to "cpu", { quality = 100 })
  assert(image.resize(image.load(base .. extension), { shortest_edge = 9 }):max() == number)
  os.remove(base .. extension)
end
os.remove(base)
local spectra = audio.stft(tensa.full({ 64 }, number), { n_fft = 8, window = "boxcar" })
assert(spectra:get(1, 1) == 8 * number)
