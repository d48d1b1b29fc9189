-- Times one workload, prints its best seconds per call, and writes its result's bytes to a file.
-- Usage: time_tensa.lua DEVICE SECONDS SETUP STATEMENT RESULT_FILE [NAME=FILE.npy]...
-- The statement leaves its value in the variable `result`.
local tensa = require "tensa"
local now = require("system").monotime

local device, seconds, setup, statement, result_path = table.unpack(arg)
local names, inputs = { "tensa" }, { tensa }
for at = 6, #arg do
  local name, path = arg[at]:match "^(%w+)=(.*)$"
  names[#names + 1], inputs[#inputs + 1] = name, tensa.load(path, { device = device })
end

local source = [[
local %s = ...
%s
return function(calls)
  local result
  for _ = 1, calls do %s end
  return result
end]]
---@type fun(calls: integer): tensa.Tensor|number
local run = assert(load(source:format(table.concat(names, ", "), setup, statement)))(
  table.unpack(inputs)
)

---@param calls integer
---@return number
local function time(calls)
  local start = now()
  run(calls)
  tensa.synchronize()
  return now() - start
end

local result = run(1)
if type(result) == "number" then result = tensa.tensor(result, "float64") end
if result.dtype == "bfloat16" then result = result:cast "float32" end
tensa.save(result_path, result)

-- A fast call is timed in long runs, which include collecting its garbage.
local calls = time(1) < 1e-4 and 100000 or 1
local best, rounds, deadline = math.huge, 0, now() + tonumber(seconds)
while rounds < 5 or now() < deadline do
  best, rounds = math.min(best, time(calls) / calls), rounds + 1
end
print(best)
