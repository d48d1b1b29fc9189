local fixtures = require "spec.media.fixtures"
local process = require "spec.support.process"

-- scripts/sanitize sets TENSA_TEST_THOROUGH to how many of each call's requests are failed.
-- TENSA_TEST_SEED tries other arguments.
local THOROUGH = os.getenv "TENSA_TEST_THOROUGH"
local SEED = os.getenv "TENSA_TEST_SEED" or "1"

-- Between them, these use every entry of a backend. All of the API would compile for minutes.
local ON_OPENCL = {
  "tensa.tensor", "tensa.to", "tensa.get", "tensa.set", "tensa.clone", "tensa.sum", "tensa.cumsum",
  "tensa.sort", "tensa.take", "tensa.nonzero", "tensa.load", "tensa.save", "tensa.synchronize",
  "tensa.cumprod", "tensa.bincount", "tensa.searchsorted", "image.letterbox",
}

local WITH_LEAKY = { "tensa.load", "tensa.save", "writer:commit", "audio.load", "audio.decode" }

describe("every function", function()
  local folder, environment

  before_each(function()
    environment = {}
    folder = fixtures.make()
    fixtures.run(fixtures.python, "spec/robustness/make_samples.py", folder.folder)
  end)
  after_each(function() folder:remove() end)

  -- Returns the numbers in the driver's last line.
  local function drive(driver, ...)
    local output = process.rigged({ "spec/robustness/" .. driver, folder.folder, ... }, environment)
    local numbers = {}
    for number in output:match("\n([^\n]*)\n$"):gmatch "%d+" do
      numbers[#numbers + 1] = tonumber(number)
    end
    return table.unpack(numbers)
  end

  local function survives_refusals(...)
    local trials, errors = drive("refuse.lua", ...)
    assert.is_true(errors > 50 and trials > errors, "too few calls failed, or none recovered")
  end

  local function survives_abuse(...)
    local functions, calls, accepted, ambushes = drive("abuse.lua", ...)
    assert.is_true(accepted > calls / 10, "too few calls got past the checks")
    assert.is_true(ambushes > functions, "too few finalizers ran during a call")
  end

  it("gives an error or the right result, and leaks nothing, when Lua's allocator fails", function()
    survives_refusals("lua", "cpu", THOROUGH or "2")
  end)

  it("does so when malloc, mmap or pthread_create fails", function()
    survives_refusals("host", "cpu", THOROUGH or "4")
  end)

  it("does so when libzip's or FLAC's malloc fails, but for what those then leak", function()
    environment.LSAN_OPTIONS = "detect_leaks=0"
    survives_refusals("leaky", "cpu", "20", table.unpack(WITH_LEAKY))
  end)

  it("does so when the device fails", function()
    survives_refusals("device", "opencl", THOROUGH or "4", table.unpack(ON_OPENCL))
  end)

  it("survives hostile arguments and finalizers", function()
    survives_abuse("cpu", SEED, THOROUGH and "50" or "20")
  end)
end)
