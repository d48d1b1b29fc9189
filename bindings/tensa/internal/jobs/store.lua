--- The files in a job's folder. Each appears whole or not at all, and a batch is done once its
--- first file is there: that is all the state that resuming and shards need.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local lfs = require "lfs"
local manifest = require "tensa.internal.jobs.manifest"
local parts = require "tensa.internal.jobs.parts"
local sha256 = require "tensa.internal.sha256"
local tensa = require "tensa"

local HEADER_FILE, MANIFEST_FILE = "job.json", "manifest.jsonl"

---@class tensa.jobs.Store
---@field prefix string the folder, ending in a slash
---@field private header string
---@field private job_id string
---@field private engine tensa.jobs.Engine
local Store = {}
Store.__index = Store

---@param number integer
---@param part integer
---@return string
local function batch_name(number, part)
  return ("batch-%06d%s.safetensors"):format(number, part > 1 and "." .. part or "")
end

---@param path string
---@return boolean
local function exists(path)
  return lfs.attributes(path, "mode") ~= nil
end

--- Another shard may make it at any moment, so only the outcome counts.
---@param path string
local function make_folder(path)
  local parent = path:match "^(.*[^/])/+[^/]+/*$"
  if parent and not exists(parent) then
    make_folder(parent)
  end
  local _, cause = lfs.mkdir(path)
  if lfs.attributes(path, "mode") ~= "directory" then
    errors.fail("cannot make the folder %s: %s", path, cause)
  end
end

---@param prefix string
---@return string? name
local function find_result(prefix)
  for name in lfs.dir(prefix) do
    if name == MANIFEST_FILE or name:find "^batch%-[%d.]+%.safetensors$" then
      return name
    end
  end
end

---@param prefix string
---@param job tensa.jobs.Job
---@return string header
local function claim(prefix, job)
  local path = prefix .. HEADER_FILE
  -- The header comes before any result, so looking in the other order is safe beside other shards.
  local result = not exists(path) and find_result(prefix)
  if not exists(path) then
    if result then
      errors.fail("it is missing, but %s is there; choose another folder", result)
    end
    local file <close> = disk.replace(path)
    file:write(manifest.header(job))
    file:commit()
  end
  local file <close> = disk.open(path)
  local header = file:read_start(file:size())
  manifest.check_header(header, job)
  return header
end

--- Starts the job's folder, or checks that it is this job's.
---@param job tensa.jobs.Job
---@return tensa.jobs.Store
local function open(job)
  make_folder(job.output)
  local prefix = job.output:gsub("/*$", "/", 1)
  local header = errors.within(prefix .. HEADER_FILE, claim, prefix, job)
  local job_id = sha256():add(header):hex()
  local self = { prefix = prefix, header = header, job_id = job_id, engine = job.engine }
  return setmetatable(self, Store)
end

---@param number integer
---@return string
function Store:path(number)
  return self.prefix .. batch_name(number, 1)
end

---@param number integer
---@return boolean
function Store:has(number)
  return exists(self:path(number))
end

--- The manifest's lines for a batch that is done.
---@param number integer
---@return string
function Store:lines(number)
  local path = self:path(number)
  local ok, file = pcall(tensa.open, path)
  if not ok then
    errors.fail("%s; delete it, and the batch is made again", errors.without("open", file))
  end
  local _ <close> = file
  local lines = file.metadata.manifest
  if file.metadata.job_sha256 ~= self.job_id or not lines then
    errors.fail("%s belongs to another job; delete it, and the batch is made again", path)
  end
  return lines
end

--- The records of a batch that is done, having checked that its files are there.
---@param number integer
---@return tensa.jobs.Record[]
function Store:records(number)
  local records, first = manifest.records(self:lines(number)), batch_name(number, 1)
  for _, record in ipairs(records) do
    if record.file and record.file ~= first and not exists(self.prefix .. record.file) then
      errors.fail("%s%s is missing; delete %s, and the batch is made again", self.prefix,
        record.file, first)
    end
  end
  return records
end

--- Gives each kept input its sample from the batch's old files.
---@private
---@param batch tensa.jobs.Batch
function Store:restore(batch)
  local files = {}
  for at, input in ipairs(batch.inputs) do
    if input.is_kept then
      local record = batch.earlier[at]
      files[record.file] = files[record.file] or tensa.load(self.prefix .. record.file)
      input.sample = parts.sample(files[record.file], record, self.engine.rules)
      input.samples = record.samples
    end
  end
end

---@param batch tensa.jobs.Batch
function Store:write(batch)
  self:restore(batch)
  local joined, records = parts.join(batch, self.engine)
  for number, part in ipairs(joined) do
    for _, record in ipairs(part.records) do
      record.file = batch_name(batch.number, number)
    end
  end
  local lines = {}
  for at, record in ipairs(records) do
    lines[at] = manifest.line(record)
  end
  os.remove(self.prefix .. MANIFEST_FILE) -- stale, if a batch is being made again
  -- The first file says that the batch is done, so it must not outlast any other, and it goes last.
  if joined[2] or exists(self.prefix .. batch_name(batch.number, 2)) then
    os.remove(self:path(batch.number))
  end
  local surplus = math.max(#joined, 1) + 1
  while os.remove(self.prefix .. batch_name(batch.number, surplus)) do
    surplus = surplus + 1
  end
  for number = math.max(#joined, 1), 1, -1 do
    local tensors = joined[number] and joined[number].tensors or {}
    local metadata = { job_sha256 = self.job_id }
    metadata.manifest = number == 1 and table.concat(lines) or nil
    local ok, cause = pcall(tensa.save, self.prefix .. batch_name(batch.number, number), tensors,
      { metadata = metadata })
    parts.free(tensors)
    if not ok then
      error(errors.without("save", cause), 0)
    end
  end
end

--- Writes the manifest if every batch is done. Shards that both find so write the same bytes.
---@param batch_count integer
---@return boolean is_complete
function Store:complete(batch_count)
  for number = batch_count, 1, -1 do
    if not self:has(number) then
      return false
    end
  end
  local path = self.prefix .. MANIFEST_FILE
  local file <close> = errors.within(path, disk.replace, path)
  errors.within(path, file.write, file, self.header)
  for number = 1, batch_count do
    errors.within(path, file.write, file, self:lines(number))
  end
  errors.within(path, file.commit, file)
  return true
end

return { open = open }
