-- The folders of core form layers, and the bindings see the engine only through include/tensa.
local dir = require "pl.dir"
local file = require "pl.file"

-- Each may include those before it.
local ENGINE = { "tensa", "formulas", "base", "tensor", "plan", "backend", "ops" }

local function included_folders(folder)
  local found = {}
  for _, source in ipairs(dir.getallfiles(folder)) do
    for included in file.read(source):gmatch '#include "([%w_]+)/' do
      found[included] = source
    end
  end
  return found
end

describe("the layers", function()
  it("of the engine include only what is below them", function()
    local below = {}
    for _, layer in ipairs(ENGINE) do
      below[layer] = true
      local own = layer == "tensa" and "core/include" or "core/" .. layer
      for folder, source in pairs(included_folders(own)) do
        assert(below[folder], source .. " includes from " .. folder)
      end
    end
  end)

  it("of the engine are hidden from the bindings", function()
    local included = included_folders "bindings/c"
    assert.truthy(included.tensa)
    for position = 2, #ENGINE do
      assert.is_nil(included[ENGINE[position]])
    end
  end)
end)
