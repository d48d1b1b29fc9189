local scratch = require "spec.files.scratch"
local session = require "spec.repl.session"

local enter, pasted, PROMPT, CONTINUED =
  session.enter, session.pasted, session.PROMPT, session.CONTINUED
local CTRL_C, UP, LEFT, DELETE = "\3", "\27[A", "\27[D", "\27[3~"

describe("the REPL on a terminal", function()
  local at = scratch.each(before_each, after_each)
  local function run(steps) return session.on_terminal(at, steps) end

  -- Starts the code, which is under way once it has called go().
  local function start(code)
    return { "function go() print(1000 + 1) end " .. code .. "\r", "1001\n" }
  end
  local function interrupt() return { CTRL_C, PROMPT } end

  it("edits a line, in UTF-8 whatever the locale", function()
    run {
      environment = "LC_ALL=C",
      enter("1 + 93" .. LEFT .. LEFT .. DELETE .. "\1" .. "2", "24"),
      enter('#"é步x\127", "步"', "5\t步"),
      enter("wrong\23" .. "7", "7"),
    }
  end)

  it("completes globals, locals, fields and methods, and lists the choices", function()
    run {
      enter "local pixels = tensa.zer\t{ 2, 3 }",
      enter("pix\t:resh\t(6).shape", "{6}"),
      enter("pixels.sh\t", "{2, 3}"),
      { "image.\t", "center_crop" },
      enter("lo\t ~= nil", "true"),
    }
  end)

  it("recalls history from earlier runs, pastes included", function()
    run { enter("6 * 7", "42"), enter(pasted "local a = 'é 步'\na .. '!'", "é 步!") }
    run { enter(UP, "é 步!"), enter(UP .. UP, "42"), enter("\18'!'\5", "é 步!") }
    assert.equal("700\n600\n", (at:shell "cd .local/state && stat -c %a tensa tensa/history"))
  end)

  it("keeps history under XDG_STATE_HOME, and goes on without it if it cannot", function()
    run { environment = "XDG_STATE_HOME=" .. at "state", enter("1234", "1234") }
    assert.matches("\n1234\n", at:read "state/tensa/history")
    at:write("file", "")
    run {
      environment = "XDG_STATE_HOME=" .. at "file",
      enter("1", ("tensa: the history is not being saved: %s: Not a directory\n1")
        :format(at "file/tensa/history")),
      enter(UP .. "2", "12"),
    }
  end)

  it("takes an entry of several lines, and a chain typed line by line", function()
    run {
      { "local function twice(n)\r", CONTINUED },
      { "\treturn n *\r", CONTINUED },
      enter "2 end",
      enter "local x = tensa.range(1, twice(2))",
      enter "  :reverse()",
      enter "  :cast 'float32'",
      enter("x:to_table()", "{4.0, 3.0, 2.0, 1.0}"),
    }
  end)

  it("runs a paste on Enter, and stops it at an error", function()
    run {
      enter(pasted "local x = tensa.range(1, 3)\n\t-- back\n\t:reverse()\nx[1]\n#'\t'\n", "3\n1"),
      enter(pasted "x = 1\nerror('no', 0)\nx = 2\n", "no\nthe rest of the paste was skipped"),
      enter(pasted(("x = x + 1 -- more than a screen and a terminal's buffer\n"):rep(200))),
      enter("x", "201"),
    }
  end)

  it("drops a line or an unfinished entry on Ctrl-C", function()
    run {
      enter "local kept = 5",
      { "kept = 6" .. CTRL_C, PROMPT },
      interrupt(),
      interrupt(),
      { "if true then kept = 7\r", CONTINUED },
      interrupt(),
      enter("kept", "5"),
    }
  end)

  it("takes Ctrl-C at the prompt as a key, which signals no other process", function()
    at:write("watch.sh", "trap 'exit 9' INT; " .. scratch.command() .. "; exit 0")
    run { command = "sh watch.sh", interrupt(), enter("1", "1"), interrupt() }
  end)

  for name, loop in pairs {
    ["a loop"] = "go() while true do end",
    ["tensor calls"] = "local m = tensa.ones { 600, 600 } go() while true do m:matmul(m) end",
    ["nested coroutines"] = "while true do coroutine.resume(coroutine.create(coroutine.wrap("
      .. "function() go() while true do end end))) end",
    ["an echo"] = "print(setmetatable({}, { __tostring = function() go() while 1 do end end }))",
  } do
    it("interrupts " .. name .. ", again and again", function()
      run {
        start("local kept = 5 " .. loop), { CTRL_C, "interrupted\n" }, { "", PROMPT },
        start(loop), interrupt(),
        enter("kept", "5"),
      }
    end)
  end

  it("lets clean-up run on one Ctrl-C, and outlasts pcall on the second", function()
    run {
      start "while true do pcall(function() go() while true do end end) end",
      { CTRL_C, "1001\n" },
      interrupt(),
      enter("pcall(coroutine.wrap(function() coroutine.yield(1, nil) end))", "true\t1\tnil"),
    }
  end)

  it("enters after a script that failed, with its globals", function()
    at:write("s.lua", "size = #arg error('stop', 0)")
    run {
      command = scratch.command("-i", "s.lua", "a", "-i"),
      first = "stop\n" .. PROMPT,
      enter("size", "2"),
    }
  end)

  it("colours errors unless NO_COLOR is set", function()
    run { environment = "NO_COLOR=", enter("error('no', 0)", "\27[31mno\27[0m") }
    run { enter("error('no', 0)", "no") }
  end)

  it("names the editor's package if it is missing, which a pipe does not need", function()
    local hide = "package.cpath = package.cpath:gsub('%?', '?.gone')"
    at:write("hide.lua", "for _, name in ipairs { '', '.image', '.audio', '.preprocess', "
      .. "'.onnx', '.internal.console' } do require('tensa' .. name) end " .. hide)
    run { environment = "LUA_INIT=@hide.lua", first = "libedit-dev", status = 1 }
    assert.equal("2\n", (at:shell("echo 1+1 | LUA_INIT=@hide.lua " .. scratch.command())))
  end)

  it("is not needed for lua5.4 -l tensa #unsanitized", function()
    run {
      command = "lua5.4 -l tensa",
      first = "> ",
      { "tensa.range(1, 3) * 2\r", "{2, 4, 6}\n{3} int64 on cpu\n" },
      { "", "> " },
    }
  end)
end)
