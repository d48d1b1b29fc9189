--- Output to a .npy, .npz or .safetensors file: all of the rows, or nothing.
local arguments = require "tensa.internal.files.arguments"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local progress = require "tensa.internal.jobs.progress"
local rows = require "tensa.internal.jobs.rows"
local terminal = require "tensa.internal.cli.terminal"

---@param job tensa.jobs.Job
---@param piece tensa.jobs.Piece
---@return tensa.jobs.RowWriter
local function create(job, piece)
  local names = arguments.sorted_keys(piece.tensors)
  if #names > 1 and formats.to_write(job.output).is_single then
    errors.fail("%s: a .npy file holds one tensor, but the outputs are %s; use .npz or "
      .. ".safetensors", job.output, errors.show_some(names))
  end
  return rows.create(job.output, piece.tensors, job.inputs.count, { dtype = job.dtype })
end

---@param job tensa.jobs.Job
---@return integer failed always 0, since a failure raises
return function(job)
  errors.within(job.output, disk.replace, job.output):close() -- fails now rather than later
  local writer, first_layout, first_path
  local _ <close> = setmetatable({}, { __close = function() return writer and writer.close() end })
  local meter <close> = progress.start(job.inputs.count)

  for result in job.engine.run(job.inputs:batches(job.batch_size)) do
    meter:advance(result)
    for _, piece in ipairs(meter.failed == 0 and result.pieces or {}) do
      local layout, path = rows.layout(piece), result.paths[piece.positions[1]]
      if not writer then
        writer, first_layout, first_path = create(job, piece), layout, path
      elseif layout ~= first_layout then
        errors.fail("%s was not written, since the rows are ragged: %s gives %s, but %s gives %s; "
          .. "a folder can hold both", job.output, first_path, first_layout, path, layout)
      end
      writer.append(piece)
    end
  end
  if meter.failed > 0 then
    errors.fail("%s was not written, since %d of %s failed; a folder would keep the others",
      job.output, meter.failed, terminal.count(job.inputs.count, "input"))
  end
  writer.commit()
  meter:finish(("%s: %s"):format(job.output, terminal.count(job.inputs.count, "row")))
  return 0
end
