-- Runs code in a process with 2 GB of address space. AddressSanitizer needs far more than that, so
-- the specs that use this have the tag #capped.
local assert = require "luassert"

local capped = {}

-- Two threads, because each takes address space for its stack and its heap.
local PRELUDE = [[
local tensa, image, audio = require "tensa", require "tensa.image", require "tensa.audio"
local preprocess = require "tensa.preprocess"
local function repeated(...) return tensa.zeros({}, "uint8"):broadcast_to(...) end
tensa.threads(2)
local ok, result = pcall(function() return %s end)
io.write(ok and "gave " or "raised ", tostring(result))
assert((tensa.ones { 3 } + 1):sum() == 6)
]]

-- Returns stdout, stderr and the exit status. The time limit only turns a hang into a failure.
function capped.shell(at, command)
  at:write("capped.sh", command)
  return at:shell "ulimit -v 2097152 && timeout 60 sh capped.sh"
end

-- `feed` is a command whose output becomes stdin.
local function outcome(at, expression, feed)
  at:write("capped.lua", PRELUDE:format(expression))
  local output, errors, status = capped.shell(at, (feed or ":") .. " | lua5.4 capped.lua")
  assert.same({ 0, "" }, { status, errors }, expression)
  return output
end

function capped.gives(at, expected, expression, feed)
  assert.equal("gave " .. expected, outcome(at, expression, feed))
end

-- The error must contain `cause` and no control character, and tensa must work afterwards.
function capped.refuses(at, cause, expression, feed)
  local output = outcome(at, expression, feed)
  assert.matches("^raised %C*$", output)
  assert.matches(cause, output, 1, true)
end

function capped.command_refuses(at, cause, command)
  local _, errors, status = capped.shell(at, command)
  assert.matches(cause, errors, 1, true)
  assert.equal(1, status)
end

return capped
