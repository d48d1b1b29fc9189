local fixtures = require "spec.media.fixtures"

local function lua(script) return fixtures.run("lua5.4", "-e", script) end

describe("the media modules", function()
  it("load their libraries on first use", function()
    local output = lua [[
      local function report()
        local maps = io.open "/proc/self/maps":read "a"
        for _, name in ipairs { "jpeg", "png", "webp", "exif", "sndfile", "mpg123", "soxr" } do
          if maps:find("/lib" .. name) then io.write(name, " ") end
        end
        io.write "| "
      end
      local _, image, audio = require "tensa", require "tensa.image", require "tensa.audio"
      assert(rawget(image, "load") and rawget(audio, "load"))
      report()
      pcall(image.decode, "")
      report()
      pcall(audio.load, "")
      report()]]
    assert.equal("| jpeg png webp exif | jpeg png webp exif sndfile mpg123 soxr | ", output)
  end)

  it("load a plugin only for a file that needs it", function()
    local output = lua [[
      local tensa, image, audio = require "tensa", require "tensa.image", require "tensa.audio"
      local function report()
        local maps = io.open "/proc/self/maps":read "a"
        for _, name in ipairs { "gif", "tiff", "avif", "heif", "avformat" } do
          if maps:find("/lib" .. name) then io.write(name, " ") end
        end
        io.write "| "
      end
      image.decode(image.encode(tensa.zeros({ 8, 8 }, "uint8"), "jpeg"))
      pcall(audio.decode, "\xff\xfb")
      report()
      pcall(image.decode, "GIF89a")
      report()
      package.cpath = ""
      print(pcall(image.decode, "II*\0"))
      print(pcall(audio.decode, "\0\0\0\0ftypM4A "))
      print(pcall(require "tensa.video".load, "a.mp4"))]]
    assert.matches("^| gif | false\t[^\n]*TIFF images[^\n]*libtiff%-dev", output)
    assert.matches("audio.decode: tensa was built without[^\n]*libavformat%-dev", output)
    assert.matches("video.load: tensa was built without[^\n]*libavformat%-dev", output)
  end)

  it("blame the caller's line, on the first call and on later ones", function()
    local output = lua [[
      local image = require "tensa.image"
      for _ = 1, 2 do print(select(2, pcall(function() image.load "absent.png" end))) end]]
    assert.equal(("(command line):2: image.load: absent.png: No such file or directory\n"):rep(2),
      output)
  end)

  it("give the loader's reason when a built module does not load", function()
    local output = lua [[
      local tensa, image = require "tensa", require "tensa.image"
      pcall(tensa.load, "")
      package.cpath = "/dev/null"
      print(pcall(function() image.load "a.png" end))
      print(pcall(tensa.save, "a.npz", {}))]]
    assert.matches("load: a library for image files did not load %([^\n]*libjpeg%-dev", output)
    assert.matches("a.npz: a library for .npz .* did not load %([^\n]*libzip%-dev", output)
  end)

  it("name the packages when they were not built", function()
    local output = lua [[
      local image, audio = require "tensa.image", require "tensa.audio"
      package.cpath = ""
      print(pcall(function() image.load "a.png" end))
      print(pcall(function() audio.load "a.wav" end))
      print(pcall(function() audio.stft(require "tensa".ones { 8 }) end))]]
    assert.matches("image.load: tensa was built without.*libjpeg%-dev", output)
    assert.matches("audio.load: tensa was built without.*libsndfile1%-dev", output)
    assert.matches("audio.stft: tensa was built without.*libkissfft%-dev", output)
  end)
end)
