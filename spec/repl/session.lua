-- Runs the REPL in a scratch folder, on a pipe or on a pseudo-terminal.
local assert = require "luassert"
local scratch = require "spec.files.scratch"
local quote = require "pl.utils".quote_arg

local DRIVER = require "pl.path".abspath "spec/repl/drive.py"

-- Pastes are bracketed only while a line is being read, which sets each answer apart.
local READING, NOT_READING = "\27[?2004h", "\27[?2004l"

local session = { PROMPT = READING .. "> ", CONTINUED = READING .. ">> " }

-- Returns stdout, stderr and the exit status.
function session.pipe(at, text, ...)
  at:write("input", text)
  return at:shell("cat input | " .. scratch.command(...))
end

-- A step that presses Enter after the keys, and expects just this output before the next prompt.
function session.enter(keys, output)
  return { keys .. "\r", NOT_READING .. (output and output .. "\n" or "") .. session.PROMPT }
end

function session.pasted(text)
  return "\27[200~" .. text:gsub("\n", "\r") .. "\27[201~"
end

-- Takes each {keys, awaited text} step, then presses Ctrl-D. Returns all that the terminal showed.
function session.on_terminal(at, steps)
  local command = ("exec env TERM=xterm NO_COLOR=1 HOME=%s XDG_STATE_HOME= %s %s"):format(
    quote(at.folder), steps.environment or "", steps.command or scratch.command())
  local words = { "/usr/bin/python3", DRIVER, command, "", steps.first or session.PROMPT }
  for _, step in ipairs(steps) do
    table.move(step, 1, 2, #words + 1, words)
  end
  table.move({ "\4", "" }, 1, 2, #words + 1, words)
  local screen, errors, status = at:shell(quote(words))
  assert.equal(steps.status or 0, status, errors .. screen)
  return screen
end

return session
