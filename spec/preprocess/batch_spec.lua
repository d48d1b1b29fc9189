local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local tensa = require "tensa"

local noise, assert_same = fixtures.noise, fixtures.assert_same

describe("a processor", function()
  local folder, cropping, padding, bad
  local images, paths, threads = {}, {}, tensa.threads()

  local function from(family, text, device)
    local path = folder:write("settings.json", text)
    return preprocess.from_config(path, { family = family, device = device })
  end

  setup(function()
    tensa.threads(4)
    folder = fixtures.make()
    cropping, padding = from("clip", '{"size": 12, "crop_size": 10}'), from("detr", '{"size": 8}')
    for i = 1, 24 do
      images[i] = noise(10 + i * 7 % 13, 10 + i)
      paths[i] = fixtures.save(folder, i .. ".png", images[i])
    end
    bad = folder:write("bad.png", "not an image")
  end)

  teardown(function()
    tensa.threads(threads)
    folder:remove()
  end)

  it("keeps files and tensors in order", function()
    local mixed, rows = {}, {}
    for i, img in ipairs(images) do
      mixed[i], rows[i] = i % 3 == 0 and img or paths[i], cropping(img).pixel_values
    end
    assert_same(tensa.concat(rows, 1), cropping(mixed).pixel_values)
    assert_same(rows[1], cropping(paths[1]).pixel_values)
  end)

  it("takes a tensor of rank 4 as a batch", function()
    local batch = noise(3 * 15, 20):reshape(3, 15, 20, 3)
    local expected = cropping { batch[1], batch[2], batch[3], paths[1] }.pixel_values
    assert_same(expected, cropping { batch, paths[1] }.pixel_values)
  end)

  it("repeats grey and drops alpha, in tensors as in files", function()
    for _, img in ipairs { noise(15, 20, 1), noise(15, 20, 4) } do
      local path = fixtures.save(folder, "other.png", img)
      assert_same(cropping(path).pixel_values, cropping(img).pixel_values)
    end
  end)

  it("gives an empty batch for an empty list", function()
    assert.same({ 0, 3, 10, 10 }, cropping {}.pixel_values.shape)
    assert.same({ 0, 0, 0 }, padding {}.pixel_mask.shape)
  end)

  it("names the first bad input", function()
    local absent = folder:path "absent.jpg"
    fixtures.raises({ "processor: " .. bad .. ": " }, cropping, { paths[1], bad, paths[2], absent })
    fixtures.raises({ absent, "No such file" }, padding, { paths[1], absent })
    local strip = fixtures.save(folder, "strip.png", noise(1, 4000))
    fixtures.raises({ strip .. ": an image of 1 x 4000" }, padding, strip)
    local floats = images[1]:cast "float32"
    fixtures.raises({ "input 2: an image must be", "float32" }, cropping, { paths[1], floats })
    fixtures.raises({ "got uint8 {3, 17, 11}" }, cropping, images[1]:permute(3, 1, 2))
    fixtures.raises({ "input 2 must be a path or a tensor, got nil" }, cropping, { bad, nil, bad })
    fixtures.raises({ "the inputs must be", "got 3" }, cropping, 3)
    local freed = images[1]:clone()
    freed:free()
    fixtures.raises({ "processor: input 1 has been freed" }, cropping, freed)
    fixtures.raises({ "images take no rate" }, cropping, paths[1], 16000)
  end)

  it("refuses rows of different sizes", function()
    local ragged = from("siglip", '{"size": 8}')
    local inputs = { noise(4, 4), noise(8, 4) }
    fixtures.raises({ "{3, 8, 8} for input 1", "{3, 16, 8} for input 2" }, ragged, inputs)
  end)

  it("works again after a failure, and after the number of threads has changed", function()
    local expected = cropping(paths).pixel_values
    fixtures.raises({ bad }, cropping, { paths[1], bad })
    assert_same(expected, cropping(paths).pixel_values)
    tensa.threads(3)
    assert_same(expected, cropping(paths).pixel_values)
  end)

  it("holds only a few decoded images at a time, and none afterwards", function()
    local large = fixtures.save(folder, "large.jpg", tensa.zeros({ 600, 600, 3 }, "uint8"))
    local output = fixtures.run("lua5.4", "-e", ([[
      local tensa, paths = require "tensa", {}
      tensa.threads(2)
      local process = require "tensa.preprocess".from_config(%q, { family = "detr" })
      for i = 1, 40 do paths[i] = %q end
      collectgarbage()
      local constants = tensa.memory().live
      pcall(process, { paths[1], "absent" })
      process(paths)
      collectgarbage()
      io.write(tensa.memory().peak, " ", tensa.memory().live - constants)]])
      :format(folder:write("settings.json", '{"size": 8}'), large))
    local peak, live = output:match "(%d+) (%d+)"
    assert.is_true(tonumber(peak) < 4 * 600 * 600 * 3, output)
    assert.equal("0", live)
  end)

  it("lets go of its inputs and outputs, even where a recipe has let them grow old", function()
    local output = fixtures.run("lua5.4", "-e", ([[
      local tensa, preprocess = require "tensa", require "tensa.preprocess"
      local KEEP, AGE = 1, 2
      tensa.threads(2)
      preprocess.register("ageing", function()
        return function(img)
          local action = img[{ 1, 1, 1 }]
          package.loaded.cache = action == KEEP and img or nil
          for _ = 1, action == AGE and 4 or 0 do collectgarbage "step" end
          return { pixels = img + 1 }
        end
      end)
      local process = preprocess.from_config(%q, { family = "ageing" })
      for _, action in ipairs { KEEP, 0, 0, AGE, 0 } do
        process(tensa.full({ action == KEEP and 2 or 500, 50, 50, 3 }, action, "uint8"))
        collectgarbage()
        io.write(tensa.memory().live, " ")
      end]]):format(folder:write("empty.json", "{}")))
    assert.equal("15000 0 0 0 0 ", output)
  end)

  it("takes tensors in a build without codecs, and names the packages for files", function()
    local output = fixtures.run("lua5.4", "-e", [[
      local process = require "tensa.preprocess".preset "caffe"
      package.cpath = ""
      print(#process(require "tensa".zeros({ 2, 2, 3 }, "uint8")).pixel_values)
      print(pcall(process, "a.jpg"))]])
    assert.matches("^1\nfalse\tprocessor: a.jpg: tensa was built without.*libjpeg%-dev", output)
  end)

  it("puts the same values on a device, and takes tensors from one", function()
    local outputs = from("detr", '{"size": 8}', "opencl") { paths[1], images[2]:to "opencl" }
    for name, expected in pairs(padding { paths[1], paths[2] }) do
      assert.matches("^opencl", outputs[name].device)
      assert_same(expected, outputs[name]:to "cpu")
    end
  end)
end)
