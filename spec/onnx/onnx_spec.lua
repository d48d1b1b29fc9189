local capped = require "spec.limits.capped"
local data = require "tensa.data"
local models = require "spec.onnx.models"
local onnx = require "tensa.onnx"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

describe("tensa.onnx, without ONNX Runtime,", function()
  local at = scratch.each(before_each, after_each)

  it("says how to get it", function()
    local _, errors = at:tensa("-e",
      'local onnx = require "tensa.onnx"; package.cpath = ""; onnx.load "model.onnx"')
    assert.matches("onnx.load: tensa was built without .*onnxruntime%-cpp", errors)
  end)
end)

if not models.can_run then
  return pending "the specs of tensa.onnx need ONNX Runtime"
end

local LINEAR = models.encode {
  inputs = { { "x", "float32", "batch", 2 }, { "bias", "float32", -1 } },
  weights = { { "w", tensa.tensor({ { 1, 2, 3 }, { 4, 5, 6 } }, "float32") } },
  nodes = { { "MatMul", "product", "x", "w" }, { "Add", "y", "product", "bias" } },
  outputs = { { "y", "float32", "batch", 3 }, { "w", "float32", 2, 3 } },
}
local TAKES = "the model takes x: float32 {batch, 2}, bias: float32 {?}"

describe("an ONNX model", function()
  local at = scratch.each(before_each, after_each)
  local x, bias = tensa.tensor({ { 1, 0 }, { 1, 1 } }, "float32"), tensa.full({ 3 }, 10)

  local function load(bytes, options) return onnx.load(at:write("m.onnx", bytes), options) end

  it("describes its inputs and outputs", function()
    local model <close> = load(LINEAR)
    assert.same({
      x = { dtype = "float32", shape = { "batch", 2 } },
      bias = { dtype = "float32", shape = { -1 } },
    }, model.inputs)
    assert.same({ "batch", 3 }, model.outputs.y.shape)
  end)

  it("takes any view on any device", function()
    local model <close> = load(LINEAR, { threads = 2 })
    local function y(view) return model { x = view, bias = bias }.y:to_table() end
    assert.same({ { 11, 12, 13 }, { 15, 17, 19 } }, y(x))
    assert.same({ { 15, 17, 19 }, { 14, 15, 16 } }, y(x:transpose()))
    assert.same({ { 15, 17, 19 } }, y(x:slice { 2, 2 }))
    assert.same({ { 11, 12, 13 }, { 15, 17, 19 } }, y(x:to "opencl"))
    assert.same({}, y(tensa.zeros { 0, 2 }))
  end)

  it("reads a contiguous input where it lies", function()
    at:write("m.onnx", models.encode {
      inputs = { { "x", "float32", -1 } },
      nodes = { { "ReduceMax", "y", "x" } },
      outputs = { { "y", "float32", 1 } },
    })
    assert.equal("1.0\ttrue\n", (at:tensa("-e", [[
      local y = require "tensa.onnx".load "m.onnx" { x = tensa.ones { 1 << 22 } }.y
      print(y:item(), tensa.memory().peak < 5 << 22)]])))
  end)

  it("gives outputs that belong to the caller, and only those that it asks for", function()
    local model = load(LINEAR)
    model { x = x, bias = bias }.w:assign(0)
    local outputs = model({ x = x, bias = bias }, { outputs = { "w" } })
    model:close()
    assert.is_nil(outputs.y)
    assert.equal(21, outputs.w:sum())
    fails("the model is closed", model, { x = x, bias = bias })
  end)

  it("passes every dtype that both have", function()
    for dtype in pairs(models.TYPES) do
      local model <close> = load(models.encode {
        inputs = { { "x", dtype, 2 } },
        nodes = { { "Identity", "y", "x" } },
        outputs = { { "y", dtype, 2 } },
      })
      local given = tensa.tensor(dtype == "string" and { "", ("é\0"):rep(9) } or { 1, 0 }, dtype)
      local y = model { x = given }.y
      assert.same({ dtype, given:to_table() }, { y.dtype, y:to_table() })
    end
  end)

  it("says what it wants when a name, a dtype or a shape is wrong", function()
    local model <close> = load(LINEAR)
    for cause, inputs in pairs {
      ['input "bias" is missing'] = { x = x },
      ['there is no input "z"'] = { x = x, bias = bias, z = x },
      ['input "x" cannot be int64 {2, 2}'] = { x = x:cast "int64", bias = bias },
      ['input "x" cannot be float32 {1, 4}'] = { x = x:reshape(1, 4), bias = bias },
      ['input "x" cannot be float32 {2}'] = { x = x[1], bias = bias },
      ["by name, got a tensor of float32 {2, 2}"] = x,
      ["2 by 3"] = { x = x, bias = x[1] },
    } do
      fails(cause, model, inputs)
      fails(TAKES, model, inputs)
    end
    fails('input "x" must be a tensor, got 1', model, { x = 1 })
    fails('no output "z"; the model gives y: float32', model, { x = x }, { outputs = { "z" } })
  end)

  it("gives its tensors beside an output that is not one", function()
    local model <close> = load(models.encode {
      inputs = { { "x", "float32", 3 } },
      nodes = { { "SequenceConstruct", "list", "x" }, { "Neg", "y", "x" } },
      outputs = { { "list", "float32", 3, is_sequence = true }, { "y", "float32", 3 } },
    })
    fails('output "list" is not a tensor', model, { x = bias })
    assert.equal(-30, model({ x = bias }, { outputs = { "y" } }).y:sum())
  end)

  it("is shared with workers, which need not find its file", function()
    local model <close> = load(LINEAR)
    os.remove(at "m.onnx")
    local sums = data.map({ 1, 2, 3, 4 }, function(n)
      return model { x = x * n, bias = bias }.y:sum()
    end, { workers = 2 })
    assert.same({ 87, 114, 141, 168 }, sums)
  end)

  it("loads after a tokenizer has brought in the C++ library", function()
    at:write("m.onnx", LINEAR)
    assert.same({ "float32\n", "", 0 }, { at:tensa("-e", [[require "tensa.internal.tokenizer"
      print(require "tensa.onnx".load "m.onnx".inputs.x.dtype)]]) })
  end)

  it("is named for what it really is", function()
    fails("it is a Git LFS pointer", load, "version https://git-lfs.github.com/spec/v1\n")
    fails("it is an empty file", load, "")
    fails("it is a folder", onnx.load, at.folder)
    fails("No Op registered for Absent", load, (LINEAR:gsub("MatMul", "Absent")))
    for length = 1, #LINEAR - 1, 5 do
      fails("onnx.load: " .. at "m.onnx", load, LINEAR:sub(1, length))
    end
  end)

  it("raises when it needs too much memory, in 2 GB #capped", function()
    at:write("m.onnx", models.encode {
      inputs = { { "shape", "int64", 1 } },
      nodes = { { "ConstantOfShape", "y", "shape" } },
      outputs = { { "y", "float32", -1 } },
    })
    capped.refuses(at, "not enough memory",
      'require "tensa.onnx".load "m.onnx" { shape = tensa.tensor { 1 << 30 } }')
  end)
end)
