--- A job's inputs. They are gathered once into a temporary file, so that their number and digest
--- are known before the work starts, and neither a long list nor a changing folder is a problem.
local walk = require "tensa.internal.data.walk"
local Spool = require "tensa.internal.jobs.spool"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local lfs = require "lfs"
local read_list = require "tensa.internal.jobs.list"
local shards = require "tensa.internal.data.shards"
local sha256 = features.load "sha256"

---@class tensa.jobs.Selection
---@field paths string[] files and folders
---@field lists string[] files of paths
---@field medium? tensa.internal.Medium what to take from folders; by default, every file
---@field output string never taken from a folder, and nor is its manifest

--- A file, a line, or a sample of a tar shard. The rest is filled in as it is worked on.
---@class tensa.jobs.Input
---@field path string
---@field index? integer the sample's position in its shard, or that of the line's first byte
---@field key? string the sample's, or the line's number
---@field is_kept? boolean its row from an earlier run is still right
---@field stamps table<string, string> of the files that its row was made from, by path
---@field sample? table<string, tensa.Tensor>
---@field samples? integer the length of a clip
---@field error? string

---@class tensa.jobs.Batch
---@field number integer
---@field inputs tensa.jobs.Input[]
---@field earlier? tensa.jobs.Record[] if it is being made again

---@alias tensa.jobs.Tally { count: integer, digest: any }

---@class tensa.jobs.Inputs
---@field all tensa.jobs.Tally
---@field by_extension tensa.jobs.Tally without the files that FIRST_EXTENSIONS leaves out
---@field chosen tensa.jobs.Tally one of those two
---@field skipped integer files in folders that are not of the medium
---@field first_skipped? string
---@field first_relative? string the first file whose path depends on the working folder
---@field package lines? tensa.jobs.Lines if each line of a file is an input
---@field private spool tensa.jobs.Spool
---@field private shard? { reader: tensa.data.ShardReader, path: string, index: integer }
local Inputs = {}
Inputs.__index = Inputs

-- A job that tensa 0.1 started took only these from folders, and its batches are cut accordingly.
local FIRST_EXTENSIONS = {
  images = " jpg jpeg jpe jfif png webp ",
  audio = " wav wave rf64 flac mp3 ogg oga opus ",
}
local ENTRY = "s4s4jB" -- the path, the key, the index or 0, and whether `by_extension` has it

---@param path string
---@param key? string
---@param index? integer
---@param is_by_extension boolean
function Inputs:add(path, key, index, is_by_extension)
  self.spool:add(ENTRY:pack(path, key or "", index or 0, is_by_extension and 1 or 0))
  for _, tally in ipairs { self.all, is_by_extension and self.by_extension or nil } do
    tally.count = tally.count + 1
    tally.digest:add(path):add(key and "\0" .. key .. "\0" or "\0")
  end
end

--- Where a shard is damaged, the rest of it is one more input, which will fail in the same way.
---@param path string
---@param is_by_extension boolean
function Inputs:add_file(path, is_by_extension)
  if not self.first_relative and not path:find "^/" and lfs.attributes(path, "mode") == "file" then
    self.first_relative = path
  end
  if self.lines then
    return self.lines:list(path, function(key, index) self:add(path, key, index, true) end)
  elseif not shards.is_shard(path) then
    return self:add(path, nil, nil, is_by_extension)
  end
  features.load "tar"
  local reader <close> = shards.open { path }
  for index = 1, math.maxinteger do
    local ok, sample = pcall(reader.next, reader, true)
    if not ok and errors.is_lack_of_memory(sample) then
      error(sample, 0)
    elseif sample then
      self:add(path, ok and sample.key or nil, index, is_by_extension)
    end
    if not (ok and sample) then
      return
    end
  end
end

---@param selection tensa.jobs.Selection
---@return tensa.jobs.Inputs
local function gather(selection)
  local self = setmetatable({
    all = { count = 0, digest = sha256() }, by_extension = { count = 0, digest = sha256() },
    skipped = 0, spool = Spool.new(), lines = selection.medium and selection.medium.lines,
  }, Inputs)
  local medium = selection.medium
  local function add_if_wanted(path, is_broken)
    if not medium or self.lines and self.lines:takes(path) then
      self:add_file(path, true)
    elseif not self.lines
      and (is_broken or shards.is_shard(path) or medium.kinds[walk.medium(path)]) then
      local extensions = FIRST_EXTENSIONS[medium.noun] or ""
      self:add_file(path, extensions:find(" " .. walk.extension(path) .. " ", 1, true) ~= nil)
    else
      self.skipped, self.first_skipped = self.skipped + 1, self.first_skipped or path
    end
  end

  local barred, missing = {}, {}
  for _, own in ipairs { selection.output, selection.output .. ".manifest.jsonl" } do
    barred[walk.identify(own) or ""] = true
  end
  for _, path in ipairs(selection.paths) do
    local mode, cause = lfs.attributes(path, "mode")
    missing[#missing + 1] = cause
    if mode == "directory" then
      walk.files(path, add_if_wanted, barred)
    else
      self:add_file(path, true)
    end
  end
  for _, list in ipairs(selection.lists) do
    read_list(list, function(path) self:add_file(path, true) end)
  end
  -- A slip of the hand must not start a job that the corrected command would then be refused.
  if self.all.count == #missing and missing[1] then
    error(missing[1], 0)
  end
  self.chosen = self.all
  return self
end

--- May be called once.
---@param size integer
---@return fun(): tensa.jobs.Batch?
function Inputs:batches(size)
  local next_entry, number, left = self.spool:drain(), 0, self.chosen.count
  return function()
    local inputs = {}
    while #inputs < math.min(size, left) do
      local path, key, index, is_by_extension = ENTRY:unpack(next_entry() --[[@as string]])
      if self.chosen == self.all or is_by_extension == 1 then
        inputs[#inputs + 1] = {
          path = path, key = key ~= "" and key or nil, index = index > 0 and index or nil,
        }
      end
    end
    number, left = number + 1, left - #inputs
    return inputs[1] and { number = number, inputs = inputs }
  end
end

--- Shards are read forwards, passing over the samples that are not asked for.
---@private
---@param input tensa.jobs.Input
---@return table<string, string>
function Inputs:read_sample(input)
  local shard = self.shard
  if not shard or shard.path ~= input.path or shard.index >= input.index then
    local _ <close> = shard and shard.reader
    shard = { reader = shards.open { input.path }, path = input.path, index = 0 }
  end
  self.shard = nil
  local sample
  while shard.index < input.index do
    shard.index = shard.index + 1
    sample = shard.reader:next(shard.index < input.index)
  end
  self.shard = shard
  return sample and sample.key == input.key and sample or error("the shard has changed", 0)
end

--- What a worker is given for an input; nil if that has failed already.
---@param input tensa.jobs.Input
---@return string|table<string, string>|nil
function Inputs:item(input)
  if not input.index and not self.lines then
    return input.path
  end
  local ok, result = pcall(self.lines and self.lines.read or self.read_sample, self.lines or self,
    input)
  if ok then
    return result
  elseif errors.is_lack_of_memory(result) then
    error(result, 0)
  end
  input.error = errors.without(input.path, result)
  return nil
end

return { gather = gather }
