local hint_for = require "tensa.internal.repl.hints"
local scratch = require "spec.files.scratch"
local session = require "spec.repl.session"

describe("the REPL", function()
  local at = scratch.each(before_each, after_each)

  it("recognises Python's spellings", function()
    for text, advice in pairs {
      ["x[1, 2]"] = "x[{1, 2}]",
      ["x[:, 1]"] = "tensa.py",
      ["y = x[f(1), a:b]"] = "tensa.py",
      ["x[v:argmax(), 2] = 0"] = "x[{1, 2}]",
      ["x @ y"] = "x:matmul(y)",
      ["x ** 2"] = "x ^ y",
      ["tensa.tensor([1, 2])"] = "{1, 2, 3}",
      ["x:sum(axis=0)"] = "x:sum(1, {",
      ["x:repeat(2)"] = 'tensa["repeat"]',
    } do
      assert.matches(advice, hint_for(text), 1, true, text)
    end
  end)

  it("sees none in Lua's own", function()
    for _, text in ipairs {
      "x[{ 1, 2 }] +* 1", "x[f(1, 2)] )", "t = { [1] = 2, a = 3 } )", "'a @ b[1, 2]' )",
      "f(function() y = 1 end) )", "x[v:argmax()] )", "x * * 2",
    } do
      assert.is_nil(hint_for(text), text)
    end
  end)

  it("gives the hint after the error, and keeps the last result as _", function()
    local output, errors = session.pipe(at, "6 * 7\nx[1, 2]\nnil\ny = 1\n_ + 1\n_\n")
    assert.equal("42\nnil\n43\n43\n", output)
    assert.matches("^stdin:1: .*near ','\nhint: several positions", errors)
  end)
end)
