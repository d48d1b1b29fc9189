--- The callable object that users get: a recipe's function of one sample, run on the workers.
local batches = require "tensa.internal.data.batches"
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local errors = require "tensa.internal.errors"
local media = require "tensa.internal.preprocess.media"
local pools = require "tensa.internal.data.pool"
local tensa = require "tensa"
local types = require "tensa.internal.types"

--- All of it is in its fields, so that a worker can be given a copy.
---@class tensa.internal.Processor
---@field name string
---@field pipeline tensa.preprocess.Pipeline
---@field rules tensa.data.Rules
---@field medium tensa.internal.Medium
---@field options tensa.preprocess.RecipeOptions
---@field for_audio? tensa.internal.Processor|string of a model that takes both; or why it has none
---@field for_video? tensa.internal.Processor|string likewise

local processor = {}

local MOST_IMAGES = 1 << 24 -- each takes a handle, however few bytes it shares with the others

--- Each processor keeps its workers between calls, since starting them costs more than an image.
---@type table<tensa.internal.Processor, { pool: tensa.data.Pool, shapes?: tensa.data.Shapes }>
local resting = setmetatable({}, { __mode = "k" })

---@param self tensa.internal.Processor
---@param input any
---@return tensa.data.Sample
---@return integer length of what was loaded
function processor.sample(self, input)
  local resize, device = self.pipeline.resize, self.options.device
  local loads_resized = device == "cpu" and not checks.is_tensor(input)
  local decoded = media.load(self, input, loads_resized and resize or nil)
  local loaded = decoded:to(device)
  local resized = resize and not loads_resized and require "tensa.image".resize(loaded, resize)
  local sample, length = collate.sample(self.pipeline.sample(resized or loaded)), #loaded
  -- The next file then gets this buffer while it is warm, which the collector does not ensure.
  local is_needed = checks.is_tensor(input)
  for _, output in pairs(sample) do
    is_needed = is_needed or rawequal(output, loaded) or rawequal(output, decoded)
  end
  if not is_needed then
    decoded:free()
    loaded:free()
  end
  return sample, length
end

--- Runs in each worker.
---@param self tensa.internal.Processor
---@return fun(task: tensa.data.Task): tensa.data.Placed
function processor.start(self)
  return function(task) return batches.place(processor.sample(self, task.item), task.rows) end
end

---@param value any
---@return boolean
local function is_input(value)
  return type(value) == "string" or checks.is_tensor(value)
end

--- A tensor of rank 4 stands for its images.
---@param self tensa.internal.Processor
---@param inputs any
---@return tensa.data.Task[]
local function as_tasks(self, inputs)
  inputs = is_input(inputs) and { inputs } or inputs
  checks.expect(type(inputs) == "table", "the inputs", "a path, a tensor or a list of them", inputs)
  local tasks, position = {}, 0
  for _ in pairs(inputs) do
    position = position + 1
    local input = inputs[position]
    if not is_input(input) then
      errors.fail("input %d must be a path or a tensor, got %s", position, errors.show(input))
    elseif types.is_freed(input) then
      errors.fail("input %d has been freed", position)
    end
    local is_batch = self.pipeline.media == "image" and input.ndim == 4
    if is_batch and #input > MOST_IMAGES - #tasks then
      errors.fail("a batch has at most %d images, but input %d adds %d", MOST_IMAGES, position,
        #input)
    end
    for _, item in ipairs(is_batch and input or { input }) do
      tasks[#tasks + 1] = { item = item, position = position }
    end
  end
  return tasks
end

---@param self tensa.internal.Processor
---@param tasks tensa.data.Task[]
---@param given any
local function check_rate(self, tasks, given)
  local rate = self.pipeline.rate
  if given == nil then
    for _, task in ipairs(rate and tasks or {}) do
      if type(task.item) ~= "string" then
        errors.fail("a tensor of samples needs its rate, as in processor(samples, %d)", rate)
      end
    end
  elseif not rate then
    errors.fail("%s take no rate, got %s; put several inputs in a list", self.medium.noun,
      errors.show(given))
  elseif checks.positive_integer(given, "the rate") ~= rate then
    errors.fail("the model takes audio at %d Hz, got %d; only files are resampled", rate, given)
  end
end

---@param task tensa.data.Task
---@return string
local function label(task)
  local is_path = type(task.item) == "string"
  return is_path and task.item:find "\0" and errors.show(task.item) or is_path and task.item
    or "input " .. task.position
end

---@param task tensa.data.Task
---@param outcome tensa.data.Outcome
local function fail(task, outcome)
  errors.fail("%s: %s", label(task), outcome.cause)
end

---@param self tensa.internal.Processor
---@param tasks tensa.data.Task[]
---@param state { pool: tensa.data.Pool, shapes?: tensa.data.Shapes }
---@return table<string, tensa.Tensor>
local function run_batch(self, tasks, state)
  local lists = { tasks }
  local plan = { rules = self.rules, shapes = state.shapes, label = label, fail = fail }
  plan.next_tasks = function() return table.remove(lists) end
  local outputs = batches.run(state.pool, plan)() --[[@as table]]
  state.pool:settle()
  state.shapes = plan.shapes
  return self.pipeline.finish and self.pipeline.finish(outputs) or outputs
end

---@param self tensa.internal.Processor
---@param tasks tensa.data.Task[]
---@return table<string, tensa.Tensor>
local function run(self, tasks)
  local size = tensa.threads()
  if #tasks == 1 or size == 1 then
    return run_batch(self, tasks, { pool = pools.new({ size = 0 }, processor.start, self) })
  end
  local state = resting[self]
  resting[self] = nil
  if not (state and state.pool.size == size and state.pool:is_open()) then
    local _ <close> = state and state.pool
    state = { pool = pools.new({ size = size }, processor.start, self) }
  end
  local outputs = errors.closing_on_failure(state.pool, run_batch, self, tasks, state)
  resting[self] = state.pool.size > 0 and state or nil
  return outputs
end

--- Two blank inputs show the outputs' dtypes, and which of their sizes depend on the input.
---@param self tensa.internal.Processor
---@return table<string, tensa.Tensor>
local function empty_batch(self)
  local function run_blank(size)
    return run(self, { { item = tensa.zeros(self.medium.blank(size)), position = 1 } })
  end
  local outputs, others = run_blank(1), run_blank(2)
  for name, output in pairs(outputs) do
    local shape = checks.is_tensor(output) and output.shape or {}
    for axis, size in ipairs(shape) do
      shape[axis] = axis > 1 and others[name].shape[axis] == size and size or 0
    end
    outputs[name] = shape[1] and tensa.zeros(shape, output.dtype, output.device) or {}
  end
  return outputs
end

--- The first input decides, where a model takes images and also audio or video.
---@param self tensa.internal.Processor
---@param first any
---@return tensa.internal.Processor
local function for_medium_of(self, first)
  local kind = type(first) == "string" and require "tensa.internal.data.walk".medium(first)
  local is_audio = checks.is_tensor(first) and first.ndim == 1 or media.known.audio.kinds[kind]
  local chosen = kind == "video" and self.for_video or is_audio and self.for_audio or self
  return type(chosen) == "table" and chosen or error(chosen, 0)
end

processor.metatable = {
  __name = "tensa.processor",
  __metatable = "tensa.processor",
  __call = errors.public("processor", function(self, inputs, rate)
    if self.for_audio or self.for_video then
      self = for_medium_of(self, type(inputs) == "table" and inputs[1] or inputs)
    end
    local tasks = as_tasks(self, inputs)
    check_rate(self, tasks, rate)
    local outputs = tasks[1] and run(self, tasks) or empty_batch(self)
    for name, output in pairs(outputs) do
      outputs[name] = checks.is_tensor(output) and output:to(self.options.device) or output
    end
    return outputs
  end),
  __tostring = function(self)
    return ("processor %s on %s"):format(self.name, self.options.device)
  end,
}

return processor
