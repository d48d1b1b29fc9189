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
      report()
      pcall(image.decode, "")
      report()
      pcall(audio.load, "")
      report()]]
    assert.equal("| jpeg png webp exif | jpeg png webp exif sndfile mpg123 soxr | ", output)
  end)

  it("give the loader's reason when a built module does not load", function()
    local output = lua [[
      local tensa, image = require "tensa", require "tensa.image"
      pcall(tensa.load, "")
      package.cpath = "/dev/null"
      print(pcall(function() image.load "a.png" end))
      print(pcall(tensa.save, "a.npz", {}))]]
    assert.matches("load: a library for image files did not load %([^\n]*libjpeg%-dev", output)
    assert.matches("a.npz: a library for .npz files did not load %([^\n]*libzip%-dev", output)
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
