local tensa = require "tensa"
local scratch = require "spec.files.scratch"

local fails = scratch.fails

local DTYPES = "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 "
  .. "float16 float32 float64 complex64 complex128"

describe(".npy", function()
  local at = scratch.each(before_each, after_each)

  local function npy(header, data)
    return at:write("x.npy", "\x93NUMPY\1\0" .. string.pack("<s2", header) .. (data or ""))
  end

  it("reads every dtype, version, order and byte order, and writes NumPy's own bytes", function()
    at:python(([[
for name in "%s".split():
    a = (np.arange(24).reshape(2, 3, 4) * (3 + 1j if "complex" in name else 3)).astype(name)
    np.save(name, a)
    for version, b in enumerate([np.asfortranarray(a), a.astype(a.dtype.newbyteorder()), a], 1):
        with open(f"{name}{version}.npy", "wb") as file:
            np.lib.format.write_array(file, b, (version, 0))]]):format(DTYPES))
    for dtype in DTYPES:gmatch "%S+" do
      for version = 1, 3 do
        local t = tensa.load(at(dtype .. version .. ".npy"))
        assert.same({ dtype, { 2, 3, 4 }, true }, { t.dtype, t.shape, t:is_contiguous() })
        tensa.save(at "back.npy", t)
        assert.equal(at:read(dtype .. ".npy"), at:read "back.npy")
      end
    end
  end)

  it("holds rank 0, rank 1 and no elements", function()
    at:python 'np.save("a", np.int16(7)); np.save("b", [True]); np.save("c", np.zeros((0, 3)))'
    for name, shape in pairs { a = {}, b = { 1 }, c = { 0, 3 } } do
      local t = tensa.load(at(name .. ".npy"))
      assert.same(shape, t.shape)
      tensa.save(at "back.npy", t)
      assert.equal(at:read(name .. ".npy"), at:read "back.npy")
    end
  end)

  it("saves views larger than one piece in logical order, from any device", function()
    for _, device in ipairs { "cpu", "opencl" } do
      local t = tensa.range(0, 3599999, 1, "int32", device):reshape(3, 2, 600000)
      tensa.save(at "a.npy", t:permute(2, 3, 1):reverse(2))
      tensa.save(at "b.npz", { b = t:reverse(1) })
      assert.equal("True True\n", at:python [[
t = np.arange(3600000).reshape(3, 2, -1)
print(np.array_equal(np.load("a.npy"), t.transpose(1, 2, 0)[:, ::-1]),
      np.array_equal(np.load("b.npz")["b"], t[::-1]))]])
      assert.equal(t.device, tensa.load(at "a.npy", { device = device }).device)
    end
  end)

  it("takes other writers' spelling, and any non-zero byte as true", function()
    local path = npy('{"shape":(3L,),"fortran_order":False,"descr":"b1"}', "\0\2\255")
    assert.equal("\0\1\1", tensa.load(path):to_bytes())
  end)

  it("names what is not a tensor", function()
    at:python [[
np.save("o", np.array([{}])); np.save("d", np.zeros(1, "M8[s]"))
np.save("s", np.zeros(1, "i4,f4"))]]
    fails("load: " .. at "o.npy" .. ": holds a pickled object array", tensa.load, at "o.npy")
    fails("an array of dates", tensa.load, at "d.npy")
    fails("a structured array", tensa.load, at "s.npy")
    fails("cannot hold bfloat16", tensa.save, at "b.npy", tensa.zeros({ 1 }, "bfloat16"))
  end)

  it("checks the header against the file before it allocates", function()
    for shape, cause in pairs {
      ["(1000000000000000,)"] = "truncated: the data needs 4000000000000000 bytes",
      ["(4611686018427387904,)"] = "is too large",
      ["(99999999999999999999,)"] = "not a tuple of sizes",
      ["(-1,)"] = "not a tuple of sizes",
      ["(1,)"] = "4 bytes follow the data",
      ["(" .. ("1,"):rep(17) .. ")"] = "more than 16 axes",
      ["(2,), 'shape': (2,)"] = "shape is given twice",
    } do
      local header = "{'descr': '<f4', 'fortran_order': False, 'shape': " .. shape .. "}"
      fails(cause, tensa.load, npy(header, "12345678"))
    end
    fails("fortran_order is missing", tensa.load, npy "{'descr': '<f4', 'shape': (0,)}")
    fails("version 4.0", tensa.load, at:write("x.npy", "\x93NUMPY\4\0\0\0\0\0"))
  end)
end)

describe(".npz", function()
  local at = scratch.each(before_each, after_each)

  it("reads what NumPy stores and deflates, and the reverse", function()
    at:python [[
arrays = {"é/層 'q'": np.arange(6, dtype=">i2").reshape(2, 3).T, "zeros": np.zeros(10**6)}
np.savez("stored", np.float32(2), **arrays)
np.savez_compressed("deflated", np.float32(2), **arrays)]]
    for name, compress in pairs { stored = false, deflated = true } do
      local tensors = tensa.load(at(name .. ".npz"))
      assert.same({ { 0, 3 }, { 1, 4 }, { 2, 5 } }, tensors["é/層 'q'"]:to_table())
      tensa.save(at "back.npz", tensors, { compress = compress })
      assert.equal(compress, #at:read "back.npz" < 100000)
      assert.equal("True\n", at:python [[
a, b = np.load("stored.npz"), np.load("back.npz")
print(set(a) == set(b) and all(np.array_equal(a[k], b[k]) for k in a))]])
    end
  end)

  it("may be empty", function()
    at:python 'np.savez("theirs")'
    assert.same({}, tensa.load(at "theirs.npz"))
    tensa.save(at "ours.npz", {})
    assert.equal(at:read "theirs.npz", at:read "ours.npz")
  end)

  it("reads the tensors beside a member that is not one", function()
    at:python [[
np.savez("x", good=[1, 2], bad=np.array([{}]))
with zipfile.ZipFile("x.npz", "a") as z: z.writestr("__MACOSX/._good.npy", "x")]]
    local file <close> = tensa.open(at "x.npz")
    assert.same({ "bad", "good" }, file:keys())
    assert.same({ 1, 2 }, file:get "good":to_table())
    fails('tensor "bad": holds a pickled object array', file.get, file, "bad")
    assert.same({ "|O", { 1 } }, { file:info "bad".dtype, file:info "bad".shape })
    at:python [[
with zipfile.ZipFile("x.npz", "a") as z:
    z.writestr("notes.txt", "some text"); z.writestr("more/data.pkl", pickle.dumps({}))
    z.writestr("packed.npy", z.read("good.npy"), zipfile.ZIP_LZMA)]]
    local listing, _, status = at:tensa("info", "x.npz")
    assert.equal(0, status)
    assert.matches("^bad +|O +{1} +unreadable: holds a pickled [^\n]+\ngood +int64 +{2}\n", listing)
    assert.equal(4, select(2, listing:gsub("unreadable", "")))
  end)

  it("notices a changed byte, a repeated name and an impossible size", function()
    at:python [[
np.savez("x", a=np.frombuffer(b"payload", "u1"))
with zipfile.ZipFile("twice.npz", "w") as z: z.writestr("a.npy", ""); z.writestr("a", "")
with zipfile.ZipFile("huge.npz", "w", zipfile.ZIP_DEFLATED) as z:
    z.writestr("a.npy", "x"); z.getinfo("a.npy").file_size = 2**40]]
    fails("CRC", tensa.load, at:write("x.npz", (at:read "x.npz":gsub("payload", "paylaod"))))
    fails('two tensors named "a"', tensa.load, at "twice.npz")
    fails("claims 1099511627776 bytes", tensa.load, at "huge.npz")
  end)
end)
