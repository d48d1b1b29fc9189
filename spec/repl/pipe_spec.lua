local scratch = require "spec.files.scratch"
local session = require "spec.repl.session"

describe("the REPL on a pipe", function()
  local at = scratch.each(before_each, after_each)

  -- Each `-->` comment is a line of output, and each `--!` comment is a line of errors.
  local function check(text)
    local promised = { [">"] = "", ["!"] = "" }
    for stream, line in text:gmatch "%-%-([>!]) (.-\n)" do
      promised[stream] = promised[stream] .. line:gsub("\\t", "\t")
    end
    assert.same({ promised[">"], promised["!"], promised["!"] == "" and 0 or 1 },
      { session.pipe(at, text) })
  end

  it("echoes values, with the modules at hand", function()
    check [[
1 + 1, nil, "a", nil --> 2\tnil\ta\tnil
nil                  --> nil
print "once"         --> once
x = tensa.range(1, 2)
x, 3                 --> {1, 2}
                     --> {2} int64 on cpu
                     --> 3
type(image.resize), type(audio.stft), type(preprocess.preset) --> function\tfunction\tfunction
return "early"       --> early
x:clone();           -- not echoed
2 + 2;               --> 4
]]
  end)

  it("has help at hand", function()
    assert.matches("reverse%(.*slice%(", (session.pipe(at, 'help(tensa.reverse)\nhelp "slice"\n')))
  end)

  it("keeps locals, as one variable shared with closures", function()
    check [[
local a, b, none = 1, 2
local function bump() a = a + 1 return a end
a = 10
bump(), a, b, none, _G.a, _G.bump --> 11\t11\t2\tnil\tnil\tnil
local a = a * 2
bump(), a                         --> 12\t22
local function fact(n) return n < 2 and 1 or n * fact(n - 1) end fact(1)
fact(5)                           --> 120
local c = 1 local function get() return c end local c = 2; local d
c, get()                          --> 2\t1
local e = function() return 7 end f = e() local g = "local h = 1" -- local i = 1
e(), f, g, h, i                   --> 7\t7\tlocal h = 1\tnil\tnil
local print
print, _G.print ~= nil            --> nil\ttrue
]]
  end)

  it("does not leak the locals of blocks", function()
    check [[
do local a = 1 end for b = 1, 2 do local c = b end
if true then local d = 1 elseif false then local e else local f end
repeat local g = true until g while false do local h end (function() local i = 1 end)()
next { a, b, c, d, e, f, g, h, i } --> nil
]]
  end)

  it("keeps the locals that were set before an error", function()
    check [[
local old = 1
local a = 1 a = 2 local old = error("stop", 0) local b = 3 --! stop
a, old, b --> 2\t1\tnil
]]
  end)

  it("keeps constants constant, and closes at the end", function()
    check [[
local n <const>, m = 5, 6
n = 6 --! stdin:1: attempt to assign to const variable 'n'
m = n + m
function noisy(name) return setmetatable({}, { __close = function() print(name) end }) end
local a <close> = noisy "a"
local b <close> = noisy "b" do local c <close> = noisy "c" end --> c
local d <close> = {} --! stdin:1: variable 'd' got a non-closable value
local t <close> = tensa.ones { 3 }
m, t:sum() --> 11\t3.0
--> b
--> a
]]
  end)

  it("holds more locals than a Lua function may, and lets shadowed ones go", function()
    local lines = {}
    for n = 1, 300 do lines[n] = ("local v%d = %d\n"):format(n, n) end
    check(table.concat(lines) .. [[
v1 + v300 --> 301
local big = tensa.zeros { 1000000 }
local big = nil
collectgarbage(), tensa.memory().live --> 0\t0
]])
  end)

  it("joins the lines of one entry, and no others", function()
    check [==[
local x = tensa.range(1, 3) -- a chain

  -- goes on
  :reverse()
:cast "float32"
  - 1
x:to_table() --> {2.0, 1.0, 0.0}
y = 5
-y           --> -5
1 +
2            --> 3
#[[a

b]]          --> 4
--[[ a comment
:reverse() ]]
z = io.read()
data
z            --> data
]==]
  end)

  it("runs a line without waiting for the next", function()
    at:shell "mkfifo answers"
    local ask = "{ echo '6 * 7'; read -r answer < answers; echo \"io.stderr:write($answer);\"; } | "
    assert.equal("42", (select(2, at:shell(ask .. scratch.command() .. " 1<> answers"))))
  end)

  it("reports errors and goes on", function()
    check [[
x = = 1    --! stdin:1: unexpected symbol near '='
1 + * 2    --! stdin:1: unexpected symbol near '*'
"open      --x
--! stdin:1: unfinished string near '"open      --x'
error { code = 7 } --! {code = 7}
error()            --! nil
local function inner() error "deep" end
inner()    --! stdin:1: deep
           --!   at stdin:1 in inner
           --!   at stdin:1
table, type, string, pairs, load, io = 1, 2, 3, 4, 5, 6
{ table, type }    --> {1, 2}
y = 1 + 2
y          --> 3
if y then  --! stdin:2: 'end' expected (to close 'if' at line 1) near <eof>
]]
  end)

  it("takes a file as an editor on Windows saves it", function()
    assert.same({ "3\n", "", 0 }, { session.pipe(at, "\u{FEFF}local a = 1 -- c\r\n + 2\r\na") })
  end)

  it("enters after code with -i", function()
    assert.same({ "3\tmine\n", "", 0 },
      { session.pipe(at, "x, image", "-e", "x = 3", "-i", "-e", "image = 'mine'") })
  end)
end)
