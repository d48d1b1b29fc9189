--- Where the REPL's lines come from: a terminal, with editing and history, or a pipe.
local _ENV = require "tensa.internal.repl.builtins" -- luacheck: ignore 211
local console = require "tensa.internal.console"
local features = require "tensa.internal.features"

local inputs = {}

local BYTE_ORDER_MARK = "^\u{FEFF}"

---@return tensa.repl.Input
function inputs.pipe()
  io.stdin:setvbuf "no" -- so that `peek` can tell what has arrived
  local lines = {}
  local function wait()
    local line = io.stdin:read "l"
    lines[#lines + 1] = line and line:gsub(BYTE_ORDER_MARK, "") .. "\n"
    return line and true
  end
  -- A line that starts with a word is left in the pipe, where the entry's `io.read` can have it.
  local function poll()
    local byte = console.peek()
    return byte and not byte:find "%w" and wait() or false
  end
  return { lines = lines, wait = wait, poll = poll }
end

--- As the XDG base directory specification has it, where a relative path counts as none.
---@return string?
local function history_path()
  local state, home = os.getenv "XDG_STATE_HOME", os.getenv "HOME"
  local folder = state and state:match "^/.*" or home and home .. "/.local/state"
  return folder and folder .. "/tensa/history"
end

---@param completer fun(text: string, columns: integer): string?, string?
---@return tensa.repl.Input
function inputs.terminal(completer)
  local line_editor =
    features.load "line_editor"
  local editor, path, lines = line_editor.open(), history_path(), {}
  if path then
    local folder = ""
    for part in path:gmatch "[^/]*/" do
      folder = folder .. part
      line_editor.make_folder(folder)
    end
    editor:load_history(path)
  end

  local function remember(text)
    local is_saved, cause = editor:remember(text, path)
    if not is_saved then
      io.stderr:write("tensa: the history is not being saved: ", cause, "\n")
      path = nil
    end
  end

  local function wait(is_continued)
    local text = editor:read(is_continued and ">> " or "> ", completer, os.getenv "TERM" ~= "dumb")
    if not text then
      return text
    end
    text = text:gsub("\n$", "")
    if text:find "%S" then
      remember((text:gsub("\n+$", "")))
    end
    for line in (text .. "\n"):gmatch ".-\n" do
      lines[#lines + 1] = line
    end
    return true
  end
  return { lines = lines, wait = wait, poll = function() return false end }
end

return inputs
