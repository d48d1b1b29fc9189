-- Fails each request that each public function makes for a resource, in turn.
-- Usage: rigged_lua refuse.lua FOLDER lua|host|leaky|device DEVICE MOST [FUNCTION...]
-- Where a call makes more than MOST requests, a seeded sample of them is failed.
local examples = require "spec.robustness.examples"
local holdings = require "spec.robustness.holdings"
local rig = require "spec.robustness.rig"
local scratch = require "spec.robustness.scratch"
local surface = require "spec.robustness.surface"
local tensa = require "tensa"

local folder, aim, device, most = ...
local chosen = {}
for _, name in ipairs { select(5, ...) } do chosen[name] = true end

-- Whose "host" requests fail. libsndfile, libvorbis, soxr and Jansson are left out, since they use
-- memory without checking that they got it. Two are apart, since they leak when they do not.
local LIBRARIES = {
  host = {
    "/tensa/internal/", "/libc.so", "/libjpeg", "/libpng", "/libz.", "/libwebp",
    "/libexif", "/libogg", "/libmpg123", "/libkissfft", "/libpcre2",
  },
  leaky = { "/libzip", "/libFLAC" },
}
local kind = LIBRARIES[aim] and "host" or aim

-- One failure is retried, by Lua and by tensa. Two in a row get past that, and then memory is back.
local RUNS_OF_FAILURES = { 1, 2, math.maxinteger }

local function outcome_of(target, example, first, count)
  local arguments = table.pack(example.arguments())
  local outcome = { before = surface.fingerprint(arguments) }
  local results = table.pack(
    rig.refusing(kind, first, count, target.call, table.unpack(arguments, 1, arguments.n))
  )
  outcome.requests, outcome.succeeded = results[1], results[2]
  outcome.message = not outcome.succeeded and results[3]
  outcome.results = target.name == "tensa.memory" -- which depends on the past
    or surface.fingerprint { table.unpack(results, 2, results.n) }
  outcome.after = surface.fingerprint(arguments)
  return outcome
end

local function attempt(target, example, first, count)
  local outcome = outcome_of(target, example, first, count)
  outcome.held = holdings(device)
  outcome.files = scratch.take_new_files()
  return outcome
end

local function check(outcome, expected)
  if outcome.held ~= expected.held then
    error(("it holds %s, not %s"):format(outcome.held, expected.held), 0)
  end
  for name, bytes in pairs(outcome.files) do
    assert(bytes == expected.files[name], "it left a stray or wrong file: " .. name)
  end
  if outcome.succeeded then
    assert(outcome.results == expected.results, "it gave a wrong result")
    assert(outcome.after == expected.after, "it left its arguments wrong")
    for name in pairs(expected.files) do assert(outcome.files[name], "it lost " .. name) end
  else
    assert(type(outcome.message) == "string", "its error is not a message")
    local is_whole = outcome.after == outcome.before or outcome.after == expected.after
    assert(is_whole, "it left its arguments half changed")
  end
end

local function trial(target, example, expected, first, count)
  local outcome = attempt(target, example, first, count)
  check(outcome, expected)
  local next_call = attempt(target, example, 0, 0)
  assert(next_call.succeeded, "the next call failed: " .. tostring(next_call.message))
  check(next_call, expected)
  return outcome.succeeded
end

local function sample(count)
  local positions = tensa.random(count):permutation(count):to_table()
  return table.move(positions, 1, math.min(count, tonumber(most)), 1, {})
end

local tally = { trials = 0, errors = 0 }
local faults = {}

local function try_example(target, example)
  local label = ("%s with %s"):format(target.name, example.source)
  print(label)
  attempt(target, example, 0, 0) -- loads and compiles what the call needs
  local expected = attempt(target, example, 0, 0)
  assert(expected.succeeded, expected.message)
  for _, first in ipairs(sample(expected.requests)) do
    for _, count in ipairs(RUNS_OF_FAILURES) do
      rig.die_after(120)
      local passed, answer = pcall(trial, target, example, expected, first, count)
      tally.trials = tally.trials + 1
      if not passed then
        local fault = "FAULT: %s, failing %d from request %d: %s"
        faults[#faults + 1] = fault:format(label, count, first, answer)
        return
      end
      if not answer then tally.errors = tally.errors + 1 end
    end
  end
end

io.stdout:setvbuf "line"
tensa.threads(2)
scratch.enter(folder)
local targets = surface.targets(examples.vocabulary(device), function(name)
  return not next(chosen) or chosen[name]
end)
for _, library in ipairs(LIBRARIES[aim] or {}) do assert(rig.aim_at(library), library) end
for _, target in ipairs(targets) do
  for _, example in ipairs(target.is_internal and {} or target.examples) do
    try_example(target, example)
  end
end
assert(#faults == 0, table.concat(faults, "\n"))
print(("%d trials, %d errors"):format(tally.trials, tally.errors))
