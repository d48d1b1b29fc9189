local fixtures = require "spec.media.fixtures"
local image = require "tensa.image"
local process = require "spec.support.process"
local tensa = require "tensa"

local raises, patch = fixtures.raises, fixtures.patch

describe("image.load", function()
  local files
  lazy_setup(function() files = fixtures.make "make_images.py" end)
  lazy_teardown(function() files:remove() end)

  local function check(...) files:check_pixels(...) end

  for _, group in ipairs { "jpeg", "png", "webp", "orientation", "quirk" } do
    it("gives the reference pixels in every mode: " .. group, function()
      for _, name in ipairs(files:group(group)) do
        local path = files:path(name)
        check(image.load(path), name, "rgb")
        check(image.load(path, { exif = false }), name, "stored")
        for _, mode in ipairs { "rgb", "gray", "rgba" } do
          check(image.decode(files:read(name), { mode = mode }), name, mode)
        end
      end
    end)
  end

  it("keeps 16 bits, and scales smaller depths to them", function()
    local options = { mode = "rgba", dtype = "uint16" }
    for _, name in ipairs(files:group "png") do
      if name:find "depth" then check(image.load(files:path(name), options), name, "rgba16") end
    end
  end)

  it("weighs 16-bit colours as it does 8-bit ones", function()
    local path = files:path "png/type2-depth16"
    local colors = image.load(path, { dtype = "uint16" })[1]:to_table()
    local gray = image.load(path, { dtype = "uint16", mode = "gray" })
    assert.equal("uint16", gray.dtype)
    for x, rgb in ipairs(colors) do
      local luma = (19595 * rgb[1] + 38470 * rgb[2] + 7471 * rgb[3] + 32768) >> 16
      assert.equal(luma, gray[{ 1, x, 1 }])
    end
  end)

  it("goes by content, under any name", function()
    local path = files:write([[l'été "写真" %s.PNG]], files:read "jpeg/rgb")
    check(image.load(path), "jpeg/rgb", "rgb")
  end)

  it("reads a pipe", function()
    local script = [[cat "$1" | lua5.4 -e 'print(require "tensa.image".load "/dev/stdin".size)']]
    local output = fixtures.run("sh", "-c", script, "sh", files:path "png/type6-depth16")
    assert.equal(37 * 53 * 3, tonumber(output))
  end)

  it("refuses a file cut anywhere in its pixels, and keeps no memory", function()
    collectgarbage()
    local live = tensa.memory().live
    for _, name in ipairs {
      "jpeg/sampled-2x2", "jpeg/progressive", "jpeg/arithmetic", "png/palette4-trns",
      "webp/lossy-RGBA", "webp/lossless-RGB",
    } do
      local bytes = files:read(name)
      for length = #bytes - (name:find "png" and 24 or 4), 12, -7 do
        raises({ "image.decode: ", "truncated" }, image.decode, bytes:sub(1, length))
      end
    end
    assert.equal(live, tensa.memory().live)
  end)

  it("refuses a progressive JPEG that is cut between two scans", function()
    local jpeg = files:read "jpeg/progressive"
    raises({ "truncated" }, image.decode, jpeg:match "^(.*)\xff\xc4")
  end)

  it("gives the pixels that are there with truncated = true", function()
    for name, filling in pairs { ["jpeg/rgb"] = 128, ["png/type2-depth8"] = 0 } do
      local bytes = files:read(name)
      local whole, cut = image.decode(bytes), bytes:sub(1, #bytes * 2 // 3)
      raises({ "truncated = true" }, image.decode, cut)
      local part = image.decode(cut, { truncated = true })
      assert.equal(whole:slice { 1, 8 }:to_bytes(), part:slice { 1, 8 }:to_bytes())
      assert.same({ filling, filling }, { part[-1]:min(), part[-1]:max() })
    end
    local webp = files:read "webp/lossy-RGB"
    local part = image.decode(webp:sub(1, -100), { truncated = true, mode = "rgba" })
    assert.equal(image.decode(webp, { mode = "rgba" })[1]:to_bytes(), part[1]:to_bytes())
    assert.same({ 0, 0, 0, 255 }, part[{ -1, -1 }]:to_table())
  end)

  it("refuses damaged data, with the path and the cause", function()
    local jpeg, png = files:read "jpeg/restarts", files:read "png/palette8-trns"
    local webp = files:read "webp/lossless-RGB"
    for _, case in ipairs {
      { jpeg:sub(1, -200) .. "\xff\xd9", "premature end of data" },
      { jpeg:sub(1, -200) .. ("\0"):rep(5000), "truncated" },
      { (jpeg:gsub("\xff\xd0", "\xff\xd3")), "instead of RST" },
      { patch(png, #png - 100, "oops"), "cannot decode the PNG" },
      { patch(png, png:find "tRNS" + 6, "oops"), "tRNS: CRC error" },
      { patch(webp, 26, ("\xff"):rep(40)), "cannot decode the WebP" },
      { "", "empty file" },
    } do
      local path = files:write("bad.jpg", case[1])
      raises({ "image.load: " .. path .. ": ", case[2] }, image.load, path)
    end
    raises({ files:path "none.png", "No such file" }, image.load, files:path "none.png")
    raises({ files.folder, "Is a directory" }, image.load, files.folder)
  end)

  it("names a format that it does not read", function()
    for _, name in ipairs(files:group "other") do
      local fragments = { "expected a JPEG, PNG, WebP", name:match "%u+$" }
      raises(fragments, image.decode, files:read(name))
    end
    for name, bytes in pairs {
      ["JPEG XL"] = "\0\0\0\12JXL \r\n\x87\n",
      SVG = '<?xml version="1.0"?>\n<svg width="1"/>',
      HTML = "\n<!DOCTYPE html>\n<title>404</title><svg/>",
      ["Git LFS"] = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
      WAV = "RIFF\4\0\0\0WAVE",
      unknown = ("\1\2"):rep(20),
    } do
      raises({ name }, image.decode, bytes)
    end
  end)

  it("applies the pixel limit", function()
    for _, name in ipairs { "jpeg/rgb", "png/palette1", "webp/lossy-RGB" } do
      local path = files:path(name)
      check(image.load(path, { max_pixels = 37 * 53 }), name, "rgb")
      raises({ "53 x 37", "1960", "max_pixels" }, image.load, path, { max_pixels = 1960 })
    end
    local jpeg = files:read "jpeg/arithmetic"
    local huge = patch(jpeg, jpeg:find "\xff\xc9" + 5, string.pack(">I2I2", 60000, 60000))
    raises({ "60000 x 60000", "500000000" }, image.decode, huge)
  end)

  it("refuses a size that the file cannot hold", function()
    local jpeg = files:read "jpeg/rgb"
    local huge = patch(jpeg, jpeg:find "\xff\xc0" + 5, string.pack(">I2I2", 20000, 20000))
    raises({ "cannot hold 20000 x 20000" }, image.decode, huge)
    raises({ "cannot hold 20000 x 20000" }, image.load, files:path "huge-header.png")
  end)

  it("allocates nothing for a PNG chunk that is longer than the file", function()
    image.save(files:path "small.png", tensa.zeros({ 1, 1 }, "uint8"))
    local header = files:read "small.png":sub(1, 33)
    for _, kind in ipairs { "tEXt", "zTXt", "iTXt" } do
      local output = process.run(([[
        print(pcall(require "tensa.image".decode, %q))
        print(io.open "/proc/self/status":read "a":match "VmHWM:%%s*(%%d+)")
      ]]):format(header .. string.pack(">I4", 500000000) .. kind .. "key"))
      local peak_kilobytes = tonumber(output:match "truncated\n(%d+)")
      assert.is_true(peak_kilobytes < 100000, output)
    end
  end)

  it("lets no library print", function()
    local script = [[
      local image = require "tensa.image"
      for path in io.popen("find " .. os.getenv "FOLDER" .. "/quirk -type f"):lines() do
        image.load(path)
        pcall(image.decode, io.open(path):read(900))
        io.write "."
      end]]
    local output = fixtures.run("env", "FOLDER=" .. files.folder, "lua5.4", "-e", script)
    assert.equal(("."):rep(#files:group "quirk"), output)
  end)

  it("checks its arguments", function()
    raises({ "mode", "rgb, gray, rgba", '"grey"' }, image.load, "a.png", { mode = "grey" })
    raises({ "dtype", "uint8, uint16", "float32" }, image.load, "a.png", { dtype = "float32" })
    raises({ "exif", "boolean" }, image.load, "a.png", { exif = 0 })
    raises({ "max_pixels", "positive" }, image.load, "a.png", { max_pixels = 0 })
    raises({ "unknown option", "size" }, image.load, "a.png", { size = 3 })
    raises({ "the path", "zero byte" }, image.load, "a\0.png")
    raises({ "image.decode: the bytes must be a string" }, image.decode, 7)
  end)
end)
