local json = require "tensa.json"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

describe("JSON", function()
  local at = scratch.each(before_each, after_each)

  it("is a module and a field", function()
    assert.equal(json, tensa.json)
  end)

  it("keeps integers and floats apart, and takes a byte order mark", function()
    local values = json.decode '\u{feff}[1, 1.0, 9223372036854775807, "\\u00e9\\u0000", true]'
    assert.same({ 1, 1, math.maxinteger, "é\0", true }, values)
    assert.same({ "integer", "float", "integer" },
      { math.type(values[1]), math.type(values[2]), math.type(values[3]) })
  end)

  it("reads the numbers that only Python writes, among nulls and look-alikes", function()
    local values = json.decode [[{"z": null, "NaN": "\\", "y": [Infinity,null,-Infinity],
      "b": "\" NaN null", "a": NaN, "long": -1000000000000000019884624838656, "x": null}]]
    assert.is_true(values.a ~= values.a)
    values.a = nil
    assert.same({ NaN = "\\", y = { math.huge, nil, -math.huge }, b = '" NaN null', long = -1e30 },
      values)
    assert.equal(math.huge, json.decode "Infinity")
    for _, text in ipairs { "[Infinityy]", "[-NaN]", "{NaN: 1}", "0" .. ("1"):rep(30), "" } do
      fails("json.decode: invalid JSON at line 1", json.decode, text)
    end
  end)

  it("takes those numbers in a model's configs too", function()
    at:write("config.json", '{"model_type": "vit", "limit": [0.0, Infinity]}')
    at:write("preprocessor_config.json", '{"size": 4, "unused": NaN}')
    local processor = require "tensa.preprocess".from_config(at.folder)
    assert.same({ 1, 3, 4, 4 }, processor(tensa.zeros({ 5, 5, 3 }, "uint8")).pixel_values.shape)
  end)

  it("gives Python back what Python wrote", function()
    at:python [[
value = {"a": None, "b": [], "c": {}, "d": [None, 1, None], "e": [[], {"f": None}], "é\n": "😀\0\"",
  "g": [0.1, 1 / 3, 5e-324, 1e22, -0.0, 2.0, -2**63, float("inf"), float("nan"), False]}
json.dump(value, open("in.json", "w"), sort_keys=True, indent=2, ensure_ascii=False)]]
    at:write("out.json", json.encode(json.decode(at:read "in.json"), { indent = 2 }))
    assert.equal("True\n", at:python [[
print(repr(json.load(open("in.json"))) == repr(json.load(open("out.json"))))]])
    assert.equal(select(2, at:read "in.json":gsub("\n *", "")),
      select(2, at:read "out.json":gsub("\n *", "")))
  end)

  it("writes one line, with the ordered keys first", function()
    assert.equal('{"z":"a\\nb","m":{"z":1,"a":{}},"a":[1.5,true],"b":2}',
      json.encode({ a = { 1.5, true }, b = 2, m = { a = {}, z = 1 }, z = "a\nb" },
        { order = { "z", "absent", "m" } }))
    assert.equal("null", json.encode(nil))
  end)

  it("refuses what it cannot hold", function()
    local circle = {}
    circle[1] = circle
    fails("contains itself", json.encode, circle)
    fails("1 to n without a gap, but one is 3", json.encode, { 1, nil, 3 })
    fails("all strings, or 1 to n", json.encode, { 1, a = 2 })
    fails("byte 2 of a string is 0xff", json.encode, { ["a\xff"] = 1 })
    fails("cannot hold a tensor; use to_table", json.encode, { tensa.eye(1) })
  end)
end)
