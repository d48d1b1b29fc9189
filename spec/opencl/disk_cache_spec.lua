local driver = require "spec.opencl.driver"
local scratch = require("spec.files.scratch").each(before_each, after_each)

local WORK = [[
  local t = tensa.tensor({ 1, 2, 3 }, "float32", "opencl"):reverse():clone()
  assert(table.concat(t:to_table(), " ") == "3.0 2.0 1.0")
]]

-- Does the work in a new process, and says what its one program was made from.
local function made_from(words, environment)
  environment = environment or { TENSA_OPENCL_CACHE = scratch.folder }
  local output = driver.run("trace " .. (words or ""), WORK, environment)
  return (output:match("(.*)\nmap_strided\n"):gsub("\n", " "))
end

-- Returns the name of the one entry, which holds a binary.
local function fill()
  assert.same({ "source", "source" }, { made_from(), made_from() })
  return assert(scratch:list():match "^%x+%.tensa%-program$")
end

describe("the disk cache", function()
  it("serves a program that two processes have built, to that driver only", function()
    fill()
    assert.equal("binary", made_from())
    assert.equal("source", made_from "upgraded")
    assert.equal("binary", made_from())
    assert.equal("binary source", made_from "clCreateProgramWithBinary")
  end)

  it("never hands over a damaged entry, and replaces it", function()
    local name = fill()
    local whole = scratch:read(name)
    local function flipped(at)
      return whole:sub(1, at - 1) .. string.char(whole:byte(at) ~ 1) .. whole:sub(at + 1)
    end
    local in_key = whole:find("kernel void", 1, true)
    for _, damaged in ipairs { "", whole:sub(1, -2), flipped(in_key), flipped(#whole - 100) } do
      scratch:write(name, damaged)
      assert.equal("source", made_from())
    end
    assert.same({ "source", "binary" }, { made_from(), made_from() })
  end)

  it("is not held up by a pipe in an entry's place", function()
    made_from()
    scratch:shell(("rm %s && mkfifo %s"):format(scratch:list(), scratch:list()))
    assert.equal("source", made_from())
  end)

  it("drops its oldest entries beyond 256 MB, and no other file", function()
    scratch:shell [[
      for day in 1 2 3; do
        truncate -s 100M 000000000000000$day.tensa-program
        touch -d 2020-01-0$day 000000000000000$day.tensa-program
      done
      truncate -s 300M notes && touch -d 2019-01-01 notes
    ]]
    made_from()
    assert.matches("^0+2 0+3 %x+ notes$", (scratch:list():gsub("%.tensa%-program", "")))
  end)

  it("is under XDG_CACHE_HOME, else the home folder, or nowhere if it is off", function()
    local function entries_after(cache, caches)
      made_from("", {
        TENSA_OPENCL_CACHE = cache,
        XDG_CACHE_HOME = caches,
        HOME = scratch "home",
        POCL_CACHE_DIR = scratch "pocl",
      })
      return (scratch:shell "find . -name '*.tensa-program' -printf '%h\n' -delete")
    end
    assert.equal("./new/caches/tensa\n", entries_after("", scratch "new/caches"))
    assert.equal("./home/.cache/tensa\n", entries_after("", ""))
    assert.equal("", entries_after("off", scratch "new/caches"))
  end)

  it("only costs time if its folder cannot be made", function()
    local folder = scratch:write("file", "") .. "/cache"
    assert.equal("source", made_from("", { TENSA_OPENCL_CACHE = folder }))
    assert.equal("file", scratch:list())
  end)

  it("stays whole when processes fill it at once", function()
    local script = scratch:write("work.lua", 'local tensa = require "tensa"' .. WORK)
    local twice = ("{ lua5.4 %s && lua5.4 %s && echo done; } &"):format(script, script)
    local output = scratch:shell("export TENSA_OPENCL_CACHE=$PWD; " .. twice:rep(3) .. " wait")
    assert.equal(("done\n"):rep(3), output)
    assert.matches("^%x+%.tensa%-program work%.lua$", scratch:list())
    made_from()
    assert.equal("binary", made_from())
  end)
end)
