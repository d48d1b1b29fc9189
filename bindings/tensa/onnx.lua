--- Declared and documented in meta/onnx.lua.
local arguments = require "tensa.internal.files.arguments"
local checks = require "tensa.internal.checks"
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local tensa = require "tensa"

---@param native table
---@param path string
---@param threads integer
---@return tensa.Model
local function load(native, path, threads)
  local file <close> = disk.open(path)
  local is_loaded, result = pcall(native.load, path, threads)
  if is_loaded then
    return result
  elseif result:find "Protobuf parsing failed" or file:size() == 0 then
    errors.fail("damaged or not an ONNX model: it is %s", content.describe(file))
  end
  error(result, 0)
end

---@type tensa.onnx
local onnx = {}

onnx.load = errors.public("onnx.load", function(path, options)
  arguments.check_path(path)
  -- Each worker has one core to itself.
  local is_in_worker = package.loaded["tensa.internal.data.worker"] ~= nil
  local defaults = { threads = is_in_worker and 1 or tensa.threads() }
  local threads = checks.options(options, { "threads" }, defaults).threads
  threads = checks.positive_integer(threads, "threads")
  return errors.within(path, load, features.load "onnx", path, threads)
end)

return onnx
