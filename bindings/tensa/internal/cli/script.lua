--- tensa [-i] [-e CODE]... [SCRIPT.lua [ARG...]]: as Lua's interpreter, with `tensa` as a global.
local errors = require "tensa.internal.errors"

local script = {}

local function compiled(chunk, cause)
  return chunk or error(cause, 0)
end

local function load_script(path)
  if path == "-" then
    return compiled(loadfile())
  end
  local chunk, cause = loadfile(path)
  if not chunk and not path:find "[./]" and tostring(cause):find "^cannot open" then
    errors.fail("%s is neither a command nor a script (see tensa --help)", errors.show(path))
  end
  return compiled(chunk, cause)
end

---@param words string[]
---@return integer? status
function script.run(words)
  local chunks, at, opens_repl = {}, 1, #words == 0
  while words[at] == "-e" or words[at] == "-i" do
    if words[at] == "-i" then
      opens_repl, at = true, at + 1
    else
      local code = words[at + 1] or errors.fail("-e needs the code to run")
      chunks[#chunks + 1] = compiled(load(code, "=(command line)", "t"))
      at = at + 2
    end
  end
  local main = words[at] and load_script(words[at])

  local script_arguments = table.move(words, 0, #words, -at, {})
  rawset(_G, "arg", script_arguments)
  rawset(_G, "tensa", require "tensa")
  local function run_all()
    for _, chunk in ipairs(chunks) do
      chunk()
    end
    if main then
      main(table.unpack(script_arguments))
    end
  end
  if opens_repl then
    return require "tensa.internal.repl" (run_all)
  end
  run_all()
end

return script
