-- The reference is image.resize of the whole image. Other specs compare both of those with Pillow.
local fixtures = require "spec.media.fixtures"
local image = require "tensa.image"
local tensa = require "tensa"

local raises = fixtures.raises

local HEIGHT, WIDTH = 131, 149
local SAMPLINGS = { "1x1", "2x1", "1x2", "2x2", "4x1", "1x4", "3x2", "4x2", "2x2,2x1,1x2" }
local FILTERS = {
  pillow = { "nearest", "box", "bilinear", "hamming", "bicubic", "lanczos" },
  torchvision = { "nearest", "bilinear", "bicubic", "lanczos" },
  opencv = { "bilinear" },
  tensorflow = { "bilinear" },
}

describe("the option resize of image.load", function()
  local files
  lazy_setup(function()
    files = fixtures.make "make_images.py"
    local noise = tensa.random(1):integers(0, 255, { HEIGHT, WIDTH, 3 }):cast "uint8"
    files:write("noise.ppm", ("P6 %d %d 255\n"):format(WIDTH, HEIGHT) .. noise:to_bytes())
    files:write("scans", "0; 1; 2;")
  end)
  lazy_teardown(function() files:remove() end)

  local function cjpeg(...)
    local command = { "cjpeg", "-outfile", files:path "noise.jpg", ... }
    command[#command + 1] = files:path "noise.ppm"
    fixtures.run(table.unpack(command))
    return files:read "noise.jpg"
  end

  -- With `truncated` the buffer is cleared first, so that an earlier load cannot fill a gap.
  local function check(bytes, whole, size, options)
    options = options or {}
    options.resize, options.truncated = size, true
    if not image.decode(bytes, options):equal(image.resize(whole, size)) then
      error("the pixels differ for " .. require "tensa.json".encode(options))
    end
  end

  -- Each line is the first of a crop, and the last of one.
  local function check_crops(bytes, options)
    local whole = image.decode(bytes, options)
    local height, width = table.unpack(whole.shape)
    for at = -3, math.max(height, width) + 2 do
      for _, crop in ipairs { { 1, 1 }, { 40, 19 } } do
        local size = { height = height, width = width, crop = crop }
        size.offset = { at + 1 - crop[1], width - at }
        check(bytes, whole, size, options)
        size.offset = { at, width - at - crop[2] }
        check(bytes, whole, size, options)
      end
    end
  end

  for _, sampling in ipairs(SAMPLINGS) do
    it("crops a JPEG anywhere: " .. sampling, function()
      check_crops(cjpeg("-sample", sampling))
    end)
  end

  it("crops a JPEG anywhere, however it is coded", function()
    check_crops(cjpeg("-restart", "3B"))
    check_crops(cjpeg "-arithmetic")
    check_crops(cjpeg("-scans", files:path "scans"))
    check_crops(cjpeg("-grayscale", "-sample", "2x2"), { mode = "gray" })
    check_crops(files:read "jpeg/progressive")
    check_crops(files:read "jpeg/cmyk", { mode = "rgba" })
    check_crops(files:read "jpeg/ycck", { mode = "gray" })
  end)

  it("crops the upright image, or else the stored one", function()
    for turn = 0, 9 do
      check_crops(files:read("orientation/JPEG-" .. turn))
    end
    check_crops(files:read "orientation/JPEG-7", { exif = false })
  end)

  it("decodes all that any filter reaches", function()
    local bytes = cjpeg()
    local whole = image.decode(bytes)
    for convention, filters in pairs(FILTERS) do
      for _, filter in ipairs(filters) do
        for _, edge in ipairs { 9, 17, 50, 130, 400 } do
          for _, antialias in ipairs { true, false } do
            local size = { shortest_edge = edge, filter = filter, convention = convention }
            size.crop = { edge // 3, edge // 3 }
            if convention == "torchvision" and filter ~= "lanczos" then
              size.antialias = antialias
            end
            check(bytes, whole, size)
          end
        end
      end
    end
  end)

  it("serves every kind of file", function()
    local size = { shortest_edge = 20, crop = { 8, 30 }, value = 7 }
    for _, group in ipairs { "png", "webp", "orientation", "quirk" } do
      for _, name in ipairs(files:group(group)) do
        local got = image.load(files:path(name), { resize = size })
        assert.is_true(got:equal(image.resize(image.load(files:path(name)), size)), name)
        assert.is_true(got:is_contiguous(), name)
      end
    end
  end)

  it("raises for damage outside the crop as it does without one", function()
    local middle = { resize = { height = HEIGHT, width = WIDTH, crop = { 20, 20 } } }
    for _, sampling in ipairs(SAMPLINGS) do
      local bytes = cjpeg("-sample", sampling, "-restart", "1")
      local damaged = { (bytes:gsub("\xff\xd0", "\xff\xd3", 1)), bytes:sub(1, -20) .. "\xff\xd9" }
      for length = #bytes - 4, 1000, -397 do
        damaged[#damaged + 1] = bytes:sub(1, length)
      end
      for _, file in ipairs(damaged) do
        local is_read, message = pcall(image.decode, file)
        assert.is_false(is_read)
        raises({ message }, image.decode, file, middle)
      end
    end
  end)

  it("checks its options, and keeps no memory", function()
    collectgarbage()
    local live = tensa.memory().live
    for _, name in ipairs { "jpeg/rgb", "png/palette1" } do
      for cause, size in pairs {
        ["resize: the options must be a table"] = 224,
        ["resize: the options must give either"] = { crop = { 2, 2 } },
        ['resize: unknown option "layout"'] = { shortest_edge = 2, layout = "chw" },
        ["resize: filter must be"] = { shortest_edge = 2, filter = "soft" },
        ["each side must be from 1 to"] = { shortest_edge = math.maxinteger, crop = { 2, 2 } },
      } do
        raises({ "image.load: ", cause }, image.load, files:path(name), { resize = size })
      end
    end
    assert.equal(live, tensa.memory().live)
  end)
end)
