local capped = require "spec.limits.capped"
local fixtures = require "spec.media.fixtures"
local image = require "tensa.image"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local raises = fixtures.raises

describe("image.load, beyond JPEG, PNG and WebP,", function()
  local files
  lazy_setup(function() files = fixtures.make "make_other_images.py" end)
  lazy_teardown(function() files:remove() end)

  local ONE_OF_EACH = {
    "tiff/RGB-tiff_lzw", "tiff/L-raw", "gif/plain", "bmp/RGB", "bmp/runs-8", "netpbm/RGB",
    "netpbm/text-255", "lossless.heic", "avif/turn-1",
  }

  for _, group in ipairs { "tiff", "gif", "bmp", "netpbm", "avif" } do
    it("gives the reference pixels in every mode: " .. group, function()
      for _, name in ipairs(files:group(group)) do
        files:check_pixels(image.load(files:path(name), { exif = false }), name, "stored")
        for _, mode in ipairs { "rgb", "gray", "rgba" } do
          files:check_pixels(image.decode(files:read(name), { mode = mode }), name, mode)
        end
      end
    end)
  end

  it("gives a HEIC's pixels, which its encoder rounds by a level", function()
    local function load(name) return image.load(files:path(name), { mode = "rgba" }) / 1 end
    assert.near(0, (load "lossless.heic" - load "source.png"):abs():max(), 1)
  end)

  it("keeps 16 bits", function()
    local name = "tiff/deep-planar-tiles"
    local pixels = image.load(files:path(name), { mode = "rgba", dtype = "uint16" })
    files:check_pixels(pixels, name, "rgba16")
  end)

  it("lays an image over a background", function()
    local path = files:path "transparent.png"
    for _, mode in ipairs { "rgb", "gray", "rgba" } do
      local pixels = image.load(path, { mode = mode, background = { 255, 128, 7 } })
      files:check_pixels(pixels, "transparent.png", mode)
    end
    local deep = image.encode(tensa.tensor({ { { 1000, 0 }, { 1000, 65535 } } }, "uint16"))
    local laid_over = image.decode(deep, { background = 255, dtype = "uint16", mode = "gray" })
    assert.same({ 65535, 1000 }, laid_over:flatten():to_table())
    for _, background in ipairs { 256, -1, { 1, 2 }, "white" } do
      raises({ "background" }, image.load, path, { background = background })
    end
  end)

  it("refuses a file that is cut in its pixels, and keeps no memory", function()
    collectgarbage()
    local live = tensa.memory().live
    for _, name in ipairs(ONE_OF_EACH) do
      local bytes = files:read(name)
      for length = #bytes * 9 // 10, 30, -(#bytes // 9) do
        raises({ "image.decode: ", "truncated" }, image.decode, bytes:sub(1, length))
      end
    end
    assert.equal(live, tensa.memory().live)
  end)

  it("gives the rows that are there with truncated = true", function()
    for name, row in pairs { ["gif/plain"] = 1, ["bmp/RGB"] = -1, ["netpbm/RGB"] = 1 } do
      local bytes = files:read(name)
      local part = image.decode(bytes:sub(1, -500), { truncated = true })
      assert.equal(image.decode(bytes)[row]:to_bytes(), part[row]:to_bytes(), name)
      assert.equal(0, part[-row]:max(), name)
    end
  end)

  it("refuses a TIFF whose pixels would be lost or made up", function()
    raises({ "measurements such as 0.5" }, image.load, files:path "floats.tif")
    raises({ "truncated" }, image.load, files:path "missing-strip.tif")
  end)

  it("applies the pixel limit", function()
    for _, name in ipairs(ONE_OF_EACH) do
      raises({ "53 x 37", "max_pixels" }, image.load, files:path(name), { max_pixels = 1960 })
    end
    for _, name in ipairs(files:group "large") do
      raises({ "limit of 500000000" }, image.load, files:path(name))
    end
  end)

  describe("in 2 GB, #capped", function()
    local at = scratch.each(setup, teardown)

    -- AVIF is left out, since dav1d prints about damage.
    it("gives pixels or an error for a changed byte, and prints nothing", function()
      capped.gives(at, "true", ([[(function(...)
        local refused = 0
        for _, name in ipairs { "%s" } do
          local bytes = io.open(%q .. name):read "a"
          for step = -40, 80 do
            local at = step * 3 %% #bytes + 1
            local changed = bytes:sub(1, at - 1) .. "\x7f" .. bytes:sub(at + 1)
            local ok, result = pcall(image.decode, changed, { max_pixels = 1e6 })
            assert(ok or result:find "^image.decode: %%C+$", result)
            refused = refused + (ok and 0 or 1)
          end
        end
        return refused > 100
      end)()]]):format(table.concat(ONE_OF_EACH, '", "', 1, #ONE_OF_EACH - 1), files:path ""))
    end)
  end)
end)
