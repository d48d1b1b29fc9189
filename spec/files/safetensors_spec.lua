local tensa = require "tensa"
local scratch = require "spec.files.scratch"

local fails, safetensors = scratch.fails, scratch.safetensors

local function bytes_entry(name, first, last)
  return ('"%s":{"dtype":"U8","shape":[%d],"data_offsets":[%d,%d]}'):format(name, last - first,
    first, last)
end

describe(".safetensors", function()
  local at = scratch.each(before_each, after_each)

  it("reads and writes the format's bytes", function()
    local header = '{"__metadata__":{"k":"a\\n\\"b\\""},'
      .. '"w":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]},'
      .. '"e":{"dtype":"BOOL","shape":[0,2],"data_offsets":[4,4]},'
      .. '"f":{"dtype":"F8_E4M3","shape":[],"data_offsets":[4,5]},'
      .. '"g":{"dtype":"F8_E5M2","shape":[],"data_offsets":[5,6]}}'
    local bytes = safetensors(header .. (" "):rep(-#header % 8), "\x80\x3f\x20\xc0\x7e\x7b")
    local path = at:write("x.safetensors", bytes)
    local tensors, file <close> = tensa.load(path), tensa.open(path)
    assert.same({ 1, -2.5 }, tensors.w:to_table())
    assert.same({ 448, 57344 }, { tensors.f:item(), tensors.g:item() })
    assert.same({ dtype = "bool", shape = { 0, 2 } }, file:info "e")
    assert.same({ k = 'a\n"b"' }, file.metadata)
    tensa.save(at "back.safetensors", tensors, { metadata = file.metadata })
    assert.equal(bytes, at:read "back.safetensors")
  end)

  it("keeps its metadata from load to save, unless the option replaces it", function()
    tensa.save(at "a.safetensors", { w = tensa.eye(2) }, { metadata = { format = "pt" } })
    local tensors = tensa.load(at "a.safetensors")
    tensors.more = tensa.eye(1)
    collectgarbage()
    tensa.save(at "b.safetensors.index.json", tensors)
    tensa.save(at "c.safetensors", tensa.load(at "b.safetensors.index.json"))
    assert.same({ format = "pt" }, tensa.open(at "c.safetensors").metadata)
    tensa.save(at "d.safetensors", tensors, { metadata = {} })
    assert.same({}, tensa.open(at "d.safetensors").metadata)
    tensa.save(at "e.npz", tensors)
    assert.same({ "more", "w" }, tensa.open(at "e.npz"):keys())
  end)

  it("holds the float8 dtypes of scales and of AMD's devices", function()
    for code, values in pairs {
      F8_E8M0 = { 2 ^ -127, 2 ^ -63, 1 },
      F8_E4M3FNUZ = { 0, 1, 240 },
      F8_E5M2FNUZ = { 0, 1, 57344 },
    } do
      local header = "{" .. bytes_entry("s", 0, 3):gsub("U8", code) .. "}"
      local bytes = safetensors(header .. (" "):rep(-#header % 8), "\0\x40\x7f")
      local tensors = tensa.load(at:write("x.safetensors", bytes))
      assert.same(values, tensors.s:cast "float32":to_table())
      tensa.save(at "back.safetensors", tensors)
      assert.equal(bytes, at:read "back.safetensors")
    end
  end)

  it("lists a member that tensa cannot hold, and reads the others", function()
    local path = at:write("x.safetensors", safetensors(("{%s,%s,%s}"):format(
      '"packed":{"dtype":"F4","shape":[2,2],"data_offsets":[0,2]}', bytes_entry("x", 2, 3),
      bytes_entry("deep", 3, 4):gsub("%[1%]", "[" .. ("1"):rep(17, ",") .. "]")), "ab\7d"))
    local file <close> = tensa.open(path)
    assert.same({ 7 }, file:get "x":to_table())
    assert.same({ dtype = "F4", shape = { 2, 2 }, unreadable = 'tensa has no dtype for "F4"' },
      file:info "packed")
    fails('tensor "packed": tensa has no dtype for "F4"', file.get, file, "packed")
    fails('tensor "deep": it has more than 16 axes', file.get, file, "deep")
    assert.matches("\npacked +F4 +{2, 2} +unreadable: .*\nx +uint8", (at:tensa("info", path)))
    assert.matches('tensor "deep"', select(2, at:tensa("convert", path, "o.npz")))
  end)

  it("refuses what it cannot hold", function()
    local path, t = at "x.safetensors", tensa.zeros { 1 }
    fails("reserves this name", tensa.save, path, { __metadata__ = t })
    fails('"c": safetensors cannot hold complex128', tensa.save, path, { c = t:cast "complex128" })
    fails('metadata "n" must be a UTF-8 string, got 3', tensa.save, path, {},
      { metadata = { n = 3 } })
    assert.equal("", at:list())
  end)

  it("names each inconsistency", function()
    local a = bytes_entry("a", 0, 4)
    for members, cause in pairs {
      [a .. "," .. bytes_entry("b", 2, 4)] = 'tensor "b" overlaps another',
      [bytes_entry("a", 1, 4)] = "comes after a gap",
      [bytes_entry("a", 0, 3)] = "describes 3 bytes of data, but there are 4",
      [bytes_entry("a", 0, 1 << 60)] = "truncated",
      [a .. "," .. a] = "duplicate",
      [a .. ","] = "invalid JSON",
      [a:gsub("U8", "I16")] = "int16 {4} needs 8 bytes",
      [a:gsub("%[4%]", "[4.5]")] = "not an integer",
      [a:gsub("%[4%]", "[-2,-2]")] = "-2",
      ['"a":1'] = "expected a dtype, a shape",
      [a .. ',"__metadata__":{"n":1}'] = 'metadata "n" is not a string',
    } do
      local path = at:write("x.safetensors", safetensors("{" .. members .. "}", "1234"))
      fails(cause, tensa.open, path)
    end
  end)
end)

describe("a sharded checkpoint", function()
  local at = scratch.each(before_each, after_each)
  local INDEX = "m.safetensors.index.json"

  local function save(value, max_shard_bytes)
    local t = tensa.full({ 4 }, value)
    tensa.save(at(INDEX), { a = t, b = t, c = t },
      { max_shard_bytes = max_shard_bytes, metadata = { format = "pt" } })
  end

  local function index(weight_map)
    return at:write(INDEX, '{"weight_map":{' .. weight_map .. "}}")
  end

  it("is laid out as Hugging Face's are", function()
    save(1, 32)
    assert.equal("48 a:1 b:1 c:2\n", at:python [[
index = json.load(open("m.safetensors.index.json"))
number = {f"m-0000{n}-of-00002.safetensors": n for n in (1, 2)}
places = [f"{name}:{number[shard]}" for name, shard in index["weight_map"].items()]
print(index["metadata"]["total_size"], *places)]])
    assert.same({ format = "pt" }, tensa.open(at "m-00002-of-00002.safetensors").metadata)
    assert.same({ format = "pt" }, tensa.open(at(INDEX)).metadata)
  end)

  it("replaces its old shards", function()
    save(1, 32)
    save(2, 32)
    assert.equal("m-00001-of-00002.2.safetensors m-00002-of-00002.2.safetensors " .. INDEX,
      at:list())
    assert.equal(2, tensa.load(at(INDEX)).c[1])
    save(3)
    assert.equal("m-00001-of-00001.safetensors " .. INDEX, at:list())
  end)

  it("is not saved beside a single file, which transformers would prefer", function()
    tensa.save(at "m.safetensors", { a = tensa.eye(1) })
    fails('transformers would load "m.safetensors"', save, 1)
    assert.equal(1, select(3, at:tensa("convert", "m.safetensors", INDEX)))
    assert.equal("m.safetensors", at:list())
  end)

  it("keeps the old shards that a copy of its index needs", function()
    for _, copy in ipairs { "cp %s old.safetensors.index.json", "ln %s index.json.bak" } do
      at:shell "rm -f *"
      save(1, 32)
      at:shell(copy:format(INDEX))
      save(2, 32)
      at:shell "mv index.json.bak old.safetensors.index.json"
      assert.equal(1, tensa.load(at "old.safetensors.index.json").c[1])
    end
  end)

  it("never damages the input that it is converted from", function()
    local SHARD, COPY = "m-00002-of-00002.safetensors", "copy/" .. INDEX
    for _, command in ipairs {
      { "convert", COPY, INDEX },
      { "convert", SHARD, INDEX },
      { "convert", INDEX, SHARD, "--dtype", "float16" },
      { "-e", ("tensa.save(%q, tensa.load %q)"):format(INDEX, COPY) },
    } do
      at:shell "rm -rf *"
      save(1, 32)
      local before = at:read(SHARD)
      at:shell(("mkdir copy; cp %s copy; cd copy; ln -s ../m-* ."):format(INDEX))
      assert.equal(command[3] == SHARD and 1 or 0, select(3, at:tensa(table.unpack(command))))
      assert.equal(before, at:read(SHARD))
    end
  end)

  it("keeps the rest of its index when it is converted", function()
    save(1, 32)
    at:write(INDEX, (at:read(INDEX):gsub('"format"', '"total_parameters": 12, "format"')))
    at:tensa("convert", INDEX, INDEX, "--dtype", "float16")
    assert.same({ format = "pt", total_parameters = 12, total_size = 24 },
      tensa.json.decode(at:read(INDEX)).metadata)
  end)

  it("keeps an old shard that holds more than the index lists", function()
    save(1, 32)
    index '"a":"m-00001-of-00002.safetensors","c":"m-00002-of-00002.safetensors"'
    at:tensa("convert", INDEX, "./" .. INDEX)
    assert.equal("m-00001-of-00001.safetensors m-00001-of-00002.safetensors " .. INDEX, at:list())
  end)

  it("stays whole when the second new shard cannot be put in place", function()
    save(1, 32)
    local spec = { dtype = "float32", shape = { 4 } }
    local writer = tensa.create(at(INDEX), { a = spec, c = spec }, { max_shard_bytes = 16 })
    writer:put("c", tensa.zeros { 4 })
    writer:put("a", tensa.zeros { 4 })
    at:shell "mkdir m-00002-of-00002.2.safetensors"
    fails("cannot write", writer.commit, writer)
    at:shell "rmdir m-00002-of-00002.2.safetensors"
    assert.equal("m-00001-of-00002.safetensors m-00002-of-00002.safetensors " .. INDEX, at:list())
    assert.equal(1, tensa.load(at(INDEX)).a[1])
  end)

  it("is the old one or the new one, wherever an interrupt ends the commit", function()
    local spec, is_done, steps = { dtype = "float32", shape = { 4 } }, false, 0
    while not is_done do
      save(1, 32)
      local writer = tensa.create(at(INDEX), { a = spec, c = spec }, { max_shard_bytes = 16 })
      writer:put("a", tensa.zeros { 4 })
      writer:put("c", tensa.zeros { 4 })
      steps = steps + 1
      local returns = 0
      pcall(function()
        debug.sethook(function()
          returns = returns + 1
          if returns == steps then
            error "interrupted!"
          end
        end, "r")
        writer:commit()
        debug.sethook()
      end)
      debug.sethook()
      is_done = returns < steps
      writer:close()
      local loaded = tensa.load(at(INDEX))
      assert.equal(loaded.b and 2 or 0, loaded.a[1] + loaded.c[1])
    end
    assert.is_true(steps > 10)
  end)

  it("is read through links into a cache, which saving leaves alone", function()
    save(1, 32)
    local before = at:shell "mkdir blobs; mv m* blobs; ln -s blobs/* .; cat blobs/*"
    assert.equal(1, tensa.load(at(INDEX)).c[4])
    save(2, 32)
    assert.equal(before, (at:shell "cat blobs/*"))
  end)

  it("keeps shard names inside its folder", function()
    for _, shard in ipairs { "../s.safetensors", "x/../../s", "/s.safetensors", ".." } do
      fails("outside the index's folder", tensa.load, index('"a":"' .. shard .. '"'))
    end
  end)

  it("must agree with its shards", function()
    fails('shard "s": cannot read: No such file', tensa.open, index '"a":"s"')
    local header = ("{%s,%s}"):format(bytes_entry("a", 0, 1), bytes_entry("b", 1, 2))
    at:write("s", safetensors(header, "12"))
    fails('"c" in shard "s", which lacks it', tensa.open, index '"c":"s"')
    assert.same({ "a" }, tensa.open(index '"a":"s"'):keys())
    fails("no weight_map", tensa.open, at:write(INDEX, "{}"))
    local edited = '\u{feff}{"weight_map":\r\n{"a":"s","b":"s"}}'
    assert.same({ "a", "b" }, tensa.open(at:write(INDEX, edited)):keys())
  end)
end)
