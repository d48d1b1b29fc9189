--- Between the samples of a batch and the tensors that are stored. Samples that cannot be joined,
--- such as those of different shapes, go to different parts.
local collate = require "tensa.internal.data.collate"
local json = require "tensa.internal.files.json"
local runner = require "tensa.internal.jobs.runner"

---@class tensa.jobs.Part
---@field tensors table<string, tensa.Tensor>
---@field records tensa.jobs.Record[] of its inputs; rows count from the start of the part

local parts = {}

--- Tensors can be joined by the rules if this text is the same.
---@param tensors table<string, tensa.Tensor>
---@param rules tensa.data.Rules
---@return string
local function layout(tensors, rules)
  local texts = {}
  for at, name in ipairs(collate.names { tensors }) do
    texts[at] = ("%q %s"):format(name, collate.layout(tensors[name], collate.rule(rules, name)))
  end
  return table.concat(texts, ", ")
end

--- Notes in a record what only its sample knows.
---@param record tensa.jobs.Record
---@param sample table<string, tensa.Tensor>
---@param rules tensa.data.Rules
---@param taken table<string, integer> the rows of each output so far
local function locate(record, sample, rules, taken)
  for name, tensor in pairs(sample) do
    local kind = collate.rule(rules, name).kind
    if kind == "concat" then
      record.rows = record.rows or {}
      record.rows[name] = { (taken[name] or 0) + 1, #tensor }
      taken[name] = (taken[name] or 0) + #tensor
    elseif kind == "pad" then
      record.sizes = record.sizes or {}
      record.sizes[name] = json.list(tensor.shape)
    end
  end
end

--- Takes the samples out of the inputs.
---@param batch tensa.jobs.Batch
---@param engine tensa.jobs.Engine
---@return tensa.jobs.Part[]
---@return tensa.jobs.Record[] records of all the inputs
function parts.join(batch, engine)
  local groups, group_of, records = {}, {}, {}
  for at, input in ipairs(batch.inputs) do
    local record = { input = input.path, key = input.key, batch = batch.number }
    records[at], record.samples, record.error = record, input.samples, input.error
    if input.sample then
      local key = layout(input.sample, engine.rules)
      if not group_of[key] then
        group_of[key] = { samples = {}, records = {}, taken = {} }
        groups[#groups + 1] = group_of[key]
      end
      local group = group_of[key]
      record.row = #group.samples + 1
      group.samples[record.row], group.records[record.row] = input.sample, record
      locate(record, input.sample, engine.rules, group.taken)
      input.sample = nil
    end
  end
  for at, group in ipairs(groups) do
    local tensors = collate.join(group.samples, engine.rules, tostring)
    if engine.finish then
      tensors = engine.finish(tensors)
      runner.narrow(tensors, engine.narrowing)
    end
    for _, sample in ipairs(group.samples) do
      parts.free(sample)
    end
    groups[at] = { tensors = tensors, records = group.records }
  end
  return groups, records
end

---@param tensors table<string, tensa.Tensor>
function parts.free(tensors)
  for _, tensor in pairs(tensors) do
    tensor:free()
  end
end

--- Whether `parts.sample` can undo the joining.
---@param record tensa.jobs.Record
---@param engine tensa.jobs.Engine
---@return boolean
function parts.can_split(record, engine)
  for _, rule in pairs(engine.rules) do
    if rule.kind == "pad" and not record.sizes then
      return false
    end
  end
  return not engine.finish
end

--- An input's own sample, out of the part that it was stored in.
---@param tensors table<string, tensa.Tensor>
---@param record tensa.jobs.Record
---@param rules tensa.data.Rules
---@return table<string, tensa.Tensor>
function parts.sample(tensors, record, rules)
  local sample = {}
  for name, tensor in pairs(tensors) do
    local rows, shape = (record.rows or {})[name], (record.sizes or {})[name]
    if rows then
      sample[name] = tensor:slice(rows[2] > 0 and { rows[1], rows[1] + rows[2] - 1 } or { 2, 1 })
    else
      sample[name] = collate.unpadded(tensor, record.row, shape or {}, collate.rule(rules, name))
    end
  end
  return sample
end

return parts
