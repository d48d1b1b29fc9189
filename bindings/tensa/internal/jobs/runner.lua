--- What each worker of a job runs: a processor or a script, on one input at a time.
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local errors = require "tensa.internal.errors"
local narrowing = require "tensa.internal.files.narrowing"
local sources = require "tensa.internal.jobs.sources"
local tensa = require "tensa"

---@class tensa.jobs.Reply
---@field sample? table<string, tensa.Tensor>
---@field samples? integer the length of a clip
---@field error? string the input's fault
---@field fatal? string no one input's fault
---@field reads table<string, string> the stamp of each file that was read, by path

local runner = {}

--- A file can hold only tensors, under names that are strings. They wait for their batch as copies,
--- since a script may reuse its buffer, and a view would keep a whole image alive.
---@param results tensa.data.Sample[]
---@return table<string, tensa.Tensor>
local function as_tensors(results)
  local tensors = {}
  for _, sample in ipairs(results) do
    for key, value in pairs(sample) do
      local name = tostring(key)
      if tensors[name] or name == "__metadata__" then
        errors.fail("there cannot be another output named %s", errors.show(name))
      end
      checks.expect(type(value) ~= "string", "the output " .. errors.show(name),
        "a tensor or a number", value)
      tensors[name] = checks.is_tensor(value) and value:to "cpu":clone()
        or collate.from_scalars { value }:squeeze()
      tensors[name]:expand_dims(1) -- raises if there is no room for the batch's axis
    end
  end
  return tensors
end

---@param tensors table<string, tensa.Tensor>
---@param options tensa.files.Narrowing
function runner.narrow(tensors, options)
  for name, tensor in pairs(tensors) do
    tensors[name] = narrowing.cast(name, tensor, options)
  end
end

---@param action fun(item: any): table<string, tensa.Tensor>, integer?
---@param options tensa.files.Narrowing
---@param item any
---@return tensa.jobs.Reply
local function run_input(action, options, item)
  local paths, ok, result, samples = sources.of(action, item)
  local reply = { reads = sources.stamp_input(type(item) == "table" and item.key or item, paths) }
  if not ok then
    reply.error = tostring(result)
    return reply
  end
  local is_narrowed, cause = pcall(runner.narrow, result, options)
  reply.sample, reply.samples, reply.fatal = result, samples, not is_narrowed and cause or nil
  return reply
end

---@param processor tensa.internal.Processor
---@param options tensa.files.Narrowing
---@return fun(task: table): tensa.jobs.Reply?
function runner.start_processor(processor, options)
  local processors = require "tensa.internal.preprocess.processor"
  local function action(item)
    local sample, length = processors.sample(processor, item)
    return as_tensors { sample }, processor.pipeline.rate and length
  end
  return function(task) return task.item and run_input(action, options, task.item) end
end

--- Results after the first are named by their position, or by their own keys.
---@return table<string, tensa.Tensor>
local function from_results(first, ...)
  if not first and ... then
    error((...), 0)
  end
  local results = { collate.sample(first) }
  for position = 2, select("#", ...) + 1 do
    local value = select(position - 1, ...)
    if value ~= nil then
      local named = type(value) == "table" and value or { [position] = value }
      results[#results + 1] = collate.sample(named)
    end
  end
  return as_tensors(results)
end

---@param path string
---@param text string
---@param device string
---@return function
---@return any collate
local function load_script(path, text, device)
  rawset(_G, "tensa", tensa)
  -- What `loadfile` skips: a byte order mark, and a first line that starts with #.
  local chunk, cause = load(text:gsub("^\u{FEFF}", ""):gsub("^#", "--"), "@" .. path, "t")
  local action, options = (chunk or error(cause, 0))(device)
  if type(action) ~= "function" and getmetatable(action) ~= "tensa.processor" then
    errors.fail("%s must return a function that takes a path, got %s", path, errors.show(action))
  end
  return action, errors.within(path, checks.options, options, { "collate" }).collate
end

--- The first task asks for the script's collate rules, and for what it read as it loaded.
---@param path string
---@param text string
---@param device string
---@param options tensa.files.Narrowing
---@return fun(task: table): table
function runner.start_script(path, text, device, options)
  local files, ok, script, rules = sources.of(load_script, path, text, device)
  if not ok then
    error(tostring(script), 0)
  end
  local function action(item)
    return from_results(script(item))
  end
  return function(task)
    return task.is_first and { files = files, collate = rules }
      or task.item and run_input(action, options, task.item)
  end
end

return runner
