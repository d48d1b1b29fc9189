local tensa = require "tensa"
local scratch = require "spec.files.scratch"

local fails = scratch.fails

for _, extension in ipairs { ".npy", ".npz", ".safetensors", ".safetensors.index.json" } do
  describe("a " .. extension .. " file", function()
    local at = scratch.each(before_each, after_each)
    local name = "x" .. extension
    local specs = { x = { dtype = "int64", shape = { 2 } } }

    local function save(path, values)
      local t = tensa.tensor(values)
      tensa.save(path, extension == ".npy" and t or { x = t })
    end

    local function read(path)
      local file <close> = tensa.open(path)
      return file:get(file:keys()[1]):to_table()
    end

    local function snapshot()
      return at:list() .. at:shell "cksum *"
    end

    it("may have any name", function()
      local path = at("写真 'a' \"b\" $c %d" .. extension:upper())
      save(path, { 1, 2 })
      assert.same({ 1, 2 }, read(path))
    end)

    it("is replaced only by a commit", function()
      save(at(name), { 1, 2 })
      local before = snapshot()
      do
        local abandoned <close> = tensa.create(at(name), specs)
        abandoned:put("x", tensa.tensor { 3, 4 })
      end
      assert.equal(before, snapshot())
      local writer = tensa.create(at(name), specs)
      fails('missing: "x"', writer.commit, writer)
      fails('no tensor "y" in the specs', writer.put, writer, "y", tensa.tensor { 5, 6 })
      fails("must be int64 {2} as in its spec, got float32 {2}", writer.put, writer, "x",
        tensa.zeros { 2 })
      writer:put("x", tensa.tensor { 5, 6 })
      fails("put already", writer.put, writer, "x", tensa.tensor { 7, 8 })
      assert.same({ 1, 2 }, read(at(name)))
      writer:commit()
      assert.same({ 5, 6 }, read(at(name)))
      fails("the writer is closed", writer.commit, writer)
    end)

    it("survives a save that runs out of room or is killed", function()
      save(at(name), { 1, 2 })
      local before = snapshot()
      local value = extension == ".npy" and "tensa.zeros{1e6}" or "{x = tensa.zeros{1e6}}"
      local command = scratch.command("-e", ("tensa.save(%q, %s)"):format(name, value))
      local _, errors, status = at:shell("trap '' XFSZ; ulimit -f 100; " .. command)
      assert.equal(1, status)
      assert.matches(name .. ": cannot write: File too large", errors, 1, true)
      assert.equal(before, snapshot())
      _, _, status = at:shell("ulimit -c 0; ulimit -f 100; " .. command)
      assert.is_true(status > 1)
      assert.same({ 1, 2 }, read(at(name)))
    end)

    it("is rejected when cut short anywhere", function()
      save(at(name), { 1, 2 })
      local whole = at:read(name):gsub("\n$", "")
      for length = 0, #whole - 1 do
        fails("load: " .. at(name) .. ": ", tensa.load, at:write(name, whole:sub(1, length)))
      end
    end)

    it("is named for what it really is", function()
      for bytes, cause in pairs {
        [""] = "it is an empty file",
        ["version https://git-lfs.github.com/spec/v1\noid sha256:0\n"] = "a Git LFS pointer",
        ["\x89PNG\r\n"] = "a PNG image; image.load is for those",
        ["<!DOCTYPE html>"] = "an HTML page",
        ["\x80\2\x8a\n\x6c\xfc\x9c\x46\xf9\x20"] = "a PyTorch checkpoint",
      } do
        fails(cause, tensa.load, at:write(name, bytes))
      end
    end)

    it("has an adjustable limit on its header", function()
      save(at(name), { 1, 2 })
      fails("more than max_header_bytes (20)", tensa.load, at(name), { max_header_bytes = 20 })
    end)

    it("leaves no descriptor open", function()
      local function count()
        local pipe <close> = assert(io.popen "ls /proc/$PPID/fd | wc -l")
        return pipe:read "n"
      end
      collectgarbage()
      collectgarbage "stop"
      finally(function() collectgarbage "restart" end)
      local before = count()
      for _ = 1, 10 do
        save(at(name), { 1, 2 })
        tensa.load(at(name))
        tensa.create(at(name), specs):close()
        assert.is_false(pcall(tensa.load, at(name), { max_header_bytes = 20 }))
      end
      assert.is_true(count() < before + 5)
    end)
  end)
end

describe("tensor files", function()
  local at = scratch.each(before_each, after_each)
  local t = tensa.tensor { 1, 2 }

  it("keep any name that is text, put in any order", function()
    local names = { "", "../up", '"\\\n', "a.npy", "a", "ü/層😀" }
    for _, path in ipairs { at "x.npz", at "x.safetensors", at "x.safetensors.index.json" } do
      local specs = {}
      for size, name in ipairs(names) do
        specs[name] = { dtype = "int8", shape = { size - 1 } }
      end
      local writer = tensa.create(path, specs)
      for size = #names, 1, -1 do
        writer:put(names[size], tensa.full({ size - 1 }, size, "int8"))
      end
      writer:commit()
      local loaded = tensa.load(path)
      for size, name in ipairs(names) do
        assert.equal(string.char(size):rep(size - 1), loaded[name]:to_bytes())
      end
      fails("must be valid UTF-8", tensa.save, path, { ["\xff"] = t })
      fails("free of zero bytes", tensa.save, path, { ["a\0b"] = t })
      fails("name must be a string, got 1", tensa.save, path, { t })
      os.remove(path)
    end
  end)

  it("keep permissions and write through a link", function()
    at:shell "touch real.npy; chmod 640 real.npy; mkdir in; ln -s ../real.npy in/link.npy"
    tensa.save(at "in/link.npy", t)
    assert.equal("640\n../real.npy\n", (at:shell "stat -c %a real.npy; readlink in/link.npy"))
    assert.same({ 1, 2 }, tensa.load(at "real.npy"):to_table())
  end)

  it("name a format that the extension hides", function()
    at:python [[
np.savez("a", [1])
with zipfile.ZipFile("model.npz", "w") as z: z.writestr("archive/data.pkl", pickle.dumps({}))]]
    fails("not a .npy file: it is a zip archive", tensa.load, at:write("a.npy", at:read "a.npz"))
    fails("PyTorch checkpoint", tensa.load, at "model.npz")
    fails("it is a folder", tensa.load, at.folder)
  end)

  it("reject arguments that they would have to ignore", function()
    fails("save: the path must be a string, got a tensor", tensa.save, t, at "x.npy")
    fails("must end in one of .npy, .npz", tensa.save, at "x.txt", t)
    fails("holds one tensor, got a table", tensa.save, at "x.npy", { t })
    fails("table of tensors by name, got a tensor", tensa.save, at "x.npz", t)
    fails('tensor "n": the value must be a tensor, got 1', tensa.save, at "x.npz", { n = 1 })
    fails("cannot hold metadata", tensa.save, at "x.npz", {}, { metadata = { a = "b" } })
    fails("cannot be compressed", tensa.save, at "x.safetensors", {}, { compress = true })
    fails("ends in .safetensors.index.json", tensa.save, at "x.npz", {}, { max_shard_bytes = 1 })
    fails('unknown option "devise"; the options are device', tensa.load, "x.npy", { devise = 1 })
    fails("float33", tensa.create, at "x.npz", { a = { dtype = "float33", shape = {} } })
    assert.equal("", at:list())
  end)

  it("are read one tensor at a time, until closed", function()
    tensa.save(at "x.safetensors", { small = t, large = tensa.zeros { 1e6 } })
    collectgarbage()
    local before = tensa.memory().live
    local file = tensa.open(at "x.safetensors")
    local small = file:get "small"
    assert.equal(16, tensa.memory().live - before)
    fails('no tensor "big"; the file has "large", "small"', file.get, file, "big")
    file:close()
    assert.same({ 1, 2 }, small:to_table())
    fails("the reader is closed", file.get, file, "small")
  end)

  it("list a reader's or a writer's methods for one that it lacks", function()
    tensa.save(at "x.npz", { a = t })
    local reader <close> = tensa.open(at "x.npz")
    local writer <close> = tensa.create(at "y.npz", {})
    fails('"read"; its methods are close, get, info, keys', function() reader:read() end)
    fails('"write"; its methods are close, commit, put', function() writer:write() end)
  end)

  it("load no library until one is needed, and name the package of a missing one", function()
    local output = at:tensa("-e", [[
      tensa.save("x.npy", tensa.zeros { 1 })
      tensa.load "x.npy"
      local maps = io.open "/proc/self/maps":read "a"
      print(maps:find "libzip", maps:find "libjansson")
      package.cpath = ""
      print(select(2, pcall(tensa.save, "x.npz", {})))
      print(select(2, pcall(tensa.save, "x.safetensors", {})))]])
    assert.matches("^nil\tnil\n.*libzip%-dev.*\n.*libjansson%-dev", output)
  end)
end)
