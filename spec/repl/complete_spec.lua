local tensa = require "tensa"
local complete = require "tensa.internal.repl.complete"
local Scope = require "tensa.internal.repl.scope"
local scratch = require "spec.files.scratch"

describe("the REPL's completion", function()
  local at = scratch.each(before_each, after_each)
  local scope
  before_each(function() scope = Scope.new() end)

  local function define(name, value) scope:keep(name, function() return value end) end
  local function choices(text)
    local insertion, listing = complete(scope, text, 80)
    return listing and listing:gsub("%s+", " ") or insertion
  end

  it("finds names along a path", function()
    define("batch", { rows = { tensa.ones { 2 } }, ["a b"] = { inner = 1 }, word = "text" })
    for text, expected in pairs {
      ["print(bat"] = "ch", ["x = 1 .. tostr"] = "ing", ["repe"] = "at", ["math.ma"] = "x",
      ["batch."] = "rows word", ["batch.rows[1].s"] = "shape size strides",
      ["batch.rows[1]:res"] = "hape", ['batch["a b"].'] = "inner", ["batch.word:up"] = "per",
      ["f(1):perm"] = "ute", ["  :perm"] = "ute", ["  "] = "  ",
    } do
      assert.equal(expected, choices(text), text)
    end
  end)

  it("offers nothing where no name fits", function()
    for _, text in ipairs {
      "'pri", "-- pri", "[[pri", "1.", "0x", ".", "].", "[1].", "nothing.at.all.", "nothing:",
      "math.pi.", "f().", "math[0/0].", "'\\", "é.",
    } do
      assert.is_nil(choices(text), text)
    end
  end)

  it("follows inheritance without running any code", function()
    local calls = 0
    local function count() calls = calls + 1 end
    local class = setmetatable({ method = count, field = 1 }, { __index = count, __pairs = count })
    local looped = { own = 1 }
    define("object", setmetatable({}, { __index = class, __metatable = false, __eq = count }))
    define("looped", setmetatable(looped, { __index = looped }))
    assert.equal("method", choices "object:")
    assert.equal("field method", choices "object.")
    assert.equal("own", choices "looped.")
    assert.is_nil(choices "object.missing.")
    assert.is_nil(choices "object.method().")
    assert.equal(0, calls)
  end)

  it("lists a generator's methods, and a reader's field", function()
    tensa.save(at "a.npz", {})
    local reader <close> = tensa.open(at "a.npz")
    define("g", tensa.random(1))
    define("file", reader)
    assert.equal("integers normal permutation uniform", choices "g:")
    assert.equal("close get info keys metadata", choices "file.")
  end)

  it("lists the methods that readers and writers say they have", function()
    tensa.save(at "a.npz", { a = tensa.ones { 1 } })
    local reader <close> = tensa.open(at "a.npz")
    local writer <close> = tensa.create(at "b.safetensors", {})
    for _, handle in ipairs { reader, writer } do
      define("file", handle)
      local _, message = pcall(function() return handle.missing end)
      assert.equal(message:match "its methods are (.*)":gsub(",", ""), choices "file:")
    end
  end)
end)
