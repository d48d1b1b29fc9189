--- `tensa preprocess`: inputs are cut into batches, an engine turns each into rows, and the rows go
--- to one file or to a folder.
local errors = require "tensa.internal.errors"
local process = require "tensa.internal.process"
local tensa = require "tensa"
local terminal = require "tensa.internal.cli.terminal"

--- Either `processor` or `script_sha256` says what it computes.
---@class tensa.jobs.Engine
---@field processor? string
---@field script_sha256? string
---@field extensions? table<string, true> of the files that it takes from folders
---@field run fun(batches: fun(): tensa.jobs.Batch?): fun(): tensa.jobs.Result? keeps their order
---@field close? fun()

---@class tensa.jobs.Job
---@field engine tensa.jobs.Engine
---@field inputs tensa.jobs.Inputs
---@field output string
---@field batch_size integer
---@field dtype? string
---@field shard { index: integer, count: integer }

---@param options table
---@return tensa.jobs.Engine
local function start_engine(options)
  local jobs = options.jobs or tensa.threads()
  tensa.threads(jobs)
  if options.script then
    return require "tensa.internal.jobs.script_engine" (options.script, options.device, jobs)
  end
  local preprocess = require "tensa.preprocess"
  local make = options.config and preprocess.from_config or preprocess.preset
  local ok, result = pcall(make, options.config or options.preset, { device = options.device })
  if not ok then
    error((tostring(result):gsub("^preprocess%.[%w_]+: ", "")), 0)
  end
  return require "tensa.internal.jobs.processor_engine" (result)
end

---@param options table as the command parsed them
---@param is_one_file boolean
---@return integer failed inputs
return function(options, is_one_file)
  if not package.searchpath("lfs", package.cpath) then
    errors.fail "preprocess needs LuaFileSystem: install the package lua-filesystem"
  end
  process.die_on_interrupt()
  local engine = start_engine(options)
  local _ <close> = engine.close and setmetatable({}, { __close = engine.close })

  local inputs = require "tensa.internal.jobs.inputs".gather {
    paths = options.inputs,
    lists = options.list,
    extensions = engine.extensions,
    output = options.output,
  }
  if inputs.skipped > 0 then
    terminal.report(("skipped %s with another extension, starting with %s"):format(
      terminal.count(inputs.skipped, "file"), inputs.first_skipped))
  end
  if inputs.count == 0 then
    errors.fail "there are no inputs"
  end
  return require(is_one_file and "tensa.internal.jobs.one_file" or "tensa.internal.jobs.folder") {
    engine = engine,
    inputs = inputs,
    output = options.output,
    batch_size = options.batch_size,
    dtype = options.dtype,
    shard = options.shard or { index = 1, count = 1 },
  }
end
