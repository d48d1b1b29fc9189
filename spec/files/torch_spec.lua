-- The files in spec/files/torch are PyTorch's own output, from make_torch.py.
local capped = require "spec.limits.capped"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

local function recorded(name)
  local file <close> = assert(io.open("spec/files/torch/" .. name, "rb"))
  return file:read "a"
end

local BASE = { { 0, 1, 2, 3 }, { 4, 5, 6, 7 }, { 8, 9, 10, 11 } }
local VALUES = {
  ["model.weight"] = BASE,
  ["model.tied"] = BASE,
  ["model.turned"] = { { 0, 4, 8 }, { 1, 5, 9 }, { 2, 6, 10 }, { 3, 7, 11 } },
  ["model.corner"] = { { 5, 7 }, { 9, 11 } },
  ["model.expanded"] = { { 11, 11 }, { 11, 11 } },
  ["model.empty"] = { {}, {}, {} },
  ["model.noted"] = { 7, 8 },
  ["model.conjugated"] = { { re = 1, im = -2 } },
  ["model.negated"] = { -2 },
  ["state.0.0"] = true,
}
local METADATA = {
  epoch = "3",
  seed = "0x00ffffffffffffffff",
  ["options.betas"] = "(0.9, 1e-08)",
  ["options.name"] = "é",
  ["options.dtype"] = "torch.float16",
  ["options.decay"] = "None",
}

local function values_of(tensors)
  local values = {}
  for name, tensor in pairs(tensors) do values[name] = tensor:to_table() end
  return values
end

local function check_reader(path)
  local file <close>, tensors = tensa.open(path), {}
  for _, name in ipairs(file:keys()) do tensors[name] = file:get(name) end
  assert.same(VALUES, values_of(tensors))
  assert.same(METADATA, file.metadata)
end

describe("a PyTorch file", function()
  local at = scratch.each(before_each, after_each)

  local function copy(name) return at:write(name, recorded(name)) end

  -- In the old format.
  local function pickled(operations, keys, storages)
    return at:write("x.pt", "\x80\2\x8a\n\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.K\1.}."
      .. operations .. ".]" .. (keys or "") .. "." .. (storages or ""))
  end

  local function rezip(name, change)
    copy(name)
    at:python(([[
with zipfile.ZipFile(%q) as old, zipfile.ZipFile("x.pt", "w", zipfile.ZIP_DEFLATED) as new:
    for name in old.namelist():
        data = old.read(name)
        %s
        new.writestr(name, data)]]):format(name, change))
    return at "x.pt"
  end

  for _, name in ipairs { "checkpoint.pt", "old.bin", "protocol_4.pth" } do
    it("gives nested tensors by name, and other values as metadata: " .. name, function()
      assert.same(VALUES, values_of(tensa.load(copy(name))))
      check_reader(at(name))
      assert.same({ "", "", 0 }, { at:tensa("convert", name, "out.safetensors") })
      check_reader(at "out.safetensors")
    end)
  end

  it("is read under the other names that checkpoints are given", function()
    for name, original in pairs { ["last.ckpt"] = "checkpoint.pt", ["best.pth.tar"] = "old.bin" } do
      assert.same(VALUES, values_of(tensa.load(at:write(name, recorded(original)))))
      check_reader(at(name))
      assert.matches("model.weight", (at:tensa("info", name)), 1, true)
      assert.same({ "", "", 0 }, { at:tensa("convert", name, "out.safetensors") })
      check_reader(at "out.safetensors")
      fails("can only be read", tensa.save, at(name), { x = tensa.zeros(1) })
    end
  end)

  it("is read after it has been zipped again with compression", function()
    check_reader(rezip("checkpoint.pt", "pass"))
  end)

  it("keeps storages shared in one load, and apart in each get", function()
    local tensors, file <close> = tensa.load(copy "checkpoint.pt"), tensa.open(at "checkpoint.pt")
    tensors["model.weight"]:set(1, 2, -1)
    assert.equal(-1, tensors["model.turned"]:get(2, 1))
    assert.same({ 1, 4 }, tensors["model.turned"].strides)
    file:get "model.tied":set(1, 2, -1)
    assert.same(BASE, file:get "model.tied":to_table())
  end)

  it("reads a matrix a few times for all of its columns, and not once for each", function()
    local rows, count = 4000, 100
    local matrix = tensa.range(1, rows * count):cast "int32":reshape(rows, count)
    local columns = {}
    for column = 1, count do
      columns[column] = "ctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\nIntStorage\n"
        .. ("U\1kU\3cpuJ%stQK%sJ%s\x85K%s\x85tR"):format(("<i4"):pack(matrix.size),
          string.char(column - 1), ("<i4"):pack(rows), string.char(count))
    end
    local path = pickled("](" .. table.concat(columns) .. "e", "U\1ka",
      ("<i8"):pack(matrix.size) .. matrix:to_bytes())
    local function bytes_read()
      local counts <close> = assert(io.open "/proc/self/io")
      return tonumber(counts:read "a":match "rchar: (%d+)")
    end
    local file <close>, before = tensa.open(path), bytes_read()
    for _, name in ipairs(file:keys()) do
      local expected = matrix:permute(2, 1)[tonumber(name) + 1]
      file:get(name):assign(0)
      assert.is_true(file:get(name):equal(expected), name)
    end
    assert.equal(count, #file:keys())
    assert.is_true(bytes_read() - before < 3 * 4 * matrix.size)
  end)

  it("holds every dtype, or one bare tensor", function()
    local count = 0
    for dtype, tensor in pairs(tensa.load(copy "dtypes.pt")) do
      assert.equal(dtype, tensor.dtype)
      assert.same(dtype == "bool" and { 1, 1 } or { 2, 4 }, tensor:cast "int8":to_table())
      count = count + 1
    end
    assert.equal(20, count)
    assert.same(BASE[2], tensa.load(copy "row.pt"):to_table())
    assert.equal("row  float32  {4}\n1 tensor, 4 elements, 16 B\n", (at:tensa("info", "row.pt")))
  end)

  it("may be a shard of an index", function()
    copy "old.bin"
    copy "dtypes.pt"
    local index = at:write("pytorch_model.bin.index.json",
      '{"weight_map": {"model.tied": "old.bin", "int8": "dtypes.pt"}}')
    assert.same({ ["model.tied"] = BASE, int8 = { 2, 4 } }, values_of(tensa.load(index)))
    at:write("pytorch_model.bin.index.json", '{"weight_map": {"absent": "old.bin"}}')
    fails("which lacks it", tensa.open, index)
  end)

  it("takes Python 2's strings and ordered dicts", function()
    local path = pickled "ccollections\nOrderedDict\n]](U\1aK\7ea\x85R"
    assert.same({ a = "7" }, tensa.open(path).metadata)
  end)

  it("cannot be written", function()
    fails("PyTorch's files can only be read", tensa.save, at "x.pt", {})
  end)

  it("is refused by the name of what it needs, and nothing is run", function()
    fails([[it needs Python's "argparse.Namespace"]], tensa.load, copy "namespace.pt")
    local command = string.pack("<s4", "touch " .. at "ran")
    fails('"os.system"', tensa.load, pickled("cos\nsystem\nX" .. command .. "\x85R"))
    fails('"builtins.eval"', tensa.load, pickled "\x8c\8builtins\x8c\4eval\x93")
    fails("the pickle operation INST", tensa.load, pickled "(ios\nsystem\n")
    fails("it is a Python pickle", tensa.load, at:write("x.pt", "\x80\4\x95\0\0\0\0\0\0\0\0}."))
    assert.equal("namespace.pt x.pt", at:list())
  end)

  it("names what is wrong with it", function()
    for change, cause in pairs {
      ['if name.endswith("data/0"): continue'] = 'storage "0" is missing',
      ['if name.endswith("data/0"): data = data[:-1]'] = 'storage "0" has only 47 bytes',
      ['if name.endswith("byteorder"): data = b"big"'] = "big-endian",
      ['data = data.replace(b"QK\\4", b"QK\\11")'] = "reaches past the end of its storage",
    } do
      fails(cause, tensa.open, rezip("row.pt", change))
    end
    local damaged = recorded "row.pt":gsub(("<f"):pack(11), ("<f"):pack(12))
    fails("CRC", tensa.load, at:write("x.pt", damaged))
    fails("more than max_header_bytes (99)", tensa.open, copy "old.bin", { max_header_bytes = 99 })
    for _, name in ipairs { "old.bin", "row.pt" } do
      for length = 0, #recorded(name) - 1, 7 do
        local _, cause = pcall(tensa.load, at:write(name, recorded(name):sub(1, length)))
        assert(cause:find "truncated" or cause:find "not a PyTorch file", cause)
      end
    end
  end)

  it("cannot stand for much more than it holds, in 2 GB #capped", function()
    local function refuses(cause, path)
      capped.refuses(at, cause, ("tensa.load %q"):format(path))
    end
    refuses("holds itself", pickled "]q\0h\0a")
    refuses("too many times over", pickled("]" .. ("q\0h\0\x86"):rep(60)))
    refuses("truncated", pickled "X\xff\xff\xff\xff")
    refuses("repeats its 1 stored elements", rezip("row.pt",
      [[data = data.replace(b"K\4\x85", b"J\0\0\0\x40\x85").replace(b"K\1\x85", b"K\0\x85")]]))
  end)
end)
