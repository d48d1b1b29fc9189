-- An example in these pages must run, and print what its `-->` comments say.
local PAGES = {
  "README.md", "docs/tensors.md", "docs/indexing.md", "docs/arithmetic.md", "docs/audio.md",
  "docs/preprocessing.md",
}

local function printed_by(code)
  local lines = {}
  local environment = setmetatable({ tensa = require "tensa" }, { __index = _G })
  function environment.print(value) lines[#lines + 1] = tostring(value) .. "\n" end
  assert(load(code, "=example", "t", environment))()
  return table.concat(lines)
end

local function promised_by(code)
  local lines = {}
  for line in code:gmatch "%-%-> ?(.-\n)" do
    lines[#lines + 1] = line
  end
  return table.concat(lines)
end

describe("the manual", function()
  for _, page in ipairs(PAGES) do
    it("shows true output in " .. page, function()
      local checked = 0
      for code in assert(require("pl.file").read(page)):gmatch "```lua\n(.-)```" do
        if code:find "%-%->" then
          assert.equal(promised_by(code), printed_by(code))
          checked = checked + 1
        end
      end
      assert.is_true(checked > 0)
    end)
  end
end)
