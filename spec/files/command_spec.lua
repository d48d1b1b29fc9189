local tensa = require "tensa"
local scratch = require "spec.files.scratch"

describe("the tensa command", function()
  local at = scratch.each(before_each, after_each)

  before_each(function()
    tensa.save(at "in.safetensors", {
      weight = tensa.tensor { { 1.00390625, -2.5, 1.01171875 } },
      ["步\n"] = tensa.tensor(257),
    }, { metadata = { format = "pt" } })
  end)

  it("shows its help, version and devices", function()
    assert.matches("convert.*devices.*info", (at:tensa "--help"))
    assert.matches("^tensa %d+%.%d+%.%d+\n$", (at:tensa "--version"))
    assert.matches("^cpu +CPU", (at:tensa "devices"))
  end)

  it("runs code and scripts, and leaves them their arguments", function()
    at:write("s.lua", "print(x, arg[0], #arg, ...) os.exit(3)")
    assert.same({ "6\ts.lua\t3\t--help\t-e\tinfo\n", "", 3 },
      { at:tensa("-e", "x = tensa.range(1, 6).size", "s.lua", "--help", "-e", "info") })
  end)

  it("lists a file", function()
    assert.equal([[
weight  float32  {1, 3}
步\n     int64    {}
2 tensors, 4 elements, 20 B
metadata format: pt
]], (at:tensa("info", "in.safetensors")))
  end)

  it("casts only floats and keeps metadata, even in place", function()
    assert.same({ "", "", 0 },
      { at:tensa("convert", "in.safetensors", "in.safetensors", "--dtype", "bfloat16") })
    local file <close> = tensa.open(at "in.safetensors")
    assert.equal("\x80\x3f\x20\xc0\x82\x3f", file:get "weight":to_bytes()) -- ties go to even
    assert.equal(257, file:get "步\n":item())
    assert.same({ format = "pt" }, file.metadata)
  end)

  it("replaces nothing if a cast would destroy values, unless told what to do", function()
    local function convert(...)
      tensa.save(at "m.safetensors", {
        ["bn.var"] = tensa.tensor { 1e5, 1 },
        ["bn.eps"] = tensa.tensor { 1e-12 },
        weight = tensa.tensor { 0.5 },
      })
      local before = at:read "m.safetensors"
      local _, errors, status =
        at:tensa("convert", "m.safetensors", "m.safetensors", "--dtype", "float16", ...)
      assert.equal(status ~= 0, before == at:read "m.safetensors")
      return status == 0 and tensa.load(at "m.safetensors") or errors
    end
    assert.matches('"bn.var": 1 of its 2 .* %-%-saturate .* %-%-keep', convert("--keep", "eps"))
    assert.matches('"bn.eps": it would vanish', convert "--saturate")
    assert.matches('has a match for %-%-keep "%*.eps"', convert("--keep", "*.eps"))
    local clamped, kept = convert("--keep", "eps", "--saturate"), convert("--keep", "^bn%.")
    assert.same({ 65504, 1 }, clamped["bn.var"]:to_table())
    assert.same({ 1e5, "float16" }, { kept["bn.var"][1], kept.weight.dtype })
  end)

  it("says when a format has no place for metadata", function()
    local _, errors, status = at:tensa("convert", "in.safetensors", "o.npz", "--dtype", "float64")
    assert.matches('warning: .* "format"', errors)
    assert.equal(0, status)
    assert.equal("float64 -2.5\n",
      at:python 'w = np.load("o.npz")["weight"]; print(w.dtype, w[0, 1])')
  end)

  it("reports each failure on one line, and writes nothing", function()
    tensa.save(at "bad.npz", { a = tensa.from_bytes("payload", "uint8", { 7 }) })
    at:write("bad.npz", (at:read "bad.npz":gsub("payload", "paylaod")))
    for _, case in ipairs {
      { 1, "no.npy: cannot read", "info", "no.npy" },
      { 1, "max_header_bytes (9)", "info", "in.safetensors", "--max-header-bytes", "9" },
      { 1, "holds one tensor, not 2", "convert", "in.safetensors", "o.npy" },
      { 1, "hold bfloat16", "convert", "in.safetensors", "o.npz", "--dtype", "bfloat16" },
      { 1, 'reading bad.npz: tensor "a"', "convert", "bad.npz", "o.npz" },
      { 1, "neither a command nor a script", "inof" },
      { 1, "a\\nb", "-e", "error 'a\\nb'" },
      { 1, "-e needs", "-e" },
      { 2, "int8 is not a float", "convert", "in.safetensors", "o.npz", "--dtype", "int8" },
      { 2, "missing argument", "convert", "in.safetensors" },
      { 2, "unknown option", "--verison" },
    } do
      local output, errors, status = at:tensa(table.unpack(case, 3))
      assert.same({ "", case[1] }, { output, status })
      assert.matches("^tensa: [^\n]+\n$", errors)
      assert.matches(case[2], errors, 1, true)
    end
    assert.equal("bad.npz in.safetensors", at:list())
  end)
end)
