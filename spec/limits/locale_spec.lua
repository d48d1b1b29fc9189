local job = require "spec.jobs.job"
local scratch = require "spec.files.scratch"

-- Prints everything that is compared. Setting the locale comes first, as it would in a host.
local SCRIPT = [[
assert(os.setlocale(arg[1]), "no such locale")
assert((("%.1f"):format(0.5) == "0.5") == (arg[1] == "C"))
local tensa = require "tensa"
local function dump(path)
  local file <close> = assert(io.open(path, "rb"))
  print(file:read "a")
  os.remove(path)
end

local t = tensa.tensor { 1.5, -0.25, 1 / 0, 0 / 0 }
print(t, tensa.tensor { 1.5e-9, 2 }, tensa.complex(t, -t))
print(t:describe())
t:show()
t:reshape(2, 2, 1):show()
tensa.full({ 1 }, 0.5):show()
print(require "tensa.internal.repl.display" (2.5, { 0.5, 1.0, a = 1, B = 2 }, "\u{6B85}"))

local tensors = { a = t, B = t + 1, _c = t + 2 }
for _, path in ipairs { "t.npz", "t.safetensors", "u.safetensors.index.json" } do
  tensa.save(path, tensors, { metadata = path ~= "t.npz" and { a = "1.5", B = "" } or nil })
  local file <close> = tensa.open(path)
  print(table.concat(file:keys(), " "), file:get "B")
  dump(path)
end
dump "u-00001-of-00001.safetensors"
tensa.save("t.csv", { a = t, b = t:cast "float64" / 7, c = t:cast "string":cast "float16" })
print(tensa.load "t.csv".b:cast "string")
dump "t.csv"

local processor = require "tensa.preprocess".from_config("config.json", { family = "vit" })
print(processor(tensa.full({ 1, 1, 3 }, 200, "uint8")).pixel_values)
print(require "tensa.internal.preprocess.build".describe(processor))

local kernel = tensa.fuse(function(x) return (x * 0.75 + 1.125):clamp(-0.5, 2.125) end)
print(kernel(t:to "opencl"):to "cpu")
]]

describe("a locale with another decimal sign", function()
  local at = scratch.each(setup, teardown)

  local function run(command)
    local output, errors, status = at:shell("LOCPATH=$PWD " .. command)
    assert.equal(0, status, errors)
    return output
  end

  local expected
  setup(function()
    -- German has a decimal comma, and sorts "a" before "B".
    run "localedef -i de_DE -f ISO-8859-1 ./de_DE"
    at:write("script.lua", SCRIPT)
    at:write("config.json", '{"size": 1, "rescale_factor": 0.5, "image_mean": 0.25}')
    expected = run "lua5.4 script.lua C"
    assert.matches("{ 1.50, -0.25,   inf,   nan}", expected, 1, true)
    assert.matches("min -0.25, max 1.5, mean 0.625", expected, 1, true)
    assert.matches("2.5\t{0.5, 1.0, B = 2, a = 1}\t\u{6B85}\n", expected, 1, true)
    assert.matches("B _c a", expected, 1, true)
    assert.matches("199.5", expected, 1, true)
    assert.matches("{2.1250, 0.9375, 2.1250,    nan}", expected, 1, true)
  end)

  it("changes no printed tensor, file, config or kernel", function()
    assert.equal(expected, run "lua5.4 script.lua de_DE")
  end)

  -- Lua itself cannot compile a fraction in such a locale, so the modules are loaded before.
  it("may have a sign of two bytes, as Pashto has", function()
    at:write("numbers", 'LC_NUMERIC\ncopy "ps_AF"\nEND LC_NUMERIC\n')
    at:shell "localedef -c -i ./numbers -f UTF-8 ./ps_AF" -- warns of the other categories
    at:write("wide.lua", [[
      local function show()
        local processor = require "tensa.preprocess".from_config("config.json", { family = "vit" })
        return tostring(processor(require "tensa".full({ 1, 1, 3 }, 200, "uint8")).pixel_values)
      end
      local before = show()
      assert(os.setlocale("ps_AF", "numeric"))
      assert(show() == before)
      print(before)]])
    assert.matches("199.5", run "lua5.4 wide.lua", 1, true)
  end)

  it("changes no job's folder", function()
    at:write("list.txt", "a\nB\n")
    at:write("s.lua", [[assert(os.setlocale "")
      return function(path) return { a = tensa.tensor(0.5), B = tensa.tensor(#path) } end]])
    for _, name in ipairs { "C", "de_DE" } do
      run(("LC_ALL=%s %s"):format(name, job.command("-o", "in-" .. name)))
    end
    run "test -s in-C/manifest.jsonl && diff -r in-C in-de_DE"
  end)
end)
