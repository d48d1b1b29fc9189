--- Remembers what each row of a folder was made from, in its hidden folder .stamps, so that the
--- batches themselves have the same bytes wherever they are made.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local lfs = require "lfs"
local sha256 = require "tensa.internal.sha256"
local sources = require "tensa.internal.jobs.sources"
local system = require "tensa.internal.system"
local types = require "tensa.internal.types"

---@class tensa.jobs.Stamps
---@field private folder string
---@field private engine tensa.jobs.Engine
---@field private code string the digest of what the user's code read as it loaded
local Stamps = {}
Stamps.__index = Stamps

--- A file here is a sequence of texts, each followed by a zero byte.
---@param path string
---@return string[]?
local function read(path)
  local ok, file = pcall(disk.open, path)
  if not ok then
    return nil
  end
  local _ <close>, texts = file, {}
  for text in file:read_start(file:size()):gmatch "([^\0]*)\0" do
    texts[#texts + 1] = text
  end
  return texts
end

---@param path string
---@param texts string[]
local function write(path, texts)
  local file <close> = disk.replace(path)
  file:write(table.concat(texts, "\0") .. "\0")
  file:commit()
end

--- The same relative paths are another job if they lead to other files. One file settles it.
---@param path string
---@param first? string
local function check_origin(path, first)
  local here, origin = lfs.currentdir(), read(path) or {}
  if origin[3] and origin[1] ~= here and sources.digest(origin[2]) ~= origin[3] then
    errors.fail("cannot resume, since this job was run in %s, where %s was another file; run it "
      .. "there, or choose another folder", origin[1], origin[2])
  elseif first then
    errors.within(path, write, path, { here, first, (sources.digest(first)) })
  end
end

---@param prefix string the job's folder
---@param job tensa.jobs.Job
---@return tensa.jobs.Stamps
function Stamps.open(prefix, job)
  local folder = prefix .. ".stamps/"
  lfs.mkdir(folder)
  check_origin(folder .. "origin", job.inputs.first_relative)
  local digests = {}
  for at, path in ipairs(job.engine.files) do
    local digest, is_whole = sources.digest(path)
    digests[at] = is_whole and digest or sources.stamp(path)
  end
  local code = sha256():add(table.concat(digests, "\n")):hex()
  return setmetatable({ folder = folder, engine = job.engine, code = code }, Stamps)
end

--- The code's digest comes first. Then each input has paths and their stamps, and an empty text.
---@param batch tensa.jobs.Batch
function Stamps:write(batch)
  local texts = { self.code }
  for _, input in ipairs(batch.inputs) do
    local paths = {}
    for path in pairs(input.stamps) do
      paths[#paths + 1] = path:find "^[^\0]+$" and path or nil
    end
    table.sort(paths, types.precedes)
    for _, path in ipairs(paths) do
      table.move({ path, input.stamps[path] }, 1, 2, #texts + 1, texts)
    end
    texts[#texts + 1] = ""
  end
  errors.within(self.folder .. batch.number, write, self.folder .. batch.number, texts)
end

---@param path string
---@param time integer
---@return boolean
local function is_newer(path, time)
  local _, modified, changed = system.file_state(path)
  return modified ~= nil and math.max(modified, changed) > time
end

--- A batch without stamps may be from tensa 0.1, which cut long audio short and let a clip's values
--- depend on its neighbours. Other rows stand if they are newer than what they were made from.
---@private
---@param batch tensa.jobs.Batch
---@param file string
function Stamps:compare_times(batch, file)
  local _, written = system.file_state(file)
  local is_stale = self.engine.medium and self.engine.medium.kinds.audio
  for _, path in ipairs(self.engine.files) do
    is_stale = is_stale or is_newer(path, written)
  end
  for _, input in ipairs(batch.inputs) do
    input.stamps = { [input.path] = sources.stamp(input.path) }
    input.is_kept = not is_stale and not is_newer(input.path, written)
  end
end

--- Sets `is_kept` and `stamps` in each input of a batch that is done.
---@param batch tensa.jobs.Batch
---@param file string the batch's
function Stamps:compare(batch, file)
  local texts, at = read(self.folder .. batch.number), 2
  if not texts then
    return self:compare_times(batch, file)
  end
  for _, input in ipairs(batch.inputs) do
    input.stamps, input.is_kept = {}, texts[1] == self.code and texts[at] ~= nil
    while texts[at + 1] and texts[at] ~= "" do
      -- A row that old code made may be kept while its file is away, and must stay out of date.
      local is_stale = texts[1] ~= self.code and texts[at + 1] ~= ""
      input.stamps[texts[at]] = is_stale and "stale" or texts[at + 1]
      input.is_kept = input.is_kept and sources.stamp(texts[at]) == texts[at + 1]
      at = at + 2
    end
    at = at + 1
  end
end

return Stamps
