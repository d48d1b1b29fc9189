local audio = require "tensa.audio"
local fixtures = require "spec.media.fixtures"
local tensa = require "tensa"

local raises = fixtures.raises

local function tone(hertz, rate)
  return (tensa.range(0, rate - 1):cast "float64" * (2 * math.pi * hertz / rate)):sin() / 2
end

describe("audio.save", function()
  local files
  before_each(function() files = fixtures.make() end)
  after_each(function() files:remove() end)

  it("writes what soundfile reads back, from any view", function()
    local stereo = tensa.stack({ tone(440, 16000), tone(300, 16000) }, 2):cast "float32"
    tensa.save(files:path "expected.npy", stereo)
    for _, name in ipairs { "a.wav", "a.FLAC", "a.ogg", "a.opus", "a.mp3" } do
      audio.save(files:path(name), stereo:transpose(1, 2), 16000)
    end
    audio.save(files:path "b.wav", stereo:transpose(1, 2), 16000, { bits = 16 })
    local output = fixtures.run(fixtures.python, "-c", [[
import numpy, os, soundfile, sys
os.chdir(sys.argv[1])
for name, tolerance in {"a.wav": 0, "b.wav": 2**-16, "a.FLAC": 2**-24, "a.ogg": 0.02,
                        "a.opus": 0.02, "a.mp3": 0.02}.items():
    samples, rate = soundfile.read(name)
    error = abs(samples - numpy.load("expected.npy"))
    assert rate == 16000 and (error.mean() if tolerance > 0.01 else error.max()) <= tolerance, name
    print(soundfile.info(name).subtype, end=" ")]], files.folder)
    assert.equal("FLOAT PCM_16 PCM_24 VORBIS OPUS MPEG_LAYER_III ", output)
  end)

  it("keeps every 16-bit value", function()
    local all = tensa.range(-32768, 32767) / 32768
    for _, name in ipairs { "a.wav", "a.flac" } do
      audio.save(files:path(name), all, 8000, { bits = 16 })
      assert.equal(all:to_bytes(), audio.load(files:path(name)):to_bytes())
    end
  end)

  it("refuses what would be lost, and leaves the old file", function()
    local path, quiet = files:write("a.flac", "old"), tensa.zeros { 9 }
    raises({ "a sample is 1.5" }, audio.save, path, quiet + 1.5, 8000)
    raises({ "not finite" }, audio.save, path, quiet / 0, 8000)
    raises({ "floats", "int16" }, audio.save, path, quiet:cast "int16", 8000)
    raises({ "{channels, count}", "{500, 2}" }, audio.save, path, tensa.zeros { 500, 2 }, 8000)
    raises({ "cannot hold 9 channels" }, audio.save, path, tensa.zeros { 9, 99 }, 8000)
    raises({ "bits" }, audio.save, path, quiet, 8000, { bits = 32 })
    raises({ "no samples" }, audio.save, path, tensa.zeros { 0 }, 8000)
    raises({ "44100 Hz" }, audio.save, files:path "a.opus", quiet, 44100)
    raises({ "must end in .wav" }, audio.save, files:path "a.m4a", quiet, 8000)
    assert.equal("old", files:read "a.flac")
    assert.equal("a.flac\n", fixtures.run("ls", "-A", files.folder))
  end)
end)

describe("audio.resample", function()
  it("keeps a tone's pitch and phase", function()
    local result = audio.resample(tone(440, 44100), 44100, 16000)
    assert.same({ "float32", { 16000 } }, { result.dtype, result.shape })
    assert.near(0, (result - tone(440, 16000)):slice { 400, -400 }:abs():max(), 1e-4)
    assert.same({ 2, 0 }, audio.resample(tensa.zeros { 2, 0 }, 3, 2).shape)
  end)

  it("checks its arguments", function()
    raises({ "the new rate", "positive" }, audio.resample, tensa.zeros { 4 }, 1, 0)
    raises({ "factor" }, audio.resample, tensa.zeros { 4 }, 1, 2000)
    raises({ "{count} or {channels, count}" }, audio.resample, tensa.zeros { 1, 1, 4 }, 1, 2)
  end)
end)
