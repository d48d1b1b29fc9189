-- An example in the manual or the annotations must run, and print what its `-->` comments say.
-- It sees the four modules, as in the REPL. Any run of spaces may stand for a printed tab.
local annotations = require "tensa.internal.help.annotations"
local dir = require "pl.dir"
local models = require "spec.onnx.models"
local process = require "spec.support.process"

local function promised_by(code)
  local lines = {}
  for line in code:gmatch "%-%-> ?(.-\n)" do
    lines[#lines + 1] = line
  end
  return table.concat(lines)
end

local examples = {}

for _, page in ipairs { "README.md", table.unpack(dir.getfiles("docs", "*.md")) } do
  local count = 0
  for code in assert(require("pl.file").read(page)):gmatch "```lua\n(.-)```" do
    count = count + 1
    if code:find "%-%->" then
      examples[#examples + 1] = { name = ("block %d of %s"):format(count, page), code = code }
    end
  end
end
local in_pages = #examples

for _, entry in ipairs(annotations.entries) do
  examples[#examples + 1] = entry.example and { name = entry.name, code = entry.example }
end

describe("the manual", function()
  local printed = {}

  -- A process of its own, whose output is never a terminal and whose settings die with it.
  lazy_setup(function()
    local folder = io.popen "mktemp -d":read "l"
    local arguments = { "spec/project/run_examples.lua", folder }
    for _, example in ipairs(examples) do
      arguments[#arguments + 1] = example.code
    end
    for output in process.lua(arguments):gmatch "(.-)\0" do
      printed[#printed + 1] = output
    end
    dir.rmtree(folder)
  end)

  it("has examples in its pages and in the annotations", function()
    assert.is_true(in_pages > 0 and #examples > in_pages)
  end)

  for position, example in ipairs(examples) do
    local can_run = models.can_run or not example.code:find "onnx%.load"
    local spec = can_run and it or pending
    spec("shows true output for " .. example.name, function()
      local promised, output = promised_by(example.code), printed[position]
      local pattern = "^" .. output:gsub("%p", "%%%0"):gsub("\t", "[ \t]+") .. "$"
      if not (output:find "\t" and promised:find(pattern)) then assert.equal(promised, output) end
    end)
  end
end)
