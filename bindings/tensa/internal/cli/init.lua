--- The `tensa` command. A subcommand is a file in this folder, and a name in COMMANDS.
local errors = require "tensa.internal.errors"
local script = require "tensa.internal.cli.script"
local terminal = require "tensa.internal.cli.terminal"

---@class tensa.cli.Command
---@field summary string
---@field usage string what follows its name
---@field declare? fun(parser: table) adds its arguments to an argparse command
---@field find_misuse? fun(options: table): string? for what argparse cannot check
---@field run fun(options: table): integer? raises on failure, and may give an exit status

local COMMANDS = { "convert", "devices", "info", "preprocess" }

local FAILURE, MISUSE = 1, 2

local DESCRIPTION = "Opens a REPL or runs Lua scripts that use tensors, and works on tensor files."
local USAGE = [=[
Usage: tensa
       tensa [-i] SCRIPT.lua [ARG...]
       tensa [-i] -e CODE [SCRIPT.lua [ARG...]]
       tensa COMMAND [ARG...]]=]

local function stop(status, message)
  terminal.report(message)
  os.exit(status, true)
end

local function find_command(name)
  for _, known in ipairs(COMMANDS) do
    if known == name then
      return require("tensa.internal.cli." .. name)
    end
  end
end

local function new_parser()
  if not package.searchpath("argparse", package.path) then
    errors.fail("the command needs argparse: install the package lua-argparse")
  end
  local parser = require "argparse" ("tensa", DESCRIPTION)
  parser:usage(USAGE):command_target "command":require_command(false)
  parser:epilog "`tensa COMMAND --help` describes a command."
  parser:option("-e", "Run this code."):argname "CODE"
  parser:flag("-i", "Open the REPL after the code and the script.")
  parser:flag("--version", "Show the version and exit.")
  for _, name in ipairs(COMMANDS) do
    local command = find_command(name)
    local subparser = parser:command(name, command.summary)
    subparser:usage(("Usage: tensa %s %s"):format(name, command.usage))
    if command.declare then
      command.declare(subparser)
    end
  end
  return parser
end

local function run_command(words)
  local parser = new_parser()
  local ok, options = parser:pparse(words)
  local command = ok and find_command(options.command)
  local misuse = not ok and options
    or command and command.find_misuse and command.find_misuse(options)
  local status
  if misuse then
    stop(MISUSE, misuse:gsub("\n+", "; ") .. " (see tensa --help)")
  elseif options.version then
    terminal.print("tensa " .. require "tensa".version)
  elseif command then
    status = command.run(options)
  else
    terminal.print(parser:get_help())
  end
  terminal.flush()
  return status
end

-- Whatever follows a script's name is the script's own, so argparse must not see it.
local function is_lua(first)
  return not first or first:find "^%-[ei]?$" or not first:find "^%-" and not find_command(first)
end

---@param words string[] the arguments, as Lua's `arg` has them
---@return integer status
return function(words)
  require "tensa"
  local ok, result = pcall(is_lua(words[1]) and script.run or run_command, words)
  if not ok then
    terminal.report(result)
    return FAILURE
  end
  return result or 0
end
