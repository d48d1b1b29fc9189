--- Output to one tensor file, and a manifest beside it: all of the rows, or nothing.
local arguments = require "tensa.internal.files.arguments"
local disk = require "tensa.internal.disk"
local engines = require "tensa.internal.jobs.engine"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local manifest = require "tensa.internal.jobs.manifest"
local parts = require "tensa.internal.jobs.parts"
local progress = require "tensa.internal.jobs.progress"
local rows = require "tensa.internal.jobs.rows"
local terminal = require "tensa.internal.cli.terminal"

---@param job tensa.jobs.Job
---@param tensors table<string, tensa.Tensor>
---@return tensa.jobs.RowWriter
local function create(job, tensors)
  local names, specs = arguments.sorted_keys(tensors), {}
  if #names > 1 and formats.to_write(job.output).is_single then
    errors.fail("%s: a .npy file holds one tensor, but the outputs are %s; use .npz or "
      .. ".safetensors", job.output, errors.show_some(names))
  end
  for name, tensor in pairs(tensors) do
    local shape = { job.inputs.chosen.count, table.unpack(tensor.shape, 2) }
    specs[name] = { dtype = tensor.dtype, shape = shape }
  end
  return rows.create(job.output, specs, not job.has_concat and not job.engine.finish)
end

--- Parts fit in one file if this text is the same.
---@param tensors table<string, tensa.Tensor>
---@return string
local function layout_of(tensors)
  local texts = {}
  for at, name in ipairs(arguments.sorted_keys(tensors)) do
    local tensor = tensors[name]
    texts[at] = ("%q %s {%s}"):format(name, tensor.dtype, table.concat(tensor.shape, ", ", 2))
  end
  return table.concat(texts, ", ")
end

--- Makes a record's rows count from the start of the file.
---@param record tensa.jobs.Record
---@param inputs_before integer
---@param rows_before table<string, integer>
local function shift(record, inputs_before, rows_before)
  record.row = record.row + inputs_before
  for name, range in pairs(record.rows or {}) do
    range[1] = range[1] + (rows_before[name] or 0)
  end
end

---@param job tensa.jobs.Job
---@return integer failed always 0, since a failure raises
return function(job)
  local path, count = job.output .. ".manifest.jsonl", job.inputs.chosen.count
  errors.within(job.output, disk.replace, job.output):close() -- fails now rather than later
  local records <close> = errors.within(path, disk.replace, path)
  errors.within(path, records.write, records, manifest.header(job))
  local writer, first_layout, first_path
  local _ <close> = setmetatable({}, { __close = function() return writer and writer.close() end })
  local meter <close> = progress.start(count)
  local inputs_before, rows_before = 0, {}

  for batch in engines.run(job, job.inputs:batches(job.batch_size)) do
    meter:advance(batch)
    for _, part in ipairs(meter.failed == 0 and parts.join(batch, job.engine) or {}) do
      local layout, input = layout_of(part.tensors), part.records[1].input
      if not writer then
        writer, first_layout, first_path = create(job, part.tensors), layout, input
      elseif layout ~= first_layout then
        errors.fail("%s was not written, since the rows are ragged: %s gives %s, but %s gives %s; "
          .. "a folder can hold both", job.output, first_path, first_layout, input, layout)
      end
      for _, record in ipairs(part.records) do
        record.file = job.output:match "[^/]*$"
        shift(record, inputs_before, rows_before)
        errors.within(path, records.write, records, manifest.line(record))
      end
      inputs_before = inputs_before + #part.records
      for name, tensor in pairs(part.tensors) do
        writer.append(name, tensor)
        rows_before[name] = (rows_before[name] or 0) + #tensor
      end
      parts.free(part.tensors)
    end
  end
  if meter.failed > 0 then
    errors.fail("%s was not written, since %d of %s failed; a folder would keep the others",
      job.output, meter.failed, terminal.count(count, "input"))
  end
  errors.within(path, records.finish, records)
  writer.commit()
  errors.within(path, records.commit, records)
  meter:finish(("%s: %s"):format(job.output, terminal.count(count, "row")))
  return 0
end
