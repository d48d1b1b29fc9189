-- Times one workload. Prints its best seconds per call, and the peak resident bytes after one call.
-- Usage: time_tensa.lua DEVICE SECONDS SETUP STATEMENT RESULT_FILE [NAME=FILE.npy]...
-- The statement leaves its value in the variable `result`, which is saved unless RESULT_FILE is "".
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

---@return integer
local function peak_bytes()
  local status <close> = assert(io.open "/proc/self/status")
  return 1024 * status:read("a"):match "VmHWM:%s*(%d+)"
end

---@param result tensa.Tensor|number
local function save(result)
  if type(result) == "number" then result = tensa.tensor(result, "float64") end
  if result.dtype == "bfloat16" then result = result:cast "float32" end
  tensa.save(result_path, result)
end

-- Keep in step with best_seconds in timing.py, which gives the reasons.
---@param calls integer
---@return number
local function best_of(calls)
  local best, repeats, spent, budget = math.huge, 0, 0, tonumber(seconds)
  while spent < budget or repeats < 2 or (repeats < 5 and spent < 20 * budget) do
    local elapsed = time(calls)
    best, repeats, spent = math.min(best, elapsed / calls), repeats + 1, spent + elapsed
    if calls == 1 and best < 1e-4 then return best_of(math.ceil(0.01 / time(100) * 100) + 1) end
  end
  return best
end

local result = run(1)
tensa.synchronize()
local peak = peak_bytes()
if result_path ~= "" then save(result) end
print(best_of(1), peak)
