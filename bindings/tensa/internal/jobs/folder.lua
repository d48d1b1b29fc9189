--- Output to a folder: does what is missing or out of date in a shard's batches.
local Stamps = require "tensa.internal.jobs.stamps"
local disk = require "tensa.internal.disk"
local engines = require "tensa.internal.jobs.engine"
local errors = require "tensa.internal.errors"
local parts = require "tensa.internal.jobs.parts"
local progress = require "tensa.internal.jobs.progress"
local stores = require "tensa.internal.jobs.store"
local terminal = require "tensa.internal.cli.terminal"

---@class tensa.jobs.Run
---@field job tensa.jobs.Job
---@field store tensa.jobs.Store
---@field stamps tensa.jobs.Stamps
---@field meter tensa.jobs.Meter
---@field gone integer inputs that have a row, but no longer a file

--- Marks the inputs of a finished batch whose rows are still right, and returns how many they are.
--- A row whose file has gone could not be made again, so it stays.
---@param run tensa.jobs.Run
---@param batch tensa.jobs.Batch
---@return integer
local function keep_rows(run, batch)
  local records, kept, can_split, gone = run.store:records(batch.number), 0, true, run.gone
  run.stamps:compare(batch, run.store:path(batch.number))
  for at, input in ipairs(batch.inputs) do
    local had_file = (input.stamps[input.path] or "") ~= ""
    if records[at].error then
      input.is_kept = false
    elseif had_file and not disk.exists(input.path) then
      run.meter:fail(input, "the file has gone, so its row from an earlier run was kept")
      input.is_kept, run.gone = true, run.gone + 1
    end
    kept = kept + (input.is_kept and 1 or 0)
    can_split = can_split and (not input.is_kept or parts.can_split(records[at], run.job.engine))
  end
  batch.earlier = records
  if can_split or kept == #records then
    return kept
  elseif run.gone > gone then
    errors.fail("%s can only be made again whole, which would lose the rows whose files have gone; "
      .. "delete it to do so", run.store:path(batch.number))
  end
  for _, input in ipairs(batch.inputs) do
    input.is_kept = false
  end
  return 0
end

---@param run tensa.jobs.Run
---@return fun(): tensa.jobs.Batch?
local function batches_to_do(run)
  local shard, batches = run.job.shard, run.job.inputs:batches(run.job.batch_size)
  return function()
    for batch in batches do
      if (batch.number - 1) % shard.count + 1 == shard.index then
        local kept = run.store:has(batch.number) and keep_rows(run, batch) or 0
        run.meter:skip(kept)
        if kept < #batch.inputs then
          return batch
        end
      end
    end
  end
end

--- True if the only work was to try failed inputs again, and they failed as before.
---@param batch tensa.jobs.Batch
---@return boolean
local function is_unchanged(batch)
  for at, input in ipairs(batch.inputs) do
    local earlier = batch.earlier and batch.earlier[at]
    if not input.is_kept and not (earlier and input.error and input.error == earlier.error) then
      return false
    end
  end
  return true
end

---@param job tensa.jobs.Job
---@return integer failed
return function(job)
  local store = stores.open(job)
  local count, total = job.inputs.chosen.count, 0
  local batch_count = (count - 1) // job.batch_size + 1
  for number = job.shard.index, batch_count, job.shard.count do
    total = total + math.min(job.batch_size, count - (number - 1) * job.batch_size)
  end
  local run = { job = job, store = store, stamps = Stamps.open(store.prefix, job), gone = 0 }
  local meter <close> = progress.start(total)
  run.meter = meter
  for batch in engines.run(job, batches_to_do(run)) do
    if not is_unchanged(batch) then
      store:write(batch)
      run.stamps:write(batch)
    end
    meter:advance(batch)
  end

  local rows = total - meter.failed + run.gone
  local summary = { ("%s: %s"):format(job.output, terminal.count(rows, "row")) }
  if meter.failed > 0 then
    summary[#summary + 1] = terminal.count(meter.failed, "input") .. " failed"
  end
  if meter.done_before > 0 then
    summary[#summary + 1] = "resumed after " .. terminal.count(meter.done_before, "input")
  end
  local left_out = job.inputs.all.count - count
  if left_out > 0 then
    summary[#summary + 1] = terminal.count(left_out, "input")
      .. " left out, which this job did not start with; a new folder would take them"
  end
  if not store:complete(batch_count) then
    summary[#summary + 1] = "other shards have yet to finish"
  end
  meter:finish(table.concat(summary, "; "))
  return meter.failed + left_out
end
