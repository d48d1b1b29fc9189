local capped = require "spec.limits.capped"
local fixtures = require "spec.media.fixtures"
local scratch = require "spec.files.scratch"

describe("a media file, in 2 GB, #capped", function()
  local at = scratch.each(setup, teardown)

  setup(function()
    fixtures.run("sh", "-c", 'script=$PWD/$1 && cd "$2" && "$0" "$script"', fixtures.python,
      "spec/limits/make_media.py", at.folder)
  end)

  local function has_shape(shape, name)
    capped.gives(at, shape, ("table.concat(image.load %q.shape, ' ')"):format(name))
  end

  it("cannot claim more pixels than it holds", function()
    for _, name in ipairs { "claims.jpg", "claims-arithmetic.jpg", "claims.png" } do
      capped.refuses(at, "cannot hold 20000 x 20000", ("image.load %q"):format(name))
    end
  end)

  it("has at most max_pixels", function()
    for _, name in ipairs { "large.jpg", "large.png", "large.webp" } do
      capped.refuses(at, "max_pixels", ("image.load %q"):format(name))
    end
    capped.refuses(at, "max_pixels", "preprocess.preset 'imagenet' 'large.webp'")
  end)

  it("has at most 500 scans", function()
    has_shape("8 8 3", "500-scans.jpg")
    capped.refuses(at, "more than 500 scans", "image.load '501-scans.jpg'")
    capped.refuses(at, "more than 500 scans", "image.load 'many-scans.jpg'")
  end)

  it("finds its orientation among any amount of metadata", function()
    has_shape("16 8 3", "markers.jpg")
    has_shape("2 1 3", "comments.png")
    has_shape("1 2 3", "texts.png")
  end)

  it("gives samples in proportion to its size", function()
    capped.gives(at, "true", "#audio.load 'claims.flac' < 1e6")
    capped.refuses(at, "max_samples", "audio.load 'endless.flac'")
    capped.refuses(at, "limit of 153622528", "audio.load('slow.wav', { rate = 16000 })")
    capped.refuses(at, "factor of more than 1024", "audio.load('slow.wav', { rate = 1 << 62 })")
  end)

  it("gives at most max_samples", function()
    capped.gives(at, "98304", "#audio.load('short.flac', { max_samples = 98304 })")
    capped.refuses(at, "limit of 98303", "audio.load('short.flac', { max_samples = 98303 })")
    capped.refuses(at, "limit of 98304",
      "audio.load('short.flac', { max_samples = 98304, rate = 48000 })")
  end)

  it("raises if it is larger than memory", function()
    at:shell "cp claims.jpg hole.jpg && truncate -s 3G hole.jpg"
    capped.refuses(at, "not enough memory", "image.load 'hole.jpg'")
    capped.refuses(at, "not enough memory", "image.load('large.webp', { max_pixels = 1 << 30 })")
    capped.refuses(at, "not enough memory", "image.load('/dev/stdin', { max_pixels = 1 << 30 })",
      "cat large.webp")
  end)
end)
