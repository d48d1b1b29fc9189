-- Runs the examples in its arguments, each in an empty folder, and ends each one's output with NUL.
local lfs = require "lfs"

local modules = {
  tensa = require "tensa",
  image = require "tensa.image",
  audio = require "tensa.audio",
  video = require "tensa.video",
  augment = require "tensa.augment",
  data = require "tensa.data",
  text = require "tensa.text",
  onnx = require "tensa.onnx",
  preprocess = require "tensa.preprocess",
}
setmetatable(modules, { __index = _G })

for position = 2, #arg do
  local folder = arg[1] .. "/" .. position
  assert(lfs.mkdir(folder) and lfs.chdir(folder))
  local environment = setmetatable({}, { __index = modules })
  local example, flaw = load(arg[position], "=example", "t", environment)
  local ok, cause = pcall(example or error, flaw)
  io.write(ok and "" or "raised: " .. cause, "\0")
end
