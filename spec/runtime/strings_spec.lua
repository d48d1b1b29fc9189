local check = require "spec.support.check"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local raises = check.raises
local LONG = "a string too long to lie in its element"

local function holds(t, values) assert.same({ "string", values }, { t.dtype, t:to_table() }) end

local function live()
  collectgarbage()
  collectgarbage()
  return tensa.memory().live
end

describe("a string tensor", function()
  it("holds any bytes, of any length", function()
    local values = {}
    for length = 0, 40 do
      values[length + 1] = ("\0\xffa"):rep(length):sub(1, length)
    end
    values[#values + 1] = ("é"):rep(100000)
    local t = tensa.tensor(values)
    holds(t, values)
    for position, value in ipairs(t) do
      assert.equal(values[position], value)
    end
    assert.equal(values[#values], t:get(-1))
    assert.equal(LONG, tensa.tensor(LONG):item())
  end)

  it("is made by zeros, full and pad", function()
    holds(tensa.zeros({ 1, 2 }, "string"), { { "", "" } })
    holds(tensa.full(2, LONG), { LONG, LONG })
    holds(tensa.tensor({}, "string"), {})
    local t = tensa.tensor { "a", LONG }
    holds(t:pad { { 1, 0 } }, { "", "a", LONG })
    holds(t:pad({ { 0, 1 } }, { value = "x" }), { "a", LONG, "x" })
    holds(t:pad({ { 1, 1 } }, { mode = "reflect" }), { LONG, "a", LONG, "a" })
  end)

  it("moves as a tensor of numbers does", function()
    local function spelled(value)
      if type(value) == "number" then return value == 0 and "" or ("."):rep(value) .. value end
      local list = {}
      for position, entry in ipairs(value) do
        list[position] = spelled(entry)
      end
      return list
    end
    local mask = tensa.tensor { { true, false, true }, { false, true, true } }
    local tf = tensa.tf
    local moves = {
      function(t) return t:permute(3, 1, 2):reverse(1, 3):reshape(-1, 3) end,
      function(t) return t[{ 2, { 3, 1, -2 }, "new" }]:broadcast_to(2, 2, 3, 4):clone() end,
      function(t) return tensa.concat({ t, t:reverse(3), t[{ {}, { 2, 1 } }] }, 2) end,
      function(t) return tensa.stack({ t[1], t[2]:reverse() }, -1) end,
      function(t) return t:tile { 2, 1, 2 }:split({ 3, 5 }, 3)[2] end,
      function(t) return t:reverse(2):take({ { 3, 3 }, { -1, 1 } }, 3) end,
      function(t) return t:reverse(1)[mask] end,
      function(t) return mask:expand_dims(-1):where(t, t[1][2]) end,
      function(t) return tensa.stack { t:tril(), t:triu(1), t:roll(1, 3), t:zeros_like() } end,
      function(t) return t:put({ 2, 1, 2 }, t[{ "...", { 1, 3 } }], 3):windows(2, 3) end,
      function(t) return t:assign(t:reverse()) end,
      function(t) return t[{ "...", { 2, 4 } }]:assign(t[{ "...", { 1, 3 } }]) and t end,
      function(t) return t:assign(t[2][2]) end,
      function(t)
        t[mask] = t[1][{ { 1 } }]
        t[{ 1, 2, 3 }] = t[{ 2, 1, 4 }]
        return t:set(1, 2, 1, t:get(1, 2, 1))
      end,
      function(t) return tf.reverse_v2(tf.expand_dims(tf.reshape(t, { 4, 6 }), 1), { 2 }) end,
      function(t) return tf.strided_slice(t, { 1, 2 }, { 0, 0 }, { -1, -1 }, { end_mask = 2 }) end,
      function(t) return tf.strided_slice_assign(t, { 0 }, { 1 }, { 1 }, t:reverse(1)[1]) end,
      function(t) return tf.strided_slice_grad({ 4, 3, 4 }, { 3 }, { 0 }, { -2 }, t) end,
    }
    local before = live()
    for position, move in ipairs(moves) do
      local numbers = tensa.range(1, 24):reshape(2, 3, 4)
      local result = move(tensa.tensor(spelled(numbers:to_table())))
      assert.same(spelled(move(numbers):to_table()), result:to_table(), "move " .. position)
    end
    assert.equal(before, live())
  end)

  it("is assigned Lua's strings, and nothing else", function()
    local t = tensa.zeros({ 2, 2 }, "string")
    t[1] = LONG
    t[2] = { "a", "b" }
    t[t:eq "a"] = "c"
    raises("assign", function() t[1] = 0 end, "does not fit string")
    raises("assign", function() t[1] = { "x", 1 } end, "{2} must be a string, got 1")
    raises("assign", function() t[1] = tensa.zeros(2) end, "cannot assign float32 to string")
    raises("assign", function() tensa.zeros(2)[1] = "1" end, "a string does not fit float32")
    raises("assign", function() tensa.zeros(2):assign(t[1]) end, "cannot assign string to float32")
    raises("assign", function() t:broadcast_to(2, 2, 2):assign "x" end, "broadcast view")
    holds(t, { { LONG, LONG }, { "c", "b" } })
  end)

  it("compares and sorts by unsigned bytes", function()
    local ordered =
      { "", "\0", "\0\0", "Z", "a", "a\0", "a string", LONG, "a string!", "é", "\xff" }
    local t, ranks = tensa.tensor(ordered), tensa.range(1, #ordered)
    for _, name in ipairs { "eq", "ne", "lt", "le", "gt", "ge" } do
      local compare = tensa[name]
      assert.is_true(compare(t:expand_dims(2), t):equal(compare(ranks:expand_dims(2), ranks)))
      assert.is_true(compare("a", t):equal(compare(5, ranks)))
    end
    assert.is_true(t:equal(ordered) and not t:equal(t:reverse()) and t[{ { 2, 1 } }]:equal {})
    holds(ranks:lt(3):where("low", { LONG })[{ { 2, 3 } }], { "low", LONG })
    local picks = tensa.random(1):integers(1, #ordered, { 30, 5 })
    local mixed = t:take(picks)
    for axis = 1, 2 do
      for _, options in ipairs { {}, { descending = true } } do
        assert.is_true(picks:argsort(axis, options):equal(mixed:argsort(axis, options)))
        holds(mixed:sort(axis, options), t:take(picks:sort(axis, options)):to_table())
      end
    end
    holds(t:topk(2), { "\xff", "é" })
  end)

  it("prints as Lua's literals", function()
    assert.equal('{{"a", "é\\"\\n"},\n {"\\xff", "\\27"}}\n{2, 2} string on cpu',
      tostring(tensa.tensor { { "a", 'é"\n' }, { "\xff", "\27" } }))
  end)

  it("counts its bytes once, and frees those that it replaces", function()
    local before, megabyte = live(), ("x"):rep(1 << 20)
    local t = tensa.full(100, megabyte)
    local copy = t:clone()
    assert.near(1 << 20, live() - before, 4000)
    for round = 1, 300 do
      t[round % 2 + 1] = megabyte .. round
    end
    assert.near(3 << 20, live() - before, 4000)
    t:free()
    assert.equal(megabyte, copy[100])
    copy:free()
    assert.equal(before, live())
  end)

  it("is read whole by workers while others assign to it", function()
    local before = live()
    local shared = tensa.full(8, ("a"):rep(100))
    local whole = require "tensa.data".map({ "b", "c", "d", "e" }, function(letter)
      local count = 0
      for round = 1, 500 do
        shared[round % 8 + 1] = letter:rep(100)
        shared:assign(shared:sort())
        local seen = shared:take { round % 8 + 1 }:item()
        count = count + (seen == seen:sub(1, 1):rep(100) and 1 or 0)
      end
      return count
    end, { workers = 4 })
    assert.same({ 500, 500, 500, 500 }, whole)
    shared:free()
    assert.equal(before, live())
  end)

  it("raises wherever numbers are needed", function()
    local t = tensa.tensor { "1", "2" }
    for name in ("sum mean min argmax any cumsum softmax nonzero count_nonzero exp isnan describe")
      :gmatch "%S+" do
      raises(name, function() return t[name](t) end, "not defined for strings")
    end
    for _, name in ipairs { "maximum", "matmul", "dot", "allclose" } do
      raises(name, function() return t[name](t, t) end, "not defined for strings")
    end
    raises("+", function() return t + 1 end, "not defined for strings")
    raises("eq", function() return t:eq(1) end, "no dtype holds both string and int64")
    raises("eq", function() return tensa.ones(1):eq "1" end, "both float32 and string")
    raises("concat", function() return tensa.concat { t, tensa.ones(1) } end, "no dtype holds")
    raises("where", function() return t:where(1, 2) end, "must be bool, not string")
    raises("to", function() return t:to "opencl" end, "strings live on the CPU only")
    raises("cast", function() return tensa.ones(1, nil, "opencl"):cast "string" end, "CPU only")
    raises("bitcast", function() return t:bitcast "complex128" end, "use cast")
    raises("bitcast", function() return t:cast "complex128":bitcast "string" end, "use cast")
    raises("to_bytes", function() return t:to_bytes() end, "no fixed size")
    raises("from_bytes", function() tensa.from_bytes(("x"):rep(16), "string", 1) end, "fixed size")
    raises("ones", function() return tensa.ones(1, "string") end, "does not fit string")
    raises("range", function() return tensa.range(1, 2, 1, "string") end, "does not fit string")
    raises("show", function() return t:show() end, "cannot draw {2} string")
  end)

  it("may be an argument of a fused function, though no step of it", function()
    local pick = tensa.fuse(function(names, x) return names:eq "b":where(x, 0) * 2 end)
    assert.same({ 0, 8 }, pick(tensa.tensor { "a", "b" }, tensa.tensor { 3, 4 }):to_table())
    local x = tensa.ones(1)
    raises("cast", function() tensa.fuse(function(y) return y:cast "string" end)(x) end, "strings")
    raises("where", function() tensa.fuse(function(y) return y:gt(0):where("a", "b") end)(x) end,
      "cannot be fused")
  end)
end)

describe("casting", function()
  local at = scratch.each(before_each, after_each)

  it("spells integers, booleans and complex numbers, and reads them back", function()
    for dtype, case in pairs {
      bool = { { true, false }, { "true", "false" } },
      int8 = { { -128, 127 }, { "-128", "127" } },
      int64 = { { math.mininteger }, { "-9223372036854775808" } },
      uint64 = { { -1 }, { "18446744073709551615" } },
      complex64 = { { { re = 0.1, im = -2 }, { im = 1e20 } }, { "0.1-2.0i", "0.0+1e+20i" } },
    } do
      local t = tensa.tensor(case[1], dtype)
      holds(t:cast "string", case[2])
      assert.is_true(tensa.tensor(case[2]):cast(dtype):equal(t))
    end
  end)

  it("spells floats with NumPy's digits, in Python's layout, and reads them back", function()
    at:python [[
rng = np.random.default_rng(1)
for name in "float16", "float32", "float64":
    a = np.concatenate([np.frombuffer(rng.bytes(8000), name),
        (rng.normal(size=999) * 99).round(2).astype(name),
        np.array([0, -0.0, 1e-4, 1e-5, 5e-324, 1e15, 1e16, 123456, np.inf, -np.inf]).astype(name)])
    np.savez(name, numbers=a, texts=[repr(float(str(x))) for x in a])]]
    for _, dtype in ipairs { "float16", "float32", "float64" } do
      local file = tensa.load(at(dtype .. ".npz"))
      holds(file.numbers:cast "string", file.texts:to_table())
      local is_number = ~file.numbers:isnan()
      assert.equal(file.numbers[is_number]:to_bytes(), file.texts[is_number]:cast(dtype):to_bytes())
    end
  end)

  it("reads what people write, and names what it cannot read", function()
    assert.same({ 7, -3, 12 }, tensa.tensor { "007", " -3\n", "+12" }:cast "int8":to_table())
    assert.same({ 0.5, 5, -math.huge, 1e3 },
      tensa.tensor { ".5", "5.", "-Infinity", "1E3" }:cast "float64":to_table())
    assert.same({ true, false }, tensa.tensor { "TRUE", "0" }:cast "bool":to_table())
    for dtype, texts in pairs {
      uint8 = { "256", "-1", "1.0", "" },
      int64 = { "9223372036854775808", "99999999999999999999", "1 2", "-" },
      float64 = { "0x10", "1,5", ".", "1e", "nan(1)" },
      bool = { "2", "yes" },
      complex64 = { "1+2", "i" },
    } do
      for _, text in ipairs(texts) do
        raises("cast", function() tensa.tensor { "1", text }:cast(dtype) end,
          ('cannot read element 2, "%s", as %s'):format(text, dtype))
      end
    end
    raises("cast", function() tensa.tensor "1\0":cast "int8" end, "cannot read element 1 as int8")
  end)
end)
