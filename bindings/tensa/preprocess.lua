--- Declared and documented in meta/preprocess.lua.
local checks = require "tensa.internal.checks"
local configs = require "tensa.internal.preprocess.config"
local errors = require "tensa.internal.errors"
local families = require "tensa.internal.preprocess.families"
local processor = require "tensa.internal.preprocess.processor"

---@type tensa.preprocess
local preprocess = {}

---@param config tensa.internal.Config
---@param family? tensa.internal.Family
---@return string name
---@return tensa.internal.Pipeline
local function follow_config(config, family)
  family = family or families.of_config(config)
  local pipeline = require(family.recipe)(config)
  config:reject_unread_steps()
  return family.name, pipeline
end

preprocess.from_config = errors.public("preprocess.from_config", function(path, options)
  options = checks.options(options, { "family", "device" })
  local family = options.family ~= nil and families.named(options.family) or nil
  local config = configs.read(path)
  local name, pipeline = errors.within(config.path, follow_config, config, family)
  return processor.new(name, pipeline, options.device)
end)

preprocess.preset = errors.public("preprocess.preset", function(name, options)
  options = checks.options(options, { "device" })
  return processor.new(name, require(families.preset(name))(), options.device)
end)

return preprocess
