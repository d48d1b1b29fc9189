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

  for _, group in ipairs { "clean", "quirk" } do
    it("gives the reference samples: " .. group, function()
      for _, name in ipairs(files:group(group)) do
        local bytes = files:read("expected/" .. name)
        local samples, rate = audio.load(files:path(name))
        assert.same({ 48000, "float32" }, { rate, samples.dtype }, name)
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

  it("refuses a truncated file", function()
    for _, name in ipairs(files:group "clean") do
      local bytes = files:read(name)
      for length = #bytes - 2, 12, -(#bytes // 13) do
        refuses(bytes:sub(1, length), "truncated")
      end
    end
    refuses(bare_mp3():sub(1, -20), "truncated")
    refuses(files:read "quirk/tagged-mp3":sub(1, 100), "truncated")
  end)

  it("refuses a file that is damaged in the middle", function()
    for _, name in ipairs { "flac", "vorbis", "opus", "mp3" } do
      local bytes = files:read("clean/" .. name)
      refuses(patch(bytes, #bytes // 2, ("\0"):rep(1500)), "corrupt")
    end
    for _, name in ipairs { "flac", "vorbis", "opus" } do
      local bytes = files:read("clean/" .. name)
      for at = #bytes - 10, 200, -(#bytes // 9) do
        refuses(patch(bytes, at, "oops"), "corrupt")
      end
    end
  end)

  it("names other causes", function()
    refuses("", "empty")
    refuses(files:read "empty.wav", "no samples")
    refuses(files:read "nan.wav", "sample 3 is not finite")
    refuses(files:read "clean/vorbis" .. files:read "clean/opus", "several streams")
    refuses(files:read "other.aiff", "AIFF")
    refuses("\0\0\0\28ftypM4A \0\0\0\0", "M4A")
    refuses("version https://git-lfs.github.com/spec/v1\n", "Git LFS")
    raises({ files:path "none.wav", "No such file" }, audio.load, files:path "none.wav")
  end)

  it("lets no library print", function()
    local mp3 = files:read "clean/mp3"
    for _, bytes in ipairs { mp3:sub(1, 3000), patch(mp3, 2000, ("x"):rep(1500)) } do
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
    raises({ "unknown option", "rate" }, audio.load, path, { sr = 16000 })
    raises({ "the path must be a string" }, audio.load)
  end)
end)
