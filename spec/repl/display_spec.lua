local tensa = require "tensa"
local display = require "tensa.internal.repl.display"

describe("the REPL's echo", function()
  it("writes small tables as Lua, with their keys in order", function()
    assert.equal('{1, "a\\n", {}, [9] = 2.0, ["end"] = true, z = {y = 1}, [false] = 0}',
      display { 1, "a\n", {}, z = { y = 1 }, ["end"] = true, [9] = 2.0, [false] = 0 })
  end)

  it("indents what does not fit a line", function()
    local long = ("x"):rep(70)
    assert.equal(('{\n  a = {\n    b = "%s",\n    c = 1,\n  },\n  d = {2},\n}'):format(long),
      display { a = { b = long, c = 1 }, d = { 2 } })
  end)

  it("marks cycles, but not a table that merely appears twice", function()
    local shared = { 1 }
    local cyclic = { shared, shared }
    cyclic.self = cyclic
    assert.equal("{{1}, {1}, self = <cycle>}", display(cyclic))
  end)

  it("cuts long, deep and bushy tables short", function()
    local list, map, deep, bushy = {}, {}, {}, {}
    for n = 1, 50000 do
      list[n], map["k" .. n], deep = n, n, { deep }
    end
    for _ = 1, 6 do
      bushy = { table.unpack(setmetatable({}, { __index = function() return bushy end }), 1, 50) }
    end
    assert.matches("^{\n  1, 2, 3, .* 200,%s+%.%.%. 49800 more,\n}$", display(list))
    assert.matches("%.%.%. 49800 more,\n}$", display(map))
    assert.equal("{{{{{{{...}}}}}}}", display(deep))
    assert.is_true(#display(bushy) < 30000)
  end)

  it("gives a tensor in a table one line", function()
    local freed = tensa.ones { 1 }
    freed:free()
    assert.equal("{<tensor {2} int64 on cpu: {9, 10}>, <freed tensor>}",
      display { tensa.range(9, 10), freed })
    assert.equal("{x = <tensor {3, 9} float32 on cpu>}", display { x = tensa.ones { 3, 9 } })
  end)

  it("uses __tostring and no other metamethod", function()
    local named = setmetatable({}, { __tostring = function() return "mine" end })
    local guarded = setmetatable({ 1 }, { __index = error, __pairs = error, __len = error })
    assert.equal("mine\t{mine, {1}}", display(named, { named, guarded }))
  end)

  it("indents a value whose own text has several lines", function()
    local tall = setmetatable({}, { __tostring = function() return "one\ntwo" end })
    assert.equal("{\n  one\n  two,\n}", display { tall })
  end)

  it("lists all of a module's functions", function()
    assert.matches("decode = .*load = .*save = ", display(require "tensa.image"))
  end)

  it("quotes bytes that are not text", function()
    assert.equal('é\t"\\x1b[2J"\t"\\xff\\x00"', display("é", "\27[2J", "\255\0"))
    assert.equal('"\\xc2\\x9b2J"\t{"\\xc2\\x9b"}', display("\u{9b}2J", { "\u{9b}" }))
    assert.matches('"%.%.%. %(300000 bytes%)$', display(("步"):rep(100000)))
  end)
end)
