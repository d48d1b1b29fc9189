local data = require "tensa.data"
local scratch = require "spec.files.scratch"

local fails = scratch.fails

describe("data.folder", function()
  local at = scratch.each(before_each, after_each)

  local function listed(...)
    local lines = {}
    for position, file in ipairs((data.folder(...))) do
      lines[position] = ("%s %s %d"):format(file.path:sub(#at "" + 1), file.class, file.label)
    end
    return lines
  end

  it("orders and labels images as torchvision's ImageFolder does", function()
    at:shell [[mkdir -p cat/a cat/a-b cat/a/c Dog .cache
      touch loose.jpg cat/z.JPG cat/a/c/1.png \
      cat/a/2.png cat/a-b/3.png cat/Thumbs.db cat/._z.JPG Dog/4.heic .cache/5.jpg]]
    assert.same({
      "Dog/4.heic Dog 0", "cat/z.JPG cat 1", "cat/a/2.png cat 1", "cat/a-b/3.png cat 1",
      "cat/a/c/1.png cat 1",
    }, listed(at ""))
    assert.same({ "Dog", "cat" }, select(2, data.folder(at "")))
    assert.same({ "cat/Thumbs.db cat 1" }, listed(at "", { extensions = { ".DB" } }))
  end)

  it("takes every file where none is media", function()
    at:shell "mkdir neg pos && touch neg/1.txt pos/2.txt"
    assert.same({ "neg/1.txt neg 0", "pos/2.txt pos 1" }, listed(at ""))
    fails("has no files in class folders", data.folder, at "pos")
    fails("No such file", data.folder, at "absent")
  end)
end)

describe("data.tar", function()
  local at = scratch.each(before_each, after_each)

  local function write(name, members, mode)
    at:python(([[
import io, tarfile
with tarfile.open(%q, %q) as archive:
    for name in %q.split():
        info = tarfile.TarInfo(name)
        info.size = len(name.encode())
        archive.addfile(info, io.BytesIO(name.encode()))
]]):format(name, mode or "w", members))
  end

  local function read(paths)
    local samples = {}
    for sample in data.tar(paths) do
      samples[#samples + 1] = sample
    end
    return samples
  end

  it("groups files by their path up to the first dot, in shards of any compression", function()
    write("s-09.tar", "./a.JPG ./._a.JPG ./a.seg.png v1.0/é.cls")
    write("s-10.tar", "b.txt", "w:gz")
    write("s-11.tar", "")
    assert.same({
      { key = "a", jpg = "./a.JPG", ["seg.png"] = "./a.seg.png" },
      { key = "v1.0/é", cls = "v1.0/é.cls" },
      { key = "b", txt = "b.txt" },
    }, read(at "s-{09..11}.tar"))
    at:shell "cat s-09.tar s-09.tar >both.tar"
    assert.equal(4, #read(at "both.tar"))
  end)

  it("serves a loader for many epochs, shuffled", function()
    write("1.tar", "1.x 2.x 3.x 4.x 5.x 6.x")
    write("2.tar", "7.x 8.x 9.x")
    local loader = data.loader(data.tar { at "1.tar", at "2.tar" }, function(sample)
      return { n = tonumber(sample.key) }
    end, { batch_size = 9, shuffle = true })
    local first, second = loader:epoch()().n, loader:epoch()().n
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 8, 9 }, second:sort():to_table())
    assert.is_false(first:equal(second))
    loader:close()
  end)

  it("names a shard that would lose a file", function()
    write("twice.tar", "a.x a.X")
    fails('twice.tar: the sample "a" would have "x" twice', read, at "twice.tar")
    at:shell [[head -c 5000 /dev/zero >a.x && ln -s a.x b.x && tar cf link.tar b.x
      tar cf - a.x | head -c 2000 >cut.tar && echo text >text.tar]]
    fails('"b.x" is a link', read, at "link.tar")
    fails("cut.tar: not a whole tar archive", read, at "cut.tar")
    fails("text.tar: not a whole tar archive", read, at "text.tar")
    fails("absent.tar: no such file", data.tar, at "absent.tar")
  end)
end)
