local fixtures = require "spec.media.fixtures"
local image = require "tensa.image"
local tensa = require "tensa"

local raises = fixtures.raises

local function noise(shape, dtype)
  return tensa.random(1):integers(0, 65535, shape):cast(dtype or "uint8")
end

local function pillow(code, ...)
  local prelude = "import io, sys; from PIL import Image; out = sys.stdout.buffer; "
  return fixtures.run(fixtures.python, "-c", prelude .. code, ...)
end

describe("image.save", function()
  local files
  before_each(function() files = fixtures.make() end)
  after_each(function() files:remove() end)

  it("writes the bytes that image.encode gives", function()
    local pixels = noise { 5, 7, 3 }
    image.save(files:path "a.png", pixels)
    image.save(files:path "a.jpg", pixels, { quality = 40 })
    assert.equal(files:read "a.png", image.encode(pixels))
    assert.equal(files:read "a.jpg", image.encode(pixels, "jpeg", { quality = 40 }))
    raises({ "image.encode: ", "png, jpeg", "gif" }, image.encode, pixels, "gif")
  end)

  it("writes PNGs that Pillow reads back", function()
    local code = "i = Image.open(sys.argv[1]); "
      .. "out.write(f'{i.mode} {i.size}'.encode() + i.tobytes())"
    for channels, mode in ipairs { "L", "LA", "RGB", "RGBA" } do
      local pixels = noise { 5, 7, channels }
      image.save(files:path "a.png", pixels)
      assert.equal(mode .. " (7, 5)" .. pixels:to_bytes(), pillow(code, files:path "a.png"))
    end
  end)

  it("writes 16 bits", function()
    local pixels = noise({ 5, 7 }, "uint16")
    image.save(files:path "a.png", pixels)
    local code = "out.write(Image.open(sys.argv[1]).convert('I').tobytes())"
    assert.equal(pixels:cast "int32":to_bytes(), pillow(code, files:path "a.png"))
  end)

  it("writes the JPEG that Pillow writes", function()
    local code = "i = Image.frombytes(sys.argv[1], (30, 20), open(sys.argv[2], 'rb').read()); "
      .. "b = io.BytesIO(); i.save(b, 'JPEG', quality=int(sys.argv[3])); out.write(b.getvalue())"
    for _, case in ipairs { { "RGB", 3 }, { "RGB", 3, 95 }, { "L", 1, 10 } } do
      local pixels = noise { 20, 30, case[2] }
      image.save(files:path "a.jpg", pixels, { quality = case[3] })
      local raw = files:write("raw", pixels:to_bytes())
      assert.is_true(files:read "a.jpg" == pillow(code, case[1], raw, tostring(case[3] or 75)))
    end
  end)

  it("takes any view on any device, and upper-case extensions", function()
    for _, device in ipairs { "cpu", "opencl" } do
      local planes = noise { 3, 9, 8 }:to(device)
      for _, view in ipairs {
        planes:permute(2, 3, 1):reverse(1)[{ { 2, -1, 2 } }],
        planes[{ 1, 1, { 1, 3 } }]:broadcast_to { 4, 5, 3 },
      } do
        for _, extension in ipairs { "PNG", "JPG", "Jpeg" } do
          local plain = tensa.from_bytes(view:to_bytes(), "uint8", view.shape)
          local name, plain_name = "l'été 写真." .. extension, "plain." .. extension:lower()
          image.save(files:path(name), view)
          image.save(files:path(plain_name), plain)
          assert.equal(files:read(plain_name), files:read(name))
        end
      end
    end
  end)

  it("refuses what the format cannot hold, and keeps the old file", function()
    local png, jpeg = files:write("a.png", "old"), files:write("a.jpg", "old")
    raises({ "image.save: " .. png, "float32" }, image.save, png, tensa.zeros { 2, 2 })
    raises({ "{3, 8, 8}" }, image.save, png, noise { 3, 8, 8 })
    raises({ "{4}" }, image.save, png, noise { 4 })
    raises({ "{0, 2}" }, image.save, png, noise { 0, 2 })
    raises({ "65500", "{1, 65501}" }, image.save, jpeg, noise { 1, 65501 })
    raises({ "alpha" }, image.save, jpeg, noise { 2, 2, 4 })
    raises({ "uint16" }, image.save, jpeg, noise({ 2, 2 }, "uint16"))
    raises({ "quality", "101" }, image.save, jpeg, noise { 2, 2 }, { quality = 101 })
    raises({ "the image must be a tensor" }, image.save, jpeg, { 1 })
    raises({ ".png, .jpg or .jpeg" }, image.save, files:path "a.gif", noise { 2, 2 })
    raises({ "no/a.png", "No such file" }, image.save, files:path "no/a.png", noise { 2, 2 })
    assert.equal("oldold", files:read "a.png" .. files:read "a.jpg")
    assert.equal(2, #files:group ".")
  end)

  it("keeps the old file when writing fails", function()
    local script = ([[
      local pixels = require "tensa".random(1):integers(0, 255, { 99, 99 }):cast "uint8"
      print(pcall(require "tensa.image".save, %q, pixels))]]):format(files:write("a.png", "old"))
    local with_size_limit = [[trap "" XFSZ; ulimit -f 1; lua5.4 -e "$1"]]
    local output = fixtures.run("sh", "-c", with_size_limit, "sh", script)
    assert.matches("^false.*File too large", output)
    assert.equal("old", files:read "a.png")
    assert.equal(1, #files:group ".")
  end)
end)
