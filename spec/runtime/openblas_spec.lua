local process = require "spec.support.process"

-- Many short tiles keep the threads entering OpenBLAS together. Small whole numbers make the right
-- products exact, and random ones show how a product was split.
local PRODUCTS = [[
  local g = tensa.random(1)
  local a = g:integers(-9, 9, { 4000, 8, 8 }, "int32")
  local b = g:integers(-9, 9, { 4000, 8, 8 }, "int32")
  local expected = a:matmul(b):cast "complex64"
  a, b = a:cast "complex64", b:cast "complex64"
  local x = g:normal { 700, 700 }
  tensa.threads(1)
  local alone, inverse = x:matmul(x), tensa.linalg.inv(x)
  tensa.threads(4)
  for _ = 1, 60 do
    local product <close> = a:matmul(b)
    assert(product:equal(expected), "a product is wrong")
  end
  assert(x:matmul(x):equal(alone), "a product depends on the threads")
  assert(tensa.linalg.inv(x):equal(inverse), "an inverse depends on the threads")
  io.write(io.open("/proc/self/status"):read("a"):match "Threads:%s*(%d+)", " ")
  io.write(io.open("/proc/self/maps"):read("a"):match "openblas%-(%a+)")
]]

describe("matmul and inv are right, and start no threads but tensa's, #unsanitized", function()
  for _, build in ipairs { "serial", "pthread", "openmp" } do
    it("on Debian's " .. build .. " build of OpenBLAS", function()
      local pipe = assert(io.popen("echo /usr/lib/*/openblas-" .. build))
      local folder = pipe:read "l"
      pipe:close()
      local output = process.run(PRODUCTS, { LD_LIBRARY_PATH = folder, OMP_NUM_THREADS = "3" })
      assert.equal("4 " .. build, output)
    end)
  end
end)
