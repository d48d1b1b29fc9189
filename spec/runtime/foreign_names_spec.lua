local foreign_names = require "tensa.internal.foreign_names"
local lookup = require "tensa.internal.help.lookup"
local process = require "spec.support.process"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

describe("other libraries' habits", function()
  local at = scratch.each(before_each, after_each)
  local x = tensa.ones { 2, 2 }

  local function says(advice, call)
    local succeeded, message = pcall(call)
    assert.is_false(succeeded, advice)
    assert.matches(advice, message, 1, true)
  end

  it("get errors that give tensa's spelling", function()
    says("write x:clamp(0, 1)", function() return x:clip(0, 1) end)
    says("write x:cast", function() return x:astype "int8" end)
    says("write x:isnan():where(-math.huge, x):argmax()", function() return x:nanargmax() end)
    says("write tensa.linalg.qr(x)", function() return tensa.qr(x) end)
    says("write x:transpose()", function() return x.T end)
    says("there is no tensa.arange; write tensa.range(1, 5)", function() return tensa.arange(5) end)
    says("no tensa.linalg.norm; write x:norm()", function() return tensa.linalg.norm(x) end)
    says("one table, such as {3, 4}", function() return tensa.zeros(3, 4) end)
    says("one table, such as {1, 3}", function() return tensa.ones(1, 3, 8, 8) end)
    says("one table, such as {3, 4}", function() return tensa.full(3, 4, 0.5) end)
    says("one table, such as {3, 4}", function() return tensa.random(1):normal(3, 4) end)
    says("an integer from 1", function() return tensa.concat({ x, x }, { axis = 1 }) end)
    says("as in x:sum(1)", function() return x:sum { axis = 1 } end)
    says("as in x:sum(1)", function() return x:median { dim = 1 } end)
    says("as in x:cumsum(1)", function() return x:softmax { axis = 1 } end)
    assert.is_nil(tensa.no_such_name)
  end)

  it("get spellings that give NumPy's values", function()
    local function follow(name, a, b)
      local scope = { tensa = tensa, math = math, x = a, v = a, y = b }
      for _, row in ipairs(foreign_names.ROWS) do
        if (" " .. row[1] .. " "):find(" " .. name .. " ") then
          return assert(load("return " .. row[2], name, "t", scope))()
        end
      end
    end
    local square = tensa.tensor { { 1.0, 2 }, { 3, 4 } }
    local bytes, shorts = tensa.zeros(1, "uint8"), tensa.zeros(1, "int16")
    assert.equal(2 ^ -23, follow "finfo")
    assert.same({ -32768, 32767 }, follow "iinfo":to_table())
    assert.equal("int16", follow("result_type", bytes, tensa.zeros(1, "int8")))
    assert.is_true(follow("can_cast", bytes, shorts))
    assert.is_false(follow("can_cast", shorts, bytes))
    assert.same({ { -3, 6, -3 } },
      follow("cross", tensa.tensor { { 1, 2, 3 } }, tensa.tensor { { 4, 5, 6 } }):to_table())
    assert.same({ 3, 4, 6, 8 }, follow("kron", square, square)[2]:to_table())
    assert.same({ { 37, 54 }, { 81, 118 } }, follow("matrix_power", square):to_table())
    assert.same({ { 10, -2 }, { -4, 0 } }, follow("rfftn", square):real():to_table())
    assert.same(square:to_table(), follow("irfftn", follow("rfftn", square)):to_table())
    local half = tensa.tensor { 1, { re = 2, im = 1 }, 3 }
    assert.is_true(follow("hfft", half):allclose(tensa.tensor { 8.0, 0, 0, -4 }, { atol = 1e-6 }))
    assert.is_true(follow("ihfft", tensa.tensor { 8.0, 0, 0, -4 }):allclose(half))
  end)

  it("are known to help", function()
    assert.matches("Write x:clamp(0, 1)", lookup.text "clip", 1, true)
    assert.matches("Write tensa.range(1, 5)", lookup.text "np.arange", 1, true)
    assert.matches("^tensa.linalg.svd%(", lookup.text "torch.linalg.svd")
  end)

  it("are each listed once, with code that runs, and are no aliases", function()
    local also_in_linalg = {
      matmul = true, norm = true, outer = true, tensordot = true, trace = true,
    }
    local seen, lines = {}, { ("require 'lfs'.chdir %q"):format(at.folder) }
    for _, row in ipairs(foreign_names.ROWS) do
      for name in row[1]:gmatch "%S+" do
        assert.is_nil(seen[name], name)
        assert.is_true(not rawget(tensa, name) or also_in_linalg[name], name)
        seen[name] = true
      end
      lines[#lines + 1] = "x = tensa.eye(2) y, v, mask = x + 1, x[1], x:gt(0) _ = " .. row[2]
    end
    assert.equal("done\n", process.run(table.concat(lines, "\n") .. " print 'done'"))
  end)
end)

it("an older Lua is told which it needs", function()
  local code = '_VERSION = "Lua 5.3" print(select(2, pcall(require, "tensa")))'
  local output = process.lua { "-e", code }
  assert.equal("tensa needs Lua 5.4 or 5.5, but this is Lua 5.3\n", output)
end)
