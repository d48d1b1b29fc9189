local driver = require "spec.opencl.driver"

-- Reverses the second axis of bytes of the given shape. They repeat after 251 places along the
-- first axis, which is a prime so that a piece that starts in the wrong place shows.
local MIRROR = [[
  local array = require "spec.support.array"
  local function bytes_of(values)
    local characters = array.list(#values, function(i) return string.char(values[i]) end)
    return table.concat(characters)
  end
  local function mirror(repeats, rows, columns)
    local function block(row_at)
      return bytes_of(array.list(251 * rows * columns, function(i)
        local line, column = (i - 1) // columns, (i - 1) % columns
        return (line // rows + 7 * row_at(line % rows) + 3 * column) % 256
      end))
    end
    local given = block(function(row) return row end):rep(repeats)
    local expected = block(function(row) return rows - 1 - row end):rep(repeats)
    local t = tensa.from_bytes(given, "uint8", { 251 * repeats, rows, columns }):to "opencl"
    assert(t:reverse(2):clone():to_bytes() == expected)
  end
]]

describe("work with more groups than a GPU can count", function()
  local function launches(words, call, changes)
    local output = driver.run(words .. " trace", MIRROR .. call, changes)
    return output:match "source\n(.-)finish"
  end

  it("is launched in pieces along a line of items", function()
    local never = { TENSA_INTERNAL_CLASSES_FROM = "1000000000" }
    assert.equal(("map_strided\n"):rep(3), launches("gpu cramped", "mirror(100, 5, 7)", never))
  end)

  it("is launched in pieces along the rows", function()
    assert.equal(("map_rows\n"):rep(2), launches("gpu", "mirror(1050, 129, 1)"))
  end)

  it("is launched in pieces along the planes", function()
    assert.equal(("map_rows\n"):rep(2), launches("gpu", "mirror(263, 5, 7)"))
  end)
end)
