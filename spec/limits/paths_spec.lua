local capped = require "spec.limits.capped"
local scratch = require "spec.files.scratch"

local CONFIG = '{"image_processor_type": "ViTImageProcessor"}'

describe("a path that is not a file, in 2 GB, #capped", function()
  local at = scratch.each(before_each, after_each)

  it("is refused for tensors", function()
    for _, extension in ipairs { "npy", "npz", "safetensors", "safetensors.index.json" } do
      at:shell(("mkfifo p.X && ln -s /dev/zero z.X && mkdir f.X"):gsub("X", extension))
      capped.refuses(at, "not a regular file", ("tensa.load 'p.%s'"):format(extension))
      capped.refuses(at, "not a regular file", ("tensa.open 'z.%s'"):format(extension))
      capped.refuses(at, "a folder", ("tensa.load 'f.%s'"):format(extension))
    end
    at:write("a.safetensors.index.json", '{"weight_map": {"a": "p.safetensors"}}')
    capped.refuses(at, "not a regular file", "tensa.load 'a.safetensors.index.json'")
    capped.refuses(at, "not a regular file", "tensa.save('p.npy', tensa.ones { 1 })")
  end)

  it("does not stall a save that would take its name for a shard", function()
    at:shell "mkfifo a-00001-of-00001.safetensors"
    capped.gives(at, "nil", "tensa.save('a.safetensors.index.json', { a = tensa.ones { 1 } })")
    assert.matches("a-00001-of-00001.2.safetensors", at:list(), 1, true)
  end)

  it("is refused for media and configs if it is a device or a folder", function()
    for _, load in ipairs { "image.load", "audio.load", "preprocess.from_config" } do
      capped.refuses(at, "/dev/zero: it is a device", load .. " '/dev/zero'")
    end
    capped.refuses(at, "Is a directory", "image.load '.'")
    capped.refuses(at, "Is a directory", "audio.load '.'")
  end)

  it("is refused if it is a pipe without a writer", function()
    at:shell "mkfifo preprocessor_config.json"
    capped.refuses(at, "nothing writes to", "audio.load 'preprocessor_config.json'")
    capped.refuses(at, "nothing writes to", "preprocess.from_config '.'")
  end)

  it("is read if it is a pipe with a slow writer", function()
    capped.gives(at, "processor vit on cpu", "preprocess.from_config '/dev/stdin'",
      ("{ sleep 0.7; echo '%s'; }"):format(CONFIG))
  end)

  it("is refused if it is a pipe without an end", function()
    capped.refuses(at, "at most 100000000 bytes", "preprocess.from_config '/dev/stdin'",
      "cat /dev/zero")
    capped.refuses(at, "unknown format", "image.load '/dev/stdin'", "cat /dev/zero")
  end)

  it("is refused as a list of inputs if it has no lines", function()
    local function listing(path)
      return scratch.command("preprocess", "--preset", "yolo", "--list", path, "-o", "out")
    end
    capped.command_refuses(at, "line 1 has a zero byte", listing "/dev/zero")
    capped.command_refuses(at, "line 2 has more than 1048576 bytes",
      "{ echo a; tr '\\0' a </dev/zero; } | " .. listing "-")
    capped.command_refuses(at, "Is a directory", listing ".")
  end)
end)

describe("a pipe of media #large", function()
  local at = scratch.each(before_each, after_each)

  it("ends after 4 GiB", function()
    local _, errors = at:shell [[{ printf fLaC; cat /dev/zero; } |
      lua5.4 -e 'require "tensa.audio".load "/dev/stdin"']]
    assert.matches("more than 4 GiB", errors)
  end)
end)
