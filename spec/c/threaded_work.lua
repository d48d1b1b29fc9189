-- What each state of threaded_host runs. Every value depends on the thread's number, so that a
-- buffer, a kernel argument or a message that strays between threads is noticed.
local tensa = require "tensa"

local device, number = ...
local SIDE = 600 -- enough for the pool to be used

local scale_and_shift = tensa.fuse(function(x, shift) return x * number + shift end)

for round = 1, 20 do
  if number == 1 then tensa.threads(round % 3 + 1) end
  local positions = tensa.range(1, SIDE * SIDE, 1, "int64", device):reshape(SIDE, SIDE)
  local result = scale_and_shift(positions:transpose(), round)
  assert(result:get(2, 3) == (2 * SIDE + 2) * number + round)
  assert(result:sum() == SIDE * SIDE * ((SIDE * SIDE + 1) * number + 2 * round) // 2)

  local block = tensa.full({ 40, 40 }, number, "float32", device)
  assert(block:matmul(block):get(40, 1) == 40 * number * number)

  local _, message = pcall(tensa.reshape, block, number, 7)
  assert(message:find(("to {%d, 7}"):format(number), 1, true), message)
end
