--- Runs a job's batches through a processor, which spreads each one over the threads.
local errors = require "tensa.internal.errors"
local process = require "tensa.internal.process"
local processors = require "tensa.internal.preprocess.processor"

local EXTENSIONS = {
  image = "jpg jpeg jpe jfif png webp",
  audio = "wav wave rf64 flac mp3 ogg oga opus",
}

---@param processor tensa.Processor
---@param batch tensa.jobs.Batch
---@return tensa.jobs.Result
local function run_batch(processor, batch)
  local context = ("batch %d, which starts at %s"):format(batch.number, batch.paths[1])
  local tensors, causes = errors.within(context, processors.try, processor, batch.paths)
  local positions, failures = {}, {}
  for position, path in ipairs(batch.paths) do
    local cause, label = causes[position], path .. ": "
    if cause then
      failures[position] = cause:sub(1, #label) == label and cause:sub(#label + 1) or cause
    else
      positions[#positions + 1] = position
    end
  end
  local pieces = { positions[1] and { positions = positions, tensors = tensors } }
  return { number = batch.number, paths = batch.paths, pieces = pieces, failures = failures }
end

---@param processor tensa.Processor
---@return tensa.jobs.Engine
return function(processor)
  local extensions = {}
  for extension in EXTENSIONS[processors.media(processor)]:gmatch "%w+" do
    extensions[extension] = true
  end
  local function run(batches)
    return function()
      local batch = batches()
      process.release_free_memory()
      return batch and run_batch(processor, batch)
    end
  end
  return { processor = processors.describe(processor), extensions = extensions, run = run }
end
