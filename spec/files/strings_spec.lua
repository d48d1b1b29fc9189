local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

describe("strings in NumPy's files", function()
  local at = scratch.each(before_each, after_each)
  local TEXT = { { "", "é€😀" }, { "a\0b", "longer than fourteen bytes" } }

  it("are read from U and S in any order, and written as NumPy's own bytes", function()
    at:python [=[
a = np.array([["", "\xe9\u20ac\U0001f600"], ["a\0b", "longer than fourteen bytes"]])
np.save("u", a); np.save("f", np.asfortranarray(a)); np.save("b", a.astype(">U40"))
np.save("s", [b"\xff\0a", b""]); np.save("one", ""); np.save("none", np.zeros((0, 2), str))]=]
    for _, name in ipairs { "u", "f", "b" } do
      assert.same(TEXT, tensa.load(at(name .. ".npy")):to_table())
    end
    assert.same({ "\xff\0a", "" }, tensa.load(at "s.npy"):to_table())
    for _, name in ipairs { "u", "s", "one", "none" } do
      tensa.save(at "back.npy", tensa.load(at(name .. ".npy")))
      assert.equal(at:read(name .. ".npy"), at:read "back.npy")
    end
  end)

  it("lie beside numbers, whether saved, created or converted", function()
    local tensors = { names = tensa.tensor(TEXT):transpose(), x = tensa.range(1, 3) }
    tensa.save(at "a.npz", tensors, { compress = true })
    local writer <close> = tensa.create(at "b.npz",
      { names = { dtype = "string", shape = { 2, 2 } }, x = { dtype = "int64", shape = { 3 } } })
    writer:put("x", tensors.x)
    writer:put("names", tensors.names)
    writer:commit()
    at:tensa("convert", "b.npz", "c.npz", "--dtype", "float16")
    assert.equal(("<U26 ['', 'a\\x00b'] [1 2 3]\n"):rep(3), at:python [[
for name in "abc":
    file = np.load(name + ".npz")
    print(file["names"].dtype, file["names"][0].tolist(), file["x"])]])
    assert.matches("names +string +{2, 2}", (at:tensa("info", "c.npz")))
  end)

  it("may be many, or wider than a piece", function()
    local many, wide = tensa.range(1, 300000):cast "string", tensa.full(2, ("é"):rep(1100000))
    for _, t in ipairs { many, wide } do
      tensa.save(at "a.npz", { t = t:reverse() })
      assert.is_true(tensa.load(at "a.npz").t:reverse():equal(t))
    end
  end)

  it("are refused where they would be altered, or are damaged", function()
    local t = tensa.tensor { "a", "b\0" }
    fails("element 2 ends in a zero byte", tensa.save, at "a.npy", t)
    fails('tensor "t": element 2 ends in a zero byte', tensa.save, at "a.npz", { t = t })
    fails("safetensors cannot hold string", tensa.save, at "a.safetensors", { t = t })
    assert.equal("", at:list())
    local function npy(descr, data)
      local header = ("{'descr': '%s', 'fortran_order': False, 'shape': (1,)}"):format(descr)
      return at:write("x.npy", "\x93NUMPY\1\0" .. string.pack("<s2", header) .. data)
    end
    fails("0x110000 is not a character", tensa.load, npy("<U1", "\0\0\x11\0"))
    fails("truncated", tensa.load, npy("<U999999999999", "a\0\0\0"))
    fails("unsupported type", tensa.load, npy("<U9223372036854775807", ""))
  end)
end)
