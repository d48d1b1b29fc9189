local audio = require "tensa.audio"
local fixtures = require "spec.media.fixtures"
local tensa = require "tensa"

local raises, patch = fixtures.raises, fixtures.patch

describe("audio.load", function()
  local files
  lazy_setup(function() files = fixtures.make "make_audio.py" end)
  lazy_teardown(function() files:remove() end)

  local function refuses(bytes, cause)
    local path = files:write("bad.wav", bytes)
    raises({ "audio.load: " .. path .. ": ", cause }, audio.load, path)
  end

  -- Without the frame that holds its Xing header, an MP3 does not state its length.
  local function bare_mp3()
    local mp3 = files:read "clean/mp3"
    return mp3:sub((mp3:find("\xff\xfb", 5)))
  end

  for _, group in ipairs { "clean", "container", "quirk" } do
    it("gives the reference samples: " .. group, function()
      for _, name in ipairs(files:group(group)) do
        local bytes = files:read("expected/" .. name)
        local samples, rate = audio.load(files:path(name))
        assert.near(48000, rate, group == "container" and 100 or 0, name) -- some store a period
        assert.equal("float32", samples.dtype, name)
        assert.same({ #bytes // 4 }, samples.shape, name)
        local expected = tensa.from_bytes(bytes, "float32", samples.shape)
        local is_lossy = name:find "mp3" or name:find "opus" or name:find "vorbis"
        local tolerance = is_lossy and 1e-6 or 0
        assert.is_true((samples - expected):abs():max() <= tolerance, name)
      end
    end)
  end

  it("reads every frame of an MP3 that states no length, or that was joined", function()
    local mp3 = files:read "clean/mp3"
    local frames = string.unpack(">I4", mp3, mp3:find "Xing" + 8)
    assert.equal(frames * 1152, #audio.load(files:write("bare.mp3", bare_mp3())))
    local joined = bare_mp3() .. "TAG" .. ("\0"):rep(125) .. bare_mp3()
    assert.equal(2 * frames * 1152, #audio.load(files:write("joined.mp3", joined)))
  end)

  it("resamples with no delay or aliasing, to librosa's length", function()
    local cases = { { 44100, 16000, 8001 }, { 8000, 22050, 11028 }, { 8000, 8000, 4001 } }
    for _, case in ipairs(cases) do
      local from, to, length = table.unpack(case)
      local samples, rate = audio.load(files:path("tones-" .. from .. ".wav"), { rate = to })
      assert.same({ to, length }, { rate, #samples })
      for i = 400, length - 400, 7 do
        assert.near(math.sin(2 * math.pi * 440 * (i - 1) / to), samples[i], 1e-4)
      end
    end
  end)

  it("refuses a file that is cut in its header, or a FLAC that lost many blocks", function()
    for _, name in ipairs(files:group "clean") do
      refuses(files:read(name):sub(1, 30), "truncated")
    end
    refuses(files:read "clean/flac":sub(1, 30000), "truncated")
    refuses(files:read "quirk/tagged-mp3":sub(1, 100), "truncated")
  end)

  it("gives a time range as it is in the whole", function()
    for _, name in ipairs(files:group "clean") do
      local whole = audio.load(files:path(name))
      local first = #whole * 3 // 4
      local tolerance = name:find "opus" and 0.01 or 1e-6
      local part = audio.load(files:path(name), { start = first / 48000, duration = 0.05 })
      assert.near(0, (part - whole:slice { first + 1, first + 2400 }):abs():max(), tolerance, name)
      local rest = audio.decode(files:read(name), { start = first / 48000, duration = 1e9 })
      assert.equal(#whole - first, #rest, name)
      raises({ "ends before start, 9 s" }, audio.load, files:path(name), { start = 9 })
    end
  end)

  it("decodes only the range", function()
    local flac = files:read "clean/flac"
    local damaged = patch(flac, 1000, "oops")
    assert.equal(480, #audio.decode(damaged, { start = 0.3, duration = 0.01 }))
    assert.equal(480, #audio.decode(flac, { duration = 0.01, max_samples = 480 }))
  end)

  it("keeps channels apart", function()
    local path = files:path "clean/wav-PCM_16"
    local stored = tensa.from_bytes(files:read "clean/wav-PCM_16":sub(45), "int16", { 20011, 2 })
    local channels = audio.load(path, { mono = false })
    assert.equal((stored:transpose(1, 2) / 32768):to_bytes(), channels:to_bytes())
    local slower = audio.load(path, { mono = false, rate = 8000 })
    assert.equal(audio.resample(channels[2], 48000, 8000):to_bytes(), slower[2]:to_bytes())
    assert.equal(audio.resample(channels, 48000, 8000):to_bytes(), slower:to_bytes())
    assert.same({ 1, 20011 }, audio.load(files:path "clean/mp3-mono", { mono = false }).shape)
    raises({ "max_samples" }, audio.load, path, { mono = false, max_samples = 40021 })
  end)

  it("refuses a file that is damaged in the middle", function()
    for _, name in ipairs { "flac", "vorbis", "opus", "mp3" } do
      local bytes = files:read("clean/" .. name)
      refuses(patch(bytes, #bytes // 2, ("\0"):rep(1500)), "corrupt")
    end
    for _, name in ipairs { "flac", "vorbis", "opus" } do
      local bytes = files:read("clean/" .. name)
      for at = #bytes * 3 // 4, 200, -(#bytes // 9) do
        refuses(patch(bytes, at, "oops"), "corrupt")
      end
    end
  end)

  it("names other causes", function()
    refuses("", "empty")
    refuses(files:read "empty.wav", "no samples")
    refuses(files:read "nan.wav", "sample 3 is not finite")
    refuses(("\1\2"):rep(9000), "unknown format")
    refuses("version https://git-lfs.github.com/spec/v1\n", "Git LFS")
    raises({ files:path "none.wav", "No such file" }, audio.load, files:path "none.wav")
  end)

  it("lets no library print", function()
    local mp3 = files:read "clean/mp3"
    for _, bytes in ipairs { mp3:sub(1, 30), patch(mp3, 2000, ("x"):rep(1500)) } do
      local script = "io.write(tostring(pcall(require 'tensa.audio'.load, %q)))"
      local path = files:write("a.mp3", bytes)
      assert.equal("false", fixtures.run("lua5.4", "-e", script:format(path)))
    end
  end)

  it("checks its arguments", function()
    local path = files:path "clean/flac"
    raises({ "rate", "positive", "0" }, audio.load, path, { rate = 0 })
    raises({ "rate", "integer", "2.5" }, audio.load, path, { rate = 2.5 })
    raises({ "from 48000 Hz to 16 Hz" }, audio.load, path, { rate = 16 })
    raises({ "start", "at least 0" }, audio.load, path, { start = -1 })
    raises({ "duration", "positive" }, audio.load, path, { duration = 0 / 0 })
    raises({ "unknown option", "rate" }, audio.load, path, { sr = 16000 })
    raises({ "the path must be a string" }, audio.load)
  end)
end)
