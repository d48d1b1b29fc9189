local array = require "spec.support.array"
local dtypes = require "spec.support.dtypes"
local tensa = require "tensa"

-- Needs 9 GB of memory.

for _, device in ipairs { "cpu", "opencl" } do
  describe("a tensor of more than 2^32 elements on " .. device .. " #large", function()
    -- Element i holds (i - 1) % 251, so an offset that wraps at 2^31 or 2^32 reads another value.
    local ROWS, COLUMNS = (1 << 32) // 251 + 1000, 251
    local COUNT = ROWS * COLUMNS
    local PLACES = { 1, 1 << 31, (1 << 31) + 1, 1 << 32, (1 << 32) + 1, (1 << 32) + 200, COUNT }

    local function value_at(position) return (position - 1) % COLUMNS end

    local function counting()
      local row <close> = tensa.range(0, COLUMNS - 1, 1, "uint8", device)
      local rows <close> = row:broadcast_to(ROWS, COLUMNS):clone()
      return rows:flatten()
    end

    after_each(collectgarbage)

    it("slices", function()
      local t <close> = counting()
      assert.equal(COUNT, #t)
      for _, first in ipairs(PLACES) do
        local positions = array.sequence(first, 1, -((1 << 30) + 1))
        local expected = array.list(#positions, function(i) return value_at(positions[i]) end)
        assert.same(expected, t:slice({ first, 1, -((1 << 30) + 1) }):cast("int64"):to_table())
      end
      assert.equal(ROWS * (250 * 251 // 2), t:sum())
    end)

    it("reverses and casts", function()
      local t <close> = counting()
      local reversed <close> = t:reverse():cast "int8"
      assert.equal(t.device, reversed.device)
      for _, position in ipairs(PLACES) do
        assert.equal(dtypes.wrap(value_at(COUNT + 1 - position), "int8"), reversed[position])
      end
      assert.equal(ROWS * (127 * 128 // 2 - (6 + 128) * 123 // 2), reversed:sum())
    end)

    it("assigns", function()
      local t <close> = counting()
      t[{ { 2, -1, 2 } }] = 255
      t[{ { -3, -1 } }] = { 252, 253, 254 }
      for _, position in ipairs { table.unpack(PLACES, 1, #PLACES - 1) } do
        assert.equal(position % 2 == 0 and 255 or value_at(position), t[position])
      end
      assert.same({ 252, 253, 254 }, t[{ { -3, -1 } }]:to_table())
    end)
  end)
end
