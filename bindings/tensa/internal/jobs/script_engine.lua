--- Runs a job's inputs through a user's function, in processes that cannot harm the job's files.
local Pool = require "tensa.internal.jobs.pool"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local lfs = require "lfs"
local sha256 = features.load "sha256"

-- Paths beyond the current batch keep the workers busy at its end, and when batches are small.
local PATHS_AHEAD_PER_WORKER = 4
local THREADS_PER_WORKER = 1

---@param path string
---@return string
local function read(path)
  local file <close> = disk.open(path)
  return file:read_start(file:size())
end

---@param pool tensa.jobs.Pool
---@param batch tensa.jobs.Batch
---@return tensa.jobs.Result
local function collect(pool, batch)
  local pieces, failures = {}, {}
  for position in ipairs(batch.paths) do
    local tensors, cause = pool:take()
    pieces[#pieces + 1] = tensors and { positions = { position }, tensors = tensors }
    failures[position] = cause
  end
  return { number = batch.number, paths = batch.paths, pieces = pieces, failures = failures }
end

---@param path string
---@param device string
---@param workers integer
---@return tensa.jobs.Engine
return function(path, device, workers)
  -- Workers get the text that was hashed, whatever happens to the file later.
  local text = errors.within(path, read, path)
  local setup = string.pack("zszj", path, text, device, THREADS_PER_WORKER)
  local interpreter = assert(lfs.symlinkattributes("/proc/self/exe", "target"))
  local pool = Pool.new(interpreter, setup, workers)

  local function run(batches)
    local queue, ahead = {}, 0
    return function()
      while not queue[1] or ahead - #queue[1].paths < PATHS_AHEAD_PER_WORKER * workers do
        local batch = batches()
        if not batch then
          break
        end
        queue[#queue + 1], ahead = batch, ahead + #batch.paths
        for _, input in ipairs(batch.paths) do
          pool:give(input)
        end
      end
      local oldest = table.remove(queue, 1)
      ahead = ahead - (oldest and #oldest.paths or 0)
      return oldest and collect(pool, oldest)
    end
  end
  local function close()
    pool:close()
  end
  return { script_sha256 = sha256():add(text):hex(), run = run, close = close }
end
