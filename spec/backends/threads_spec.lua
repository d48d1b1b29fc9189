local check = require "spec.support.check"
local tensa = require "tensa"

-- OpenCL does not use the pool.
if not check.on_cpu then return end

describe("at 1, 2 and 7 threads", function()
  local original = tensa.threads()
  teardown(function() tensa.threads(original) end)

  local x = tensa.random(1):normal { 1201, 1003 }
  local image = tensa.random(2):integers(0, 255, { 701, 803, 3 }, "uint8")
  local rows = x[{ { 1, 300 } }]
  local linalg, square = tensa.linalg, rows[{ {}, { 1, 300 } }]:cast "float64"

  local computations = {
    { "a transpose", function() return x:transpose():cast "float64" end },
    { "channel shuffles", function() return image:reverse(3):permute(3, 1, 2) / 255 end },
    {
      "a fused function",
      function()
        return tensa.fuse(function(t) return (t:exp() * t):sum(1) end)(x)
      end,
    },
    { "a whole sum", function() return x:sum { 1, 2 } end },
    { "row sums", function() return x:sum(2) end },
    { "channel deviations", function() return image:std { 1, 2 } end },
    { "argmax", function() return image:flatten():argmax(1) end },
    {
      "cumsum",
      function() return x:cumsum(1) + x:cumsum(2) + x:flatten():cumsum(1):reshape(x.shape) end,
    },
    { "softmax", function() return x:softmax(1) end },
    { "argsort", function() return rows:argsort(2) end },
    { "topk", function() return (x:topk(5, 2)) end },
    { "take", function() return x:take(tensa.random(3):permutation(1003), 2) end },
    { "a mask", function() return x[x:gt(0)] end },
    { "matmul", function() return rows:matmul(x:transpose()) end },
    { "inv", function() return linalg.inv(square) end },
    { "cholesky", function() return linalg.cholesky(square + 400 * tensa.eye(300)) end },
    { "qr", function() return tensa.concat { linalg.qr(square) } end },
    { "eigh", function() return select(2, linalg.eigh(square)) end },
    { "pinv", function() return linalg.pinv(square) end },
    { "a tall pinv", function() return linalg.pinv(square:reshape(-1, 10)) end },
    { "random values", function() return tensa.random(4):uniform { 1 << 20 } end },
  }

  for _, computation in ipairs(computations) do
    it(computation[1] .. " gives the same bits", function()
      tensa.threads(1)
      local expected = computation[2]():to_bytes()
      for _, count in ipairs { 2, 7 } do
        tensa.threads(count)
        assert.equal(count, tensa.threads())
        assert.is_true(computation[2]():to_bytes() == expected, count .. " threads")
      end
    end)
  end

  -- Work of this size is shared out only right after other work, so timing decides how it is cut.
  it("a series of operations on one picture gives the same bits", function()
    local bytes = image[{ { 1, 223 }, { 1, 227 } }]:clone()
    local floats = bytes:cast "float32"
    local function series()
      local shifted = floats:flatten():clone()
      shifted[{ { 2, -1 } }] = shifted[{ { 1, -2 } }]
      return {
        bytes:cast "float32", floats - 0.5, floats:gt(100), floats:flatten():le(shifted),
        floats:exp(), floats:sin(), floats:tanh(), floats:reverse(2):clone(), floats:softmax(2),
        (floats / 7):sum(1), floats:argmax(2),
      }
    end
    tensa.threads(1)
    local expected = series()
    for _, count in ipairs { 2, 7, 3, 7, 2 } do
      tensa.threads(count)
      for at, result in ipairs(series()) do
        assert.is_true(result:to_bytes() == expected[at]:to_bytes(), "result " .. at)
      end
    end
  end)

  it("a long list of positions is followed, and checked, to its end", function()
    tensa.threads(3)
    local values, positions = x:flatten(), tensa.range(-1, -x.size, -1)
    assert.is_true(values:take(positions, 1):equal(values:reverse(1)))
    positions[-1] = 0
    check.raises("take", function() values:take(positions, 1) end, "0")
  end)

  it("a bad count changes nothing", function()
    tensa.threads(2)
    check.raises("threads", function() tensa.threads(0) end, "count", "0")
    check.raises("threads", function() tensa.threads(1.5) end, "1.5")
    assert.equal(2, tensa.threads())
  end)
end)
