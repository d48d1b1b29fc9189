--- Makes batches on a pool: items go to the workers, and their samples come back to be collated.
---
--- Copying each sample into its batch would give the calling thread more work than any worker. So
--- once a sample has shown what is stacked, a batch is allocated ahead, and each task carries its
--- rows for the worker to fill. Samples that turn out otherwise are collated at the end.
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local pools = require "tensa.internal.data.pool"
local types = require "tensa.internal.types"

---@class tensa.data.Task
---@field item any
---@field position integer among the items
---@field rows? table<string|integer, tensa.Tensor>

---@class tensa.data.Placed
---@field sample tensa.data.Sample without the tensors that are in their rows
---@field placed table<string|integer, true> the names of those
---@field is_lone? boolean the function returned a tensor, not a table

---@class tensa.data.Batch
---@field tasks tensa.data.Task[]
---@field samples tensa.data.Sample[]
---@field stacks? table<string|integer, tensa.Tensor> allocated ahead
---@field filled table<string|integer, integer> how many rows of each

---@alias tensa.data.Shapes table<string|integer, { shape: integer[], dtype: tensa.Dtype }>

---@class tensa.data.Plan
---@field shapes? tensa.data.Shapes those of the latest batch, which the next is likely to have too
---@field rules tensa.data.Rules
---@field next_tasks fun(): tensa.data.Task[]? those of the next batch
---@field ahead? integer tasks to keep going
---@field label fun(task: tensa.data.Task): string
---@field fail fun(task: tensa.data.Task, outcome: tensa.data.Outcome) raises

local batches = {}

local SMALLEST_ROW = 4096 -- elements; it is quicker to stack smaller ones than to send their rows

---@param value any
---@param row tensa.Tensor
---@return boolean
local function fits(value, row)
  if not checks.is_tensor(value) or value.device ~= "cpu" or value.dtype ~= row.dtype then
    return false
  end
  local given, wanted = value.shape, row.shape
  for axis = 1, math.max(#given, #wanted) do
    if given[axis] ~= wanted[axis] then
      return false
    end
  end
  return true
end

--- Moves those of a sample's tensors that fit into their rows. Workers call this.
---@param sample tensa.data.Sample
---@param rows? table<string|integer, tensa.Tensor>
---@return tensa.data.Placed
function batches.place(sample, rows)
  local placed = {}
  for name, row in pairs(rows or {}) do
    local value = sample[name]
    if fits(value, row) then
      row:assign(value)
      sample[name], placed[name] = nil, true
    end
  end
  return { sample = sample, placed = placed }
end

--- The tensors of a sample that are worth allocating ahead for.
---@param sample tensa.data.Sample
---@param rules tensa.data.Rules
---@return tensa.data.Shapes
local function shapes_of(sample, rules)
  local shapes = {}
  for name, value in pairs(sample) do
    if checks.is_tensor(value) and value.size >= SMALLEST_ROW and value.device == "cpu"
      and value.dtype ~= "string" and collate.rule(rules, name).kind == "stack" then
      shapes[name] = { shape = value.shape, dtype = value.dtype }
    end
  end
  return shapes
end

---@param batch tensa.data.Batch
---@param shapes tensa.data.Shapes
local function allocate(batch, shapes)
  batch.stacks = {}
  for name, like in pairs(#batch.tasks > 1 and shapes or {}) do
    batch.stacks[name] = types.unfilled({ #batch.tasks, table.unpack(like.shape) }, like.dtype)
  end
end

---@param batch tensa.data.Batch
---@param row integer
---@return table<string|integer, tensa.Tensor>
local function rows_of(batch, row)
  local rows = {}
  for name, stack in pairs(batch.stacks or {}) do
    rows[name] = stack[row]
  end
  return rows
end

---@param batch tensa.data.Batch
---@param task tensa.data.Task
---@param result tensa.data.Placed
local function add(batch, task, result)
  local row = #batch.samples + 1
  if not task.rows then
    task.rows = rows_of(batch, row)
    result = batches.place(result.sample, task.rows)
  end
  for name in pairs(result.placed) do
    result.sample[name], batch.filled[name] = task.rows[name], (batch.filled[name] or 0) + 1
  end
  batch.samples[row] = result.sample
end

--- The views of the rows are freed, so that freeing an output gives its memory back at once.
---@param batch tensa.data.Batch
---@param plan tensa.data.Plan
---@return table<string|integer, any>
local function finish(batch, plan)
  local outputs = {}
  for name, stack in pairs(batch.stacks or {}) do
    outputs[name] = batch.filled[name] == #batch.tasks and stack or nil
  end
  collate.join(batch.samples, plan.rules, function(row) return plan.label(batch.tasks[row]) end,
    outputs)
  for _, task in ipairs(batch.tasks) do
    for _, row in pairs(task.rows) do
      row:free()
    end
  end
  return outputs
end

--- The pool's function must return `batches.place(sample, task.rows)`.
---@param pool tensa.data.Pool
---@param plan tensa.data.Plan
---@return fun(): table<string|integer, any>?, boolean? gives the outputs, and `is_lone`
function batches.run(pool, plan)
  local open, sent = {}, 0 ---@type tensa.data.Batch[], integer

  local function next_task()
    -- Until the first sample has shown its shapes, no task can carry rows.
    if not plan.shapes and pool.pending > 2 * pool.size then
      return false
    end
    local batch = open[#open]
    if not batch or sent == #batch.tasks then
      local tasks = plan.next_tasks()
      if not tasks then
        return nil
      end
      batch, sent = { tasks = tasks, samples = {}, filled = {} }, 0
      open[#open + 1] = batch
    end
    if plan.shapes and not batch.stacks then
      allocate(batch, plan.shapes)
    end
    sent = sent + 1
    local task = batch.tasks[sent]
    task.rows = batch.stacks and rows_of(batch, sent)
    return task
  end

  local outcomes = pools.run(pool, next_task, plan.ahead)
  return function()
    for task, outcome in outcomes do
      if outcome.cause then
        plan.fail(task, outcome)
      end
      local batch = open[1]
      if not batch.stacks then
        allocate(batch, shapes_of(outcome.result.sample, plan.rules))
      end
      add(batch, task, outcome.result)
      if #batch.samples == 1 then
        plan.shapes = shapes_of(batch.samples[1], plan.rules)
      end
      if #batch.samples == #batch.tasks then
        return finish(table.remove(open, 1), plan), outcome.result.is_lone
      end
    end
  end
end

return batches
