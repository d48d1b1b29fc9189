-- The annotations in bindings/tensa/meta must cover exactly what is public.
local annotations = require "tensa.internal.help.annotations"
local dir = require "pl.dir"
local file = require "pl.file"
local path = require "pl.path"
local process = require "spec.support.process"
local tensa = require "tensa"

local function sorted(names)
  table.sort(names)
  return names
end

local function add_functions(names, prefix, module)
  for key, value in pairs(module) do
    if type(value) == "function" then
      names[#names + 1] = prefix .. key
    elseif type(value) == "table" then
      add_functions(names, prefix .. key .. ".", value)
    end
  end
end

-- An object keeps its methods private, but lists them when it is asked for a wrong one.
local function add_methods(names, prefix, object)
  local _, message = pcall(function() return object.missing end)
  local listed = message:match "its methods are (.*)" or message:match "one of (.*), got"
  for key in assert(listed, message):gmatch "[%w_]+" do
    names[#names + 1] = prefix .. key
  end
end

local function public_functions(folder)
  local names = {}
  add_functions(names, "tensa.", tensa)
  for _, source in ipairs(dir.getfiles("bindings/tensa", "*.lua")) do
    local name = source:match "([^/]+)%.lua$"
    if name ~= "init" and type(tensa[name]) ~= "table" then
      add_functions(names, name .. ".", require("tensa." .. name))
    end
  end
  tensa.save(folder .. "/a.npz", {})
  local reader <close> = tensa.open(folder .. "/a.npz")
  local writer <close> = tensa.create(folder .. "/b.npz", {})
  add_methods(names, "reader:", reader)
  add_methods(names, "writer:", writer)
  add_functions(names, "tokenizer:", require "tensa.internal.tokenizer".methods)
  names[#names + 1] = "model:close" -- a build may lack models; spec/onnx calls it
  add_methods(names, "generator:", tensa.random(1))
  for key, method in pairs(getmetatable(require "tensa.data".loader({}, print))) do
    names[#names + 1] = type(method) == "function" and key:match "^%a.*" and "loader:" .. key or nil
  end
  return sorted(names)
end

local function declared(is_wanted)
  local names = {}
  for _, entry in ipairs(annotations.entries) do
    if entry.key and is_wanted(entry) then names[#names + 1] = entry.name end
  end
  return sorted(names)
end

local function assert_same_names(real, annotated)
  local Set = require "pl.Set"
  assert.same({ lacking_annotations = {}, not_existing = {} }, {
    lacking_annotations = Set.values(Set(real) - Set(annotated)),
    not_existing = Set.values(Set(annotated) - Set(real)),
  })
  assert.equal(#real, #annotated, "a name is declared twice")
end

describe("the annotations", function()
  local folder
  before_each(function() folder = io.popen "mktemp -d":read "l" end)
  after_each(function() dir.rmtree(folder) end)

  it("declare every public function, and no other", function()
    assert_same_names(public_functions(folder), declared(function() return true end))
  end)

  it("declare a tensor's methods and fields as such", function()
    local real = {}
    for key in pairs(debug.getregistry()["tensa.methods"]) do
      real[#real + 1] = "tensa." .. key
    end
    local annotated = declared(function(entry) return entry.class == "tensa.Methods" end)
    for _, field in ipairs(annotations.by_name["tensa.Tensor"].slots) do
      annotated[#annotated + 1] = "tensa." .. field.name
    end
    assert_same_names(real, annotated)
  end)

  it("give each function a sentence, and an example that uses it and shows output", function()
    for _, entry in ipairs(annotations.entries) do
      if entry.key or entry.name == "tensa.Processor" then
        assert.matches("%S.*%.$", entry.text, nil, false, entry.name)
        assert.matches("%-%->", entry.example or "", nil, false, entry.name)
        assert.matches("%f[%w]" .. (entry.key or "processor") .. "%f[%W]", entry.example)
      end
    end
  end)

  it("give each parameter a type", function()
    for _, entry in ipairs(annotations.entries) do
      local names = {}
      for position, slot in ipairs(entry.slots) do
        names[position] = slot.name
      end
      if entry.key then assert.equal(entry.arguments, table.concat(names, ", "), entry.name) end
    end
  end)

  it("are all read by help", function()
    local read = {}
    for position, page in ipairs(annotations.pages) do
      read[position] = "bindings/tensa/meta/" .. page.name .. ".lua"
    end
    assert.same(sorted(dir.getallfiles "bindings/tensa/meta"), sorted(read))
  end)

  it("are what docs/reference says; if not, run scripts/write-reference.lua", function()
    local function pages_in(place)
      local pages = {}
      for _, page in ipairs(dir.getfiles(place)) do
        pages[path.basename(page)] = file.read(page)
      end
      return pages
    end
    process.lua { "scripts/write-reference.lua", folder }
    assert.same(pages_in(folder), pages_in "docs/reference")
  end)
end)
