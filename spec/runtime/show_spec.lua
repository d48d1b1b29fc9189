local draw = require "tensa.internal.show.draw"
local process = require "spec.support.process"
local tensa = require "tensa"

local NAN = 0 / 0

-- The lines of a drawing in plain characters, and its caption.
local function plain(t)
  local lines, real_print = {}, print
  rawset(_G, "print", function(line) lines[#lines + 1] = line end)
  local ok, cause = pcall(draw, t)
  rawset(_G, "print", real_print)
  assert(ok, cause)
  return lines, table.remove(lines)
end

-- What the code writes to a pseudo-terminal of 40 columns and 13 lines.
local function on_terminal(code, environment)
  local pipe = io.popen(([[env -u NO_COLOR -u COLORTERM TERM=xterm %s SHELL=/bin/sh script -qec \
    "stty cols 40 rows 13; lua5.4 -l tensa -e '%s'" /dev/null </dev/null]])
    :format(environment, code:gsub('"', '\\"')))
  local output = pipe:read "a":gsub("\r", ""):gsub("\27", "^")
  assert.is_true(pipe:close(), output)
  return output
end

-- Black, white and green above; red, blue and grey below. Their brightness is 0, 1, 0.587, 0.299,
-- 0.114 and 0.502.
local IMAGE = tensa.tensor({
  { { 0, 0, 0 }, { 255, 255, 255 }, { 0, 255, 0 }, { 0, 0, 0 }, { 0, 0, 0 } },
  { { 255, 0, 0 }, { 0, 0, 255 }, { 128, 128, 128 }, { 0, 0, 0 }, { 0, 0, 0 } },
}, "uint8")
local DRAWN = { "..@@**....", "--::++...." }

describe("show", function()
  it("draws one image alike in every layout and scale", function()
    local chw = IMAGE:permute(3, 1, 2)
    for caption, t in pairs {
      ["{2, 5, 3} uint8 as HWC: 0 to 255"] = IMAGE,
      ["{3, 2, 5} uint8 as CHW: 0 to 255"] = chw,
      ["{1, 2, 5, 3} uint8 as HWC: 0 to 255"] = IMAGE:expand_dims(1):to "opencl",
      ["{2, 5, 3} uint16 as HWC: 0 to 65535"] = IMAGE:cast "uint16" * 257,
      ["{2, 5, 3} float16 as HWC: 0 to 255"] = IMAGE:cast "float16",
      ["{2, 5, 3} float32 as HWC: 0 to 1"] = IMAGE / 255,
      ["{1, 3, 2, 5} float32 as CHW: -2 to 2"] = (chw / 255 * 4 - 2):expand_dims(1),
    } do
      assert.same({ DRAWN, caption }, { plain(t) })
    end
  end)

  it("draws one channel as grey, and shows grey through a transparent pixel", function()
    assert.same({ "..@@" }, (plain(tensa.tensor({ { { 0 }, { 255 } } }, "uint8"))))
    assert.same({ "..++" }, (plain(tensa.tensor { { { 0.0, 0, 0, 1 }, { 0, 0, 0, 0 } } })))
  end)

  it("draws a heat map over its finite range", function()
    assert.same({ { "..++@@", "..??@@" }, "{2, 3} float64: -1e+308 .:-=+*#%@ 1e+308, NaN ?" },
      { plain(tensa.tensor({ { -1e308, 0, 1e308 }, { -math.huge, NAN, math.huge } }, "float64")) })
    assert.same({ { "..@@" }, "{2} bool: 0 .:-=+*#%@ 1" }, { plain(tensa.tensor { false, true }) })
    assert.equal("{2} int64: 1000001 .:-=+*#%@ 1000002",
      select(2, plain(tensa.range(1000001, 1000002))))
    assert.same({ { "++++" }, "{1, 2} float32: every finite element is 7" },
      { plain(tensa.full({ 1, 2 }, 7)) })
    assert.same({ { "??" }, "{1, 1} float32: no finite elements, NaN ?" },
      { plain(tensa.full({ 1, 1 }, NAN)) })
  end)

  it("keeps a single NaN in sight, and in its place, when it shrinks", function()
    for _, place in ipairs { { 1, 1, 1, 1 }, { 500, 993, 21, 80 }, { 250, 503, 11, 41 } } do
      local lines = plain(tensa.zeros { 500, 993 }:set(place[1], place[2], NAN))
      assert.equal(21 * 80, #table.concat(lines))
      assert.equal(place[4], lines[place[3]]:find "?")
      assert.equal(1, select(2, table.concat(lines):gsub("%?", "")))
    end
  end)

  it("keeps an image's proportions, but not a heat map's", function()
    local function size(shape)
      local lines = plain(tensa.zeros(shape, "uint8"))
      return { #lines, #lines[1] }
    end
    assert.same({ 21, 56 }, size { 300, 400, 3 })
    assert.same({ 10, 80 }, size { 100, 400, 3 })
    assert.same({ 1, 80 }, size { 2, 9000, 3 })
    assert.same({ 21, 80 }, size { 80, 3000 })
    assert.same({ 21, 4 }, size { 3000, 2 })
  end)

  it("names what it cannot draw", function()
    for message, t in pairs {
      ["cannot draw {2, 3, 8, 8} float32, which is neither"] = tensa.zeros { 2, 3, 8, 8 },
      ["cannot draw {5, 5, 5} float32, which is neither"] = tensa.zeros { 5, 5, 5 },
      ["cannot draw {2, 2} complex64; take abs"] = tensa.zeros({ 2, 2 }, "complex64"),
      ["there is nothing to draw in {0, 3} float32"] = tensa.zeros { 0, 3 },
      ["there is nothing to draw in {} int64"] = tensa.tensor(1),
      ["the tensor must be a tensor"] = "cat.jpg",
    } do
      assert.error_matches(function() tensa.show(t) end, "show: " .. message)
    end
  end)

  it("writes no escape codes to a pipe", function()
    assert.equal("..@@\n{2} int64: 1 .:-=+*#%@ 2\n",
      process.run("tensa.range(1, 2):show()", { COLORTERM = "truecolor" }))
  end)

  describe("on a terminal", function()
    -- Too wide to double: 21 red pixels above 21 of NaN, and then a row of dark grey.
    local STRIPES = [[tensa.tensor { { { 1, 0, 0 } }, { { 0, 0 / 0, 0 } }, { { 0.2, 0.2, 0.2 } } }
      :broadcast_to(3, 21, 3):show()]]

    local function stripes(red, magenta, grey)
      return ("^[38;%sm^[48;%sm▀"):format(red, magenta):rep(21) .. "^[0m\n"
        .. ("^[38;%sm▀"):format(grey):rep(21) .. "^[0m\n"
        .. "{3, 21, 3} float32 as HWC: 0 to 1, NaN "
        .. ("^[38;%sm^[48;%sm▀^[0m\n"):format(magenta, magenta)
    end

    it("puts two pixels in each character, in the colours that there are", function()
      assert.equal(stripes("2;255;0;0", "2;255;0;255", "2;51;51;51"),
        on_terminal(STRIPES, "COLORTERM=truecolor"))
      assert.equal(stripes("5;196", "5;201", "5;236"), on_terminal(STRIPES, ""))
    end)

    it("fits the window, with or without colour", function()
      local code = "tensa.zeros { 90, 900 }:show()"
      local coloured = on_terminal(code, ""):gsub("%^%[.-m", "")
      local caption = "{90, 900} float32: every finite element is 0\n"
      assert.equal((("▀"):rep(40) .. "\n"):rep(10) .. caption, coloured)
      for _, setting in ipairs { "NO_COLOR=1", "TERM=dumb" } do
        assert.equal((("+"):rep(40) .. "\n"):rep(10) .. caption, on_terminal(code, setting))
      end
    end)
  end)
end)
