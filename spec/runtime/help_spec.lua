local annotations = require "tensa.internal.help.annotations"
local image = require "tensa.image"
local process = require "spec.support.process"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"
local text = require("tensa.internal.help.lookup").text

local function first_line(...) return text(...):match "[^\n]*" end

describe("help", function()
  local at = scratch.each(setup, teardown)

  it("prints the signature, a sentence and an example, from any folder", function()
    assert.equal([[
tensa.sqrt(x)
x:sqrt()

The square root, correctly rounded.

  x        tensa.Operand
  returns  tensa.Tensor

tensa.Operand: A tensor, a scalar or a nested table.

Example:
  print(tensa.tensor { 2, 9 }:sqrt())
  --> {1.4142, 3.0000}
  --> {2} float32 on cpu
]], process.run 'require "lfs".chdir "/" tensa.help(tensa.sqrt)')
  end)

  it("finds every declaration by its name, and every module's function by its value", function()
    local modules = {
      ["tensa.linalg"] = tensa.linalg, ["tensa.fft"] = tensa.fft,
      tensa = tensa, ["tensa.tf"] = tensa.tf, image = image, audio = require "tensa.audio",
      preprocess = require "tensa.preprocess",
    }
    local function heading(subject) return text(subject):gsub('%["', "."):match "[%w_.:]+" end
    for _, entry in ipairs(annotations.entries) do
      if entry.name ~= "tensa" then assert.equal(entry.name, heading(entry.name)) end
      local module = entry.key and modules[entry.name:match "(.*)%."]
      if module then assert.equal(entry.name, heading(module[entry.key])) end
    end
  end)

  it("finds an object's methods by their values", function()
    tensa.save(at "a.npz", {})
    local reader <close> = tensa.open(at "a.npz")
    local writer <close> = tensa.create(at "b.npz", {})
    local objects, found = { generator = tensa.random(1), reader = reader, writer = writer }, 0
    for _, entry in ipairs(annotations.entries) do
      local object = objects[entry.name:match "(.*):"]
      if object then
        assert.equal(entry.name, text(object[entry.key]):match "[%w_:]+")
        found = found + 1
      end
    end
    assert.is_true(found >= 11)
  end)

  it("fits a narrow terminal, apart from its examples", function()
    local output = at:shell [[SHELL=/bin/sh script -qec "stty cols 44 rows 20
      lua5.4 -l tensa -e 'tensa.help() tensa.help(tensa.tf)'" /dev/null </dev/null]]
    assert.matches("strided_slice_grad", output)
    for line in output:gmatch "[^\r\n]+" do
      assert.is_true(#line <= 44, line)
    end
  end)

  it("takes a name however it is written", function()
    for _, name in ipairs { "slice", "t:slice", "x:slice(1)", "Tensor.slice", " SLICE " } do
      assert.equal("tensa.slice(t, ...)", first_line(name))
    end
    for _, name in ipairs { "resize", "image.resize", "tensa.image.resize" } do
      assert.equal("image.resize(img, options)", first_line(name))
    end
    assert.equal("tensa.tf.cast(x, dtype)", first_line "tf.cast")
    assert.equal("reader:keys()", first_line "f:keys")
    assert.equal("tensa.Tensor", first_line "shape")
    assert.matches("^tensa.Dtype = ", text "float32")
    assert.equal("Comparisons", first_line "comparisons")
  end)

  it("points to the others when a name is shared", function()
    assert.matches("^tensa.load%(.*See also: image.load, audio.load", text "load")
  end)

  it("spells out the options and their choices", function()
    assert.matches("shortest_edge +integer: keeps the proportions.*lanczos", text(image.resize))
  end)

  it("gives overviews of the whole, of a module and of an object", function()
    assert.matches("reductions +sum prod.*image +load decode", text())
    assert.equal(text(), text(tensa))
    assert.matches("image.center_crop +Copies out the middle%.\n", text(image))
    assert.equal(text(image), text "image")
    assert.matches("tensa.tf.reverse_v2", text(tensa.tf))
    assert.matches("^tensa.Tensor\n.*strides.*views +reshape", text(tensa.ones { 2 }))
    assert.matches("generator:uniform", text(tensa.random(1)))
    assert.matches("generator:uniform", text "random")
    assert.equal("tensa.fuse(f)", first_line(tensa.fuse(print)))
    assert.matches("^tensa.PythonIndex", text(tensa.py ":"))
    assert.matches("^tensa.Processor", text(require("tensa.preprocess").preset "yolo"))
  end)

  it("suggests near names", function()
    for slip, meant in pairs {
      reshpae = "tensa.reshape", concatenated = "tensa.concat", crop = "image.center_crop",
      ["image.reszie"] = "image.resize", fourier = "audio.stft",
    } do
      assert.equal(meant, text(slip):match "Try: ([%w_.]+)")
    end
    assert.equal('Nothing is called "%[qq". help() lists every function.', text "%[qq")
  end)

  it("says so when a value is not tensa's", function()
    assert.matches("^There is no help for nil", text(tensa.revrse))
    assert.matches("^There is no help for this function", text(print))
    assert.matches("^There is no help for a table", text {})
    assert.matches("^There is no help for false", text(false))
  end)

  it("is loaded on first use, as describe and show are", function()
    local loaded = "tensa tensa.internal.core tensa.internal.format tensa.internal.locale"
    assert.equal(loaded, process.run [[
      local names = {}
      for name in pairs(package.loaded) do names[#names + 1] = name:match "^tensa.*" end
      table.sort(names)
      io.write(table.concat(names, " "))]])
  end)
end)
