--- Output to a folder: does those of a shard's batches that are not there yet.
local progress = require "tensa.internal.jobs.progress"
local stores = require "tensa.internal.jobs.store"
local terminal = require "tensa.internal.cli.terminal"

---@param job tensa.jobs.Job
---@param store tensa.jobs.Store
---@param batch_count integer
---@return integer total the shard's inputs
---@return integer done
local function count_inputs(job, store, batch_count)
  local total, done = 0, 0
  for number = job.shard.index, batch_count, job.shard.count do
    local size = math.min(job.batch_size, job.inputs.count - (number - 1) * job.batch_size)
    total, done = total + size, done + (store:has(number) and size or 0)
  end
  return total, done
end

--- The failures of earlier runs are reported again on the way, since they are still the job's.
---@param job tensa.jobs.Job
---@param store tensa.jobs.Store
---@param meter tensa.jobs.Meter
---@return fun(): tensa.jobs.Batch?
local function batches_to_do(job, store, meter)
  local batches = job.inputs:batches(job.batch_size)
  return function()
    for batch in batches do
      if (batch.number - 1) % job.shard.count + 1 == job.shard.index then
        if not store:has(batch.number) then
          return batch
        end
        for _, record in ipairs(store:records(batch.number)) do
          if record.error then
            meter:fail(record.input, record.error .. " (in an earlier run)")
          end
        end
      end
    end
  end
end

---@param job tensa.jobs.Job
---@return integer failed
return function(job)
  local store = stores.open(job)
  local batch_count = (job.inputs.count - 1) // job.batch_size + 1
  local total, done_before = count_inputs(job, store, batch_count)
  local meter <close> = progress.start(total, done_before)
  for result in job.engine.run(batches_to_do(job, store, meter)) do
    store:write(result)
    meter:advance(result)
  end

  local summary = { ("%s: %s"):format(job.output, terminal.count(total - meter.failed, "row")) }
  if meter.failed > 0 then
    summary[#summary + 1] = terminal.count(meter.failed, "input") .. " failed"
  end
  if done_before > 0 then
    summary[#summary + 1] = "resumed after " .. terminal.count(done_before, "input")
  end
  if not store:complete(batch_count) then
    summary[#summary + 1] = "other shards have yet to finish"
  end
  meter:finish(table.concat(summary, "; "))
  return meter.failed
end
