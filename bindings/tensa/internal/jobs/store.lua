--- The files in a job's folder. Each appears whole or not at all, and a batch is done once its
--- first file is there: that is all the state that resuming and shards need.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local lfs = require "lfs"
local manifest = require "tensa.internal.jobs.manifest"
local rows = require "tensa.internal.jobs.rows"
local sha256 = require "tensa.internal.sha256"
local tensa = require "tensa"

local HEADER_FILE, MANIFEST_FILE = "job.json", "manifest.jsonl"

---@class tensa.jobs.Store
---@field private prefix string the folder, ending in a slash
---@field private header string
---@field private job_id string
---@field private dtype? string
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
  local self = { prefix = prefix, header = header, job_id = job_id, dtype = job.dtype }
  return setmetatable(self, Store)
end

---@param number integer
---@return boolean
function Store:has(number)
  return exists(self.prefix .. batch_name(number, 1))
end

--- The manifest's lines for a batch that is done.
---@param number integer
---@return string
function Store:lines(number)
  local path = self.prefix .. batch_name(number, 1)
  local ok, file = pcall(tensa.open, path)
  if not ok then
    local cause = tostring(file):gsub("^.-open: ", "")
    errors.fail("%s; delete it, and the batch is made again", cause)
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

--- Gives each layout a file of its own, so that ragged results need no padding.
---@param result tensa.jobs.Result
---@return { count: integer, [integer]: tensa.jobs.Piece }[] parts
---@return string lines
local function arrange(result)
  local records, parts, part_of = {}, { { count = 0 } }, {}
  for position, path in ipairs(result.paths) do
    records[position] = { input = path, batch = result.number, error = result.failures[position] }
  end
  for index, piece in ipairs(result.pieces) do
    local layout = rows.layout(piece)
    local number = part_of[layout] or index == 1 and 1 or #parts + 1
    local part = parts[number] or { count = 0 }
    part_of[layout], parts[number], part[#part + 1] = number, part, piece
    for _, position in ipairs(piece.positions) do
      part.count = part.count + 1
      records[position].file, records[position].row = batch_name(result.number, number), part.count
    end
  end
  local lines = {}
  for position, record in ipairs(records) do
    lines[position] = manifest.line(record)
  end
  return parts, table.concat(lines)
end

---@param result tensa.jobs.Result
function Store:write(result)
  os.remove(self.prefix .. MANIFEST_FILE) -- stale, if a batch was deleted to be made again
  local parts, lines = arrange(result)
  local surplus = #parts + 1
  while os.remove(self.prefix .. batch_name(result.number, surplus)) do
    surplus = surplus + 1
  end
  -- The first file says that the batch is done, so it goes last.
  for number = #parts, 1, -1 do
    local part = parts[number]
    local metadata = { job_sha256 = self.job_id, manifest = number == 1 and lines or nil }
    local writer <close> = rows.create(self.prefix .. batch_name(result.number, number),
      part[1] and part[1].tensors or {}, part.count, { dtype = self.dtype, metadata = metadata })
    for _, piece in ipairs(part) do
      writer.append(piece)
    end
    writer.commit()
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
