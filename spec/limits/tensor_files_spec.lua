local capped = require "spec.limits.capped"
local scratch = require "spec.files.scratch"

local function npy(dict, data)
  return "\x93NUMPY\2\0" .. string.pack("<s4", dict) .. (data or "")
end

local function floats(shape)
  return ("{'descr': '<f4', 'fortran_order': False, 'shape': (%s)}"):format(shape)
end

local function entry(name, shape, first, last, dtype)
  return ('"%s":{"dtype":"%s","shape":[%s],"data_offsets":[%d,%d]}'):format(name, dtype or "U8",
    shape, first, last)
end

local function empty_entries(count)
  local entries = {}
  for number = 1, count do
    entries[number] = entry(number, 0, 0, 0)
  end
  return table.concat(entries, ",")
end

-- An archive whose directory has a record for each name, all of them for the same bytes.
local function zip(names, bytes, method, size)
  local function facts(name)
    return string.pack("<I2I2I2I4I4I4I4I2I2", 20, 0, method, 0, 0, #bytes, size, #name, 0)
  end
  local member, directory = "PK\3\4" .. facts(names[1]) .. names[1] .. bytes, ""
  for _, name in ipairs(names) do
    directory = directory .. "PK\1\2\20\0" .. facts(name) .. ("\0"):rep(14) .. name
  end
  return member .. directory
    .. string.pack("<c8I2I2I4I4I2", "PK\5\6", #names, #names, #directory, #member, 0)
end

describe("a tensor file, in 2 GB, #capped", function()
  local at = scratch.each(before_each, after_each)

  -- With `size`, the file continues as a hole of zeros.
  local function refuses(cause, name, bytes, size)
    at:write(name, bytes)
    if size then
      at:shell(("truncate -s %d %s"):format(size, name))
    end
    capped.refuses(at, cause, ("tensa.load %q"):format(name))
  end

  local function refuses_header(cause, header, data)
    refuses(cause, "a.safetensors", scratch.safetensors(header, data))
  end

  it("cannot claim more than it holds", function()
    refuses("truncated", "a.npy", npy(floats "1000000, 1000000"))
    refuses("too large", "a.npy", npy(floats "4294967296, 4294967296"))
    refuses("too large", "a.npy", npy(floats "4611686018427387904,"))
    refuses("truncated", "a.npy", "\x93NUMPY\2\0\xff\xff\xff\xff{")
    refuses("truncated", "a.safetensors", "\xff\xff\xff\xff\0\0\0\0{")
    refuses_header("truncated", "{" .. entry("a", 1 << 40, 0, 1 << 40) .. "}")
    refuses("more than is stored", "a.npz", zip({ "a.npy" }, npy(floats "1,"), 8, 0xfffffff0))
    refuses("more than is stored", "a.npz", zip({ "a.npy" }, npy(floats "1,"), 0, 1000))
  end)

  it("cannot claim more members than it holds", function()
    local counts = string.pack("<I8I8I8I8", 1 << 40, 1 << 40, 0, 0)
    refuses("zip", "a.npz", "PK\3\4" .. ("\0"):rep(60)
      .. string.pack("<c4I8I2I2I4I4", "PK\6\6", 44, 45, 45, 0, 0) .. counts
      .. string.pack("<c4I4I8I4", "PK\6\7", 0, 64, 1)
      .. "PK\5\6\0\0\0\0" .. ("\xff"):rep(12) .. "\0\0")
  end)

  it("cannot use the same bytes twice", function()
    local bytes = npy(floats "1000,", ("\0"):rep(4000))
    refuses("overlap", "a.npz", zip({ "a.npy", "b.npy" }, bytes, 0, #bytes))
    refuses_header("overlaps", ("{%s,%s}"):format(entry("a", 1, 0, 1), entry("b", 1, 0, 1)), "x")
  end)

  it("has at most 16 axes", function()
    refuses("more than 16 axes", "a.npy", npy(floats(("1,"):rep(17)), "abcd"))
    refuses_header("more than 16 axes", "{" .. entry("a", ("1"):rep(17, ","), 0, 1) .. "}", "x")
  end)

  it("has a header of at most max_header_bytes", function()
    local length = string.pack("<I4", 100000001)
    refuses("max_header_bytes", "a.npy", "\x93NUMPY\2\0" .. length .. "{", 1 << 30)
    refuses("max_header_bytes", "a.safetensors", length .. "\0\0\0\0{", 1 << 30)
    refuses("max_header_bytes", "a.safetensors.index.json", "{", 100000001)
  end)

  it("raises if what it does hold is too much", function()
    local header = npy(floats "1000000000,")
    refuses("not enough memory", "a.npy", header, #header + 4000000000)
    refuses_header("not enough memory", '{"a":[' .. ("{},"):rep(1000):rep(10000) .. "{}]}")
  end)

  it("raises if a string in its header is too much", function()
    at:write("a.safetensors", scratch.safetensors('{"a":"' .. ("x"):rep(1000):rep(70000) .. '"}'))
    capped.command_refuses(at, "not enough memory",
      "ulimit -v 200000; " .. scratch.command("info", "a.safetensors"))
  end)

  it("nests JSON at most 2048 deep", function()
    refuses_header("depth", '{"a":' .. ("["):rep(1000000))
    local lists = ("["):rep(2048) .. ("]"):rep(2048)
    refuses("depth", "a.safetensors.index.json", '{"a":' .. lists .. "}")
  end)

  it("opens a shard once, however its name is spelled", function()
    local map = {}
    for number = 1, 1000 do
      map[number] = ('"%d":"%sa.safetensors"'):format(number, ("./"):rep(number))
    end
    at:write("a.safetensors", scratch.safetensors("{" .. empty_entries(#map) .. "}"))
    at:write("a.safetensors.index.json", '{"weight_map":{' .. table.concat(map, ",") .. "}}")
    local command = scratch.command("info", "a.safetensors.index.json")
    assert.matches("\n1000 tensors", (capped.shell(at, "ulimit -n 64; " .. command)))
  end)

  it("is listed in proportion to its size", function()
    local header = ("{%s,%s}"):format(entry(("n"):rep(500000), 0, 0, 0), empty_entries(5000))
    at:write("a.safetensors", scratch.safetensors(header))
    local output, errors = capped.shell(at, scratch.command("info", "a.safetensors"))
    assert.matches("\n5001 tensors", output:sub(-100), errors)
    assert.is_true(#output < #header)
  end)

  it("cannot write to the terminal through an error", function()
    refuses([[unknown key '\x1b[2J\x00\xc2\x9b\xffé']], "a.npy", npy "{'\27[2J\0\u{9b}\xffé': 1}")
    refuses([[('\x1b]0;x\x07')]], "a.npy", npy "{'descr': '\27]0;x\a'}")
    refuses(("\\x0a"):rep(63) .. "...'", "a.npy", npy("{'" .. ("\n"):rep(999) .. "':"))
    refuses_header([[near '\x1b']], "{\27}")
    refuses_header([[tensor "\27": tensa has no dtype for "U8\x00"]],
      "{" .. entry("\\u001b", 0, 0, 0, "U8\\u0000") .. "}")
    refuses_header([[metadata "\x0d"]], '{"__metadata__":{"\\r":1}}')
    refuses_header([["\x7f" comes after a gap]], "{" .. entry("\x7f", 1, 1, 2) .. "}", "xx")
    refuses([[near '\x1b']], "a.safetensors.index.json", "{\27}")
    refuses([[shard "\27"]], "a.safetensors.index.json", '{"weight_map":{"a":"\\u001b"}}')
  end)

  it("cannot write to the terminal through a listing", function()
    local header = '{"__metadata__":{"\\u009d":"\\u0007"},' .. entry("é\\u001b\\u009b", 0, 0, 0)
    at:write("a.safetensors", scratch.safetensors(header .. "}"))
    local output = at:tensa("info", "a.safetensors")
    assert.matches("é\\x1b\\xc2\\x9b  uint8", output, 1, true)
    assert.matches("metadata \\xc2\\x9d: \\x07\n", output, 1, true)
  end)
end)
