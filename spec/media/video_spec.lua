local audio = require "tensa.audio"
local capped = require "spec.limits.capped"
local fixtures = require "spec.media.fixtures"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"
local video = require "tensa.video"

local raises, patch = fixtures.raises, fixtures.patch

describe("with FFmpeg,", function()
  local files
  lazy_setup(function() files = fixtures.make "make_videos.py" end)
  lazy_teardown(function() files:remove() end)

  -- `wanted` counts frames from 0, at 25 a second.
  local function check_frames(name, options, wanted)
    local frames, times = video.load(files:path(name), options)
    local all, size = files:read("expected/" .. name), frames[1].size
    assert.equal(#wanted, #frames, name)
    for at, number in ipairs(wanted) do
      assert.near(number / 25, times[at], 1e-9, name)
      assert.is_true(frames[at]:to_bytes() == all:sub(number * size + 1, (number + 1) * size), name)
    end
  end

  describe("video.load", function()
    it("gives the command's frames, upright and in the right colours", function()
      for _, name in ipairs(files:group "video") do
        local frames, times = video.decode(files:read(name))
        local size = name:find "odd" and { 47, 65 } or name:find "[79]0" and { 72, 48 }
          or { 48, 72 }
        assert.same({ 50, size[1], size[2], 3 }, frames.shape, name)
        assert.is_true(frames:to_bytes() == files:read("expected/" .. name), name)
        assert.near(0, (times - tensa.range(0, 49):cast "float64" / 25):abs():max(), 1e-9, name)
      end
    end)

    it("samples by count, by rate and by time", function()
      for _, name in ipairs(files:group "video") do
        check_frames(name, { frames = 4 }, { 0, 12, 25, 37 })
        check_frames(name, { fps = 2, start = 0.5 }, { 12, 25, 37 })
        check_frames(name, { start = 1.16, duration = 0.12 }, { 29, 30, 31 })
      end
      check_frames("video/h264.mp4", { start = 1.92, frames = 4 }, { 48, 48, 49, 49 })
      check_frames("video/h264.mp4", { duration = 0.08, fps = 50 }, { 0, 0, 1, 1 })
      check_frames("video/h264.mp4", { start = 0.05, duration = 0.01 }, { 1 })
    end)

    it("follows uneven timestamps, and an edit list", function()
      local _, times = video.load(files:path "uneven.mkv", { duration = 0.5 })
      assert.same({ 0, 0.04, 0.08, 0.4, 0.44, 0.48 }, times:to_table())
      _, times = video.load(files:path "uneven.mkv", { duration = 0.7, fps = 5 })
      assert.same({ 0, 0.08, 0.4, 0.48 }, times:to_table())
      local edited = video.load(files:path "edited.mp4")
      assert.equal(video.load(files:path "video/h264.mp4", { start = 0.6 }):to_bytes(),
        edited:to_bytes())
    end)

    it("decodes only what it needs", function()
      local bytes = files:read "video/turned-180.mp4"
      local damaged = patch(bytes, #bytes // 3, ("\0"):rep(900))
      raises({ "video.decode: ", "corrupt" }, video.decode, damaged)
      for _, options in ipairs { { start = 1.7 }, { duration = 0.1 }, { fps = 0.55 } } do
        assert.equal(video.decode(bytes, options):to_bytes(),
          video.decode(damaged, options):to_bytes())
      end
    end)

    it("drops a cut last frame, and refuses a greater loss", function()
      assert.equal(49, #video.decode(files:read "video/animated.gif":sub(1, -9)))
      for _, name in ipairs { "h264.mp4", "turned-90.mp4", "open-groups.mkv", "odd-size.webm" } do
        local bytes = files:read("video/" .. name)
        raises({ "truncated" }, video.decode, bytes:sub(1, #bytes // 2))
      end
      for _, name in ipairs { "animated.gif", "full-range.mkv", "no-length.mkv" } do
        local bytes = files:read("video/" .. name)
        raises({ "corrupt" }, video.decode, patch(bytes, #bytes // 2, ("\0"):rep(#bytes // 5)))
      end
    end)

    it("calls an absurd size corrupt, and not a lack of memory", function()
      local bytes = files:read "video/h264.mp4"
      raises({ "corrupt" }, video.decode, patch(bytes, bytes:find "stss" + 8, "\x30\0\0\0"))
    end)

    it("opens no other file", function()
      local movie = files:path "video/h264.ts"
      for _, list in ipairs {
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" .. movie .. "\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile 'video/h264.ts'\n",
      } do
        raises({ "found text" }, video.load, files:write("list.m3u8", list))
        raises({ "audio.decode: " }, audio.decode, "ID3\3\0\0\0\0\0\0" .. list)
      end
    end)

    it("checks its arguments and limits", function()
      local path = files:path "video/h264.mp4"
      raises({ "frames or fps" }, video.load, path, { frames = 1, fps = 1 })
      raises({ "fps", "positive" }, video.load, path, { fps = 0 })
      raises({ "ends at 2 s" }, video.load, path, { start = 2 })
      raises({ "50 frames of 72 x 48", "max_pixels" }, video.load, path, { max_pixels = 172799 })
      raises({ "max_pixels" }, video.load, path, { fps = 1e300 })
      raises({ "max_pixels" }, video.load, path, { frames = math.maxinteger })
      raises({ "has no video" }, video.load, files:path "sound/aac.m4a")
      raises({ "expected a video, found FLAC audio" }, video.load, files:path "sound/blocks.flac")
    end)
  end)

  describe("audio.load", function()
    it("gives the command's samples", function()
      for _, name in ipairs(files:group "sound") do
        local bytes = files:read("expected/" .. name)
        local expected = tensa.from_bytes(bytes, "float32", { #bytes // 8, 2 }):transpose(1, 2)
        local samples, rate = audio.load(files:path(name), { mono = false })
        assert.same({ 48000, expected.shape }, { rate, samples.shape }, name)
        assert.near(0, (samples - expected):abs():max(), name:find "mp3" and 1e-5 or 0, name)
        local part = audio.decode(files:read(name), { start = 1.6, duration = 0.25, mono = false })
        assert.near(0, (part - expected:slice({}, { 76801, 88800 })):abs():max(), 1e-3, name)
      end
    end)

    it("reads a video's sound, if it has any", function()
      assert.near(2 * 16000, #audio.load(files:path "video/h264.mp4", { rate = 16000 }), 400)
      raises({ "has no audio" }, audio.load, files:path "video/odd-size.webm")
    end)

    it("seeks past damage, drops a cut last frame, and refuses a greater loss", function()
      local bytes = files:read "sound/aac.m4a"
      local damaged = patch(bytes, #bytes // 4, ("\0"):rep(900))
      raises({ "corrupt" }, audio.decode, damaged)
      assert.equal(4800, #audio.decode(damaged, { start = 1.8, duration = 0.1 }))
      assert.equal(#audio.decode(bytes) - 1024, #audio.decode(bytes:sub(1, -5)))
      raises({ "truncated" }, audio.decode, bytes:sub(1, #bytes // 2))
    end)
  end)

  describe("a changed byte, in 2 GB, #capped", function()
    local at = scratch.each(setup, teardown)

    it("gives a result or an error, and prints nothing", function()
      capped.gives(at, "true", ([[(function()
        local refused, video = 0, require "tensa.video"
        for _, name in ipairs { "video/h264.mp4", "video/odd-size.webm", "sound/opus.webm" } do
          local bytes = io.open(%q .. name):read "a"
          for at = 1, 1200, 17 do
            local ok, result = pcall((name:find "video" and video or audio).decode,
              bytes:sub(1, at - 1) .. "\x7f" .. bytes:sub(at + 1), { duration = 0.1 })
            assert(ok or result:find "^%%a+.decode: %%C+$", result)
            refused = refused + (ok and 0 or 1)
          end
        end
        return refused > 10
      end)()]]):format(files:path ""))
    end)
  end)
end)
