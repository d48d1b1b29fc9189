--- The REPL: reads entries, runs them in a scope that lasts, and echoes their values.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local tensa = require "tensa"
local complete = require "tensa.internal.repl.complete"
local console = require "tensa.internal.console"
local display = require "tensa.internal.repl.display"
local entries = require "tensa.internal.repl.entries"
local inputs = require "tensa.internal.repl.inputs"
local Scope = require "tensa.internal.repl.scope"

local GLOBALS = {
  tensa = tensa,
  image = require "tensa.image",
  audio = require "tensa.audio",
  video = require "tensa.video",
  augment = require "tensa.augment",
  data = require "tensa.data",
  text = require "tensa.text",
  onnx = require "tensa.onnx",
  preprocess = require "tensa.preprocess",
  help = tensa.help,
}

local GREETING = "tensa %s on %s. Tab completes, help() explains, and Ctrl-D leaves.\n"
local MOST_CALLS_SHOWN, MOST_CALLS_READ = 10, 100

--- The error, and the user's own calls that led to it, if there is more than the entry itself.
---@param cause any
---@return string
local function explain(cause)
  local lines = { select(2, pcall(display, cause)) }
  for level = 2, MOST_CALLS_READ do
    local call = debug.getinfo(level, "Slnf")
    if not call or call.func == console.run or #lines > MOST_CALLS_SHOWN then
      break
    elseif call.what ~= "C" and not call.source:find "tensa/internal/" then
      local name = call.name and " in " .. call.name or ""
      lines[#lines + 1] = ("  at %s:%d%s"):format(call.short_src, call.currentline, name)
    end
  end
  return #lines > 2 and table.concat(lines, "\n") or tostring(lines[1])
end

---@param message string
local function report(message)
  local is_coloured = console.is_terminal(io.stdin) and console.is_terminal(io.stderr)
    and (os.getenv "NO_COLOR" or "") == "" and os.getenv "TERM" ~= "dumb"
  io.stderr:write(is_coloured and "\27[31m" .. message .. "\27[0m" or message, "\n")
end

--- Reports the action's error, if it has one.
---@param action function
---@return boolean succeeded
local function attempt(action)
  local failure = console.run(action, explain)
  io.stdout:flush()
  if failure then
    report(failure)
  end
  return not failure
end

local function echo(...)
  if (...) ~= nil then
    rawset(_G, "_", (...))
  end
  if select("#", ...) > 0 then
    assert(io.stdout:write(display(...), "\n"))
    assert(io.stdout:flush())
  end
end

--- Makes Ctrl-C raise an error in whichever coroutine is running.
local function catch_interrupts()
  local resume, wrap = coroutine.resume, coroutine.wrap
  rawset(coroutine, "resume", function(thread, ...)
    return console.enter(thread, resume, thread, ...)
  end)
  rawset(coroutine, "wrap", function(body)
    local step = wrap(body)
    local _, thread = debug.getupvalue(step, 1)
    return function(...) return console.enter(thread, step, ...) end
  end)
  console.catch_interrupts()
end

--- What was pasted after a failed entry would run on the wrong values.
---@param lines string[]
local function skip_rest_of_paste(lines)
  if table.concat(lines):find "%S" then
    report "the rest of the paste was skipped"
  end
  table.move({}, 1, #lines, 1, lines)
end

---@param prelude fun() runs first; its globals stay, even if it fails
---@return integer status 1 if piped input had an error
return function(prelude)
  local scope <close> = Scope.new()
  local is_typed = console.is_terminal(io.stdin)
  local input = is_typed and inputs.terminal(function(...) return complete(scope, ...) end)
    or inputs.pipe()
  if is_typed then
    catch_interrupts()
    io.stderr:write(GREETING:format(tensa.version, _VERSION))
  end

  local has_failed, previous = not attempt(prelude), nil
  for name, value in pairs(GLOBALS) do
    if rawget(_G, name) == nil then
      rawset(_G, name, value)
    end
  end
  while true do
    local chunk, cause = entries.read(input, previous)
    if chunk then
      previous = attempt(function() echo(scope:compile(chunk)()) end) and chunk or nil
    elseif cause then
      previous = nil
      report(cause)
    else
      break
    end
    has_failed = has_failed or not previous
    if is_typed and not previous then
      skip_rest_of_paste(input.lines)
    end
  end
  return has_failed and not is_typed and 1 or 0
end
