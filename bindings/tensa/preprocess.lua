local checks = require "tensa.internal.checks"
local configs = require "tensa.internal.preprocess.config"
local errors = require "tensa.internal.errors"
local families = require "tensa.internal.preprocess.families"
local processor = require "tensa.internal.preprocess.processor"

---@class tensa.preprocess.PresetOptions
---@field device? tensa.Device where the results go; the CPU by default

---@class tensa.preprocess.ConfigOptions: tensa.preprocess.PresetOptions
---@field family? string such as `"clip"`, instead of the one that the config names

--- Takes a path, a tensor or a list of them, and gives batched tensors by name. Audio tensors need
--- their rate.
---@alias tensa.Processor fun(inputs: string|tensa.Tensor|(string|tensa.Tensor)[], rate?: integer):
---  table<string, tensa.Tensor>

--- Turns files and tensors into what a model was trained on.
---@class tensa.preprocess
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

--- Follows a Hugging Face `preprocessor_config.json`, given the file or its folder.
---@type fun(path: string, options?: tensa.preprocess.ConfigOptions): tensa.Processor
preprocess.from_config = errors.public("preprocess.from_config", function(path, options)
  options = checks.options(options, { "family", "device" })
  local family = options.family ~= nil and families.named(options.family) or nil
  local config = configs.read(path)
  local name, pipeline = errors.within(config.path, follow_config, config, family)
  return processor.new(name, pipeline, options.device)
end)

--- A pipeline that has no config file.
---@type fun(name: "imagenet"|"yolo"|"caffe", options?: tensa.preprocess.PresetOptions):
---  tensa.Processor
preprocess.preset = errors.public("preprocess.preset", function(name, options)
  options = checks.options(options, { "device" })
  return processor.new(name, require(families.preset(name))(), options.device)
end)

return preprocess
