--- Starts a job's workers, and runs its batches on them.
local collate = require "tensa.internal.data.collate"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local pools = require "tensa.internal.data.pool"
local runner = require "tensa.internal.jobs.runner"
local sources = require "tensa.internal.jobs.sources"
local text_engine = require "tensa.internal.jobs.text_engine"

--- Either `processor` or `script_sha256` says what it computes.
---@class tensa.jobs.Engine
---@field processor? string
---@field script_sha256? string
---@field medium? tensa.internal.Medium of the files that it takes from folders; by default, any
---@field batch_size? integer its own default
---@field rules tensa.data.Rules
---@field finish? fun(batch: table): table
---@field narrowing tensa.files.Narrowing
---@field files string[] what the user's code read as it loaded
---@field pool tensa.data.Pool

local engines = {}

---@param name string a module, or a file that ends in .lua
local function run_module(name)
  rawset(_G, "tensa", require "tensa")
  if name:find "%.lua$" then
    dofile(name)
  else
    require(name)
  end
end

---@param options table
---@return tensa.internal.Processor
local function make_processor(options)
  for _, name in ipairs(options.require) do
    run_module(name)
  end
  local build = require "tensa.internal.preprocess.build"
  local given = { device = options.device, max_pixels = options.max_pixels }
  if options.no_exif then
    given.exif = false
  end
  if options.preset then
    return build.preset(options.preset, given)
  end
  given.family, given.long, given.independent = options.family, options.long, true
  given.backend, given.frames = options.backend, options.frames
  return build.from_config(options.config, given)
end

---@param options table
---@param narrowing tensa.files.Narrowing
---@param limits { size: integer, timeout?: number }
---@return tensa.jobs.Engine
local function for_processor(options, narrowing, limits)
  local files, ok, result = sources.of(make_processor, options)
  local processor = ok and result or error(result, 0)
  local finish = processor.pipeline.finish
  return {
    processor = require "tensa.internal.preprocess.build".describe(processor),
    medium = processor.medium, rules = processor.rules, finish = finish,
    files = options.require[1] and files or {}, -- a built-in family's settings say everything
    narrowing = narrowing,
    pool = pools.new(limits, runner.start_processor, processor, finish and {} or narrowing),
  }
end

---@param path string
---@return string
local function read(path)
  local file <close> = disk.open(path)
  return file:read_start(file:size())
end

---@param options table
---@param narrowing tensa.files.Narrowing
---@param limits { size: integer, timeout?: number }
---@return tensa.jobs.Engine
local function for_script(options, narrowing, limits)
  -- Workers get the text that was hashed, whatever happens to the file later.
  local path = options.script
  local text = errors.within(path, read, path)
  local pool = pools.new(limits, runner.start_script, path, text, options.device, narrowing)
  pool:submit { is_first = true }
  local outcome = pool:receive()
  local loaded, rules = outcome.result or error(outcome.cause, 0), {}
  for name, rule in pairs(errors.within(path, collate.rules, loaded.collate)) do
    rules[tostring(name)] = rule
  end
  return {
    script_sha256 = features.load "sha256" ():add(text):hex(),
    rules = rules, files = loaded.files, narrowing = narrowing, pool = pool,
  }
end

---@param options table as the command parsed them
---@param workers integer
---@return tensa.jobs.Engine
function engines.start(options, workers)
  local narrowing = { dtype = options.dtype, saturate = options.saturate, keep = options.keep }
  local limits = { size = workers, timeout = options.timeout }
  if text_engine.is_wanted(options) then
    return text_engine.start(options, narrowing, limits)
  end
  return (options.script and for_script or for_processor)(options, narrowing, limits)
end

---@param input tensa.jobs.Input
---@param outcome tensa.data.Outcome
local function take_outcome(input, outcome)
  local reply = outcome.result or { error = outcome.cause, reads = {} } ---@type tensa.jobs.Reply
  if reply.fatal then
    errors.fail("%s: %s", input.path, reply.fatal)
  elseif errors.is_lack_of_memory(reply.error) then
    errors.fail("%s: %s; try fewer --jobs, or --max-pixels", input.path, reply.error)
  end
  input.sample, input.samples, input.error = reply.sample, reply.samples, reply.error
  for path, stamp in pairs(reply.reads) do
    input.stamps[path] = input.stamps[path] or stamp
  end
end

--- Fills in each input that is not kept from an earlier run, and gives the batches in order.
---@param job tensa.jobs.Job
---@param next_batch fun(): tensa.jobs.Batch?
---@return fun(): tensa.jobs.Batch?
function engines.run(job, next_batch)
  local open, at = {}, 0 ---@type tensa.jobs.Batch[], integer
  local waiting = {} ---@type table<table, tensa.jobs.Input>

  -- Every batch ends in an empty task, whose outcome says that it is done.
  local function next_task()
    if at == 0 then
      local batch = next_batch()
      if not batch then
        return nil
      end
      open[#open + 1] = batch
    end
    local inputs = open[#open].inputs
    while at < #inputs do
      at = at + 1
      local input = inputs[at]
      if not input.is_kept then
        input.stamps = { [input.path] = sources.stamp(input.path) }
        local task = { item = job.inputs:item(input) }
        if task.item then
          waiting[task] = input
          return task
        end
      end
    end
    at = 0
    return { is_last = true }
  end

  local outcomes = pools.run(job.engine.pool, next_task, job.batch_size)
  return function()
    for task, outcome in outcomes do
      if task.is_last then
        return table.remove(open, 1)
      end
      take_outcome(waiting[task], outcome)
      waiting[task] = nil
    end
  end
end

return engines
