--- `tensa preprocess`: inputs are cut into batches, workers turn each input into a sample, and the
--- samples go to one file or to a folder.
local errors = require "tensa.internal.errors"
local gather = require "tensa.internal.jobs.inputs".gather
local engines = require "tensa.internal.jobs.engine"
local system = require "tensa.internal.system"
local tensa = require "tensa"
local terminal = require "tensa.internal.cli.terminal"

---@class tensa.jobs.Job
---@field engine tensa.jobs.Engine
---@field inputs tensa.jobs.Inputs
---@field output string
---@field batch_size integer
---@field has_concat boolean an input may have any number of rows in some output
---@field shard { index: integer, count: integer }

local BATCH_SIZE = 32

---@param rules tensa.data.Rules
---@return boolean
local function has_concat(rules)
  for _, rule in pairs(rules) do
    if rule.kind == "concat" then
      return true
    end
  end
  return false
end

---@param options table as the command parsed them
---@param is_one_file boolean
---@return integer failed inputs
return function(options, is_one_file)
  system.die_on_interrupt()
  local workers = options.jobs or tensa.threads()
  tensa.threads(workers)
  local engine = engines.start(options, workers)
  local _ <close> = engine.pool

  local inputs = gather {
    paths = options.inputs, lists = options.list, medium = engine.medium, output = options.output,
  }
  if inputs.skipped > 0 then
    terminal.report(("skipped %s other than %s, starting with %s"):format(
      terminal.count(inputs.skipped, "file"), engine.medium.noun, inputs.first_skipped))
  end
  if inputs.all.count == 0 then
    errors.fail "there are no inputs"
  end
  return require(is_one_file and "tensa.internal.jobs.one_file" or "tensa.internal.jobs.folder") {
    engine = engine,
    inputs = inputs,
    output = options.output,
    batch_size = options.batch_size or engine.batch_size or BATCH_SIZE,
    has_concat = has_concat(engine.rules),
    shard = options.shard or { index = 1, count = 1 },
  }
end
