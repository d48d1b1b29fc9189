-- Calls everything that a script can reach, with arguments that are almost right.
-- Usage: rigged_lua abuse.lua FOLDER DEVICE SEED ROUNDS [FUNCTION...]
-- A crash, a hang, a leak or a sanitizer's report is the failure; any Lua error is fine.
local examples = require "spec.robustness.examples"
local holdings = require "spec.robustness.holdings"
local hostile = require "spec.robustness.hostile"
local rig = require "spec.robustness.rig"
local scratch = require "spec.robustness.scratch"
local surface = require "spec.robustness.surface"
local tensa = require "tensa"
local tune_collector = require "spec.support.tune_collector"

local folder, device, seed, rounds = ...
seed, rounds = tonumber(seed), tonumber(rounds)
local chosen = {}
for _, name in ipairs { select(5, ...) } do chosen[name] = true end

-- These only make a view, or need memory for each element, so a giant does not keep them busy.
local QUICK_WITH_GIANTS = [[
  tensa.reshape tensa.flatten tensa.reverse tensa.permute tensa.slice tensa.broadcast_to tensa.split
  tensa.expand_dims tensa.tile tensa.pad tensa.cast tensa.get tensa.to_table tensa.to_bytes
  tensa.cumsum tensa.sort tensa.where tensa.bitcast tf.reshape tf.strided_slice image.center_crop
  disk.tensor_entry tostring(a)
]]

local words = examples.vocabulary(device)
local tally = { calls = 0, accepted = 0, ambushes = 0 }

local function spread(arguments) return table.unpack(arguments, 1, arguments.n) end

local function record(succeeded, ...)
  tally.calls = tally.calls + 1
  if not succeeded then return end
  tally.accepted = tally.accepted + 1
  surface.fingerprint { ... }
end

-- A call that yields is resumed after its arguments are gone, or closed, or forgotten.
local function call_in_coroutine(call, arguments)
  local thread = coroutine.create(call)
  record(coroutine.resume(thread, spread(arguments)))
  if coroutine.status(thread) ~= "suspended" then return end
  hostile.destroy(arguments)
  local ending = ({ coroutine.resume, coroutine.close, coroutine.status })[math.random(3)]
  ending(thread)
end

local function call_with_spoilt_arguments(target, example)
  local arguments = table.pack(example.arguments())
  local count = arguments.n + (math.random(8) == 1 and math.random(2) or 0)
  local spoilt = table.move(arguments, 1, count, 1, { n = count })
  for _ = 1, count > 0 and math.random(5) // 2 + math.random(0, 1) or 0 do
    local at = math.random(count)
    spoilt[at] = hostile.spoil(spoilt[at], words, arguments)
  end
  call_in_coroutine(math.random(10) == 1 and tensa.fuse(target.call) or target.call, spoilt)
end

local function call_with_resurrected_arguments(target, example)
  local arguments = hostile.resurrected(function() return table.pack(example.arguments()) end)
  call_in_coroutine(target.call, arguments)
end

local function call_with_giants(target, example)
  local arguments = table.pack(example.arguments())
  for at = 1, arguments.n do
    if at > 1 and math.random() < 0.5 then
      arguments[at] = hostile.spoil(arguments[at], words, {})
    end
    local is_made, giant = pcall(hostile.giant, arguments[at])
    arguments[at] = is_made and giant or arguments[at]
  end
  call_in_coroutine(target.call, arguments)
end

-- Destroys the arguments at the call's nth chance to run a finalizer, and returns whether it had
-- that many. With no pause and a huge step, the collector runs in full at every chance.
local function call_with_ambush(target, example, nth)
  local arguments, remaining, is_over = table.pack(example.arguments()), nth, false
  local ambush = {}
  function ambush.__gc()
    remaining = remaining - 1
    if is_over then return end
    if remaining == 0 then hostile.destroy(arguments) end
    if remaining > 0 then setmetatable({}, ambush) end
  end
  local thread = coroutine.create(function(...)
    tune_collector(1, 1000, 40)
    collectgarbage()
    setmetatable({}, ambush)
    return target.call(...)
  end)
  local results = table.pack(coroutine.resume(thread, spread(arguments)))
  is_over = true
  tune_collector(200, 100, 13)
  record(spread(results))
  if remaining <= 0 then tally.ambushes = tally.ambushes + 1 end
  return remaining <= 0
end

local function abuse(target)
  local cases = #target.examples > 0 and target.examples
    or { { arguments = function() return words.x, 1 end } }
  local takes_giants = QUICK_WITH_GIANTS:gsub("%s+", " "):find(" " .. target.name .. " ", 1, true)
  for _ = 1, rounds * math.max(#cases // 2, 1) do
    local example = cases[math.random(#cases)]
    call_with_spoilt_arguments(target, example)
    if takes_giants then call_with_giants(target, example) end
    tensa.threads(2)
  end
  for _, example in ipairs(cases) do
    call_with_resurrected_arguments(target, example)
    for nth = 1, rounds // 10 do
      if not call_with_ambush(target, example, nth) then break end
    end
  end
end

io.stdout:setvbuf "line"
scratch.enter(folder)
local targets = surface.targets(words, function(name) return not next(chosen) or chosen[name] end)
assert(rig.aim_at "/tensa/internal/")
rig.limit_requests(8 << 20) -- so that a huge size is refused at once, however large the machine
local held = holdings(device)
for _, target in ipairs(targets) do
  print(target.name)
  math.randomseed(seed, string.unpack("j", target.name:reverse() .. "12345678"))
  rig.die_after(120)
  abuse(target)
  collectgarbage() -- what a finalizer brought back needs a second cycle
  assert(holdings(device) == held, ("it holds %s, not %s"):format(holdings(device), held))
  scratch.take_new_files()
  scratch.restore_samples()
end
print(("%d functions, %d calls, %d accepted, %d ambushes"):format(
  #targets, tally.calls, tally.accepted, tally.ambushes))
