local utils = require "pl.utils"

local function run(command, ...)
  local quoted = {}
  for index, word in ipairs { ... } do
    quoted[index] = utils.quote_arg(word)
  end
  local ok, _, output, errors = utils.executeex("(" .. command:format(table.unpack(quoted)) .. ")")
  assert(ok, output .. errors)
  return output
end

local MAKE_PHOTO = [[
import numpy as np
np.save("photo.npy", np.random.default_rng(1).integers(0, 256, (251, 303, 3), np.uint8))]]

local CHECK_RESULT = [[
import numpy as np
want = np.load("photo.npy")[16:240, 16:240, ::-1].transpose(2, 0, 1).astype(np.float32)[None]
want[0, :, :8] = 0
got = np.load("result.npy")
print(got.dtype == want.dtype and np.array_equal(got, want))]]

-- scripts/test-install tries every route, which takes builds of its own.
describe("an installed build", function()
  local folder

  local function run_installed(command, ...)
    local prelude = "cd %s && unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4 && "
    return run(prelude .. command, folder, ...)
  end

  lazy_setup(function()
    local build = package.searchpath("tensa.internal.core", package.cpath):match "(.*)/lua/tensa/"
    folder = run("mktemp -d"):gsub("\n", "")
    run("cmake --install %s --prefix %s", build, folder)
    run("cp scripts/examples/prepare_photo.lua %s", folder)
    run_installed("/usr/bin/python3 -c %s", MAKE_PHOTO)
  end)

  lazy_teardown(function() run("rm -r %s", folder) end)

  for _, device in ipairs { "cpu", "opencl" } do
    it("prepares a photo as NumPy does, on " .. device, function()
      run_installed("rm -f result.npy")
      run_installed("bin/tensa prepare_photo.lua photo.npy result.npy %s", device)
      assert.equal("True\n", run_installed("/usr/bin/python3 -c %s", CHECK_RESULT))
    end)
  end
end)
