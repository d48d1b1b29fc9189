--- WebDataset shards: tar archives in which the files of a sample are next to each other, and share
--- their path up to the first dot of their names.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"

local shards = {}

local LARGEST_MEMBER, MOST_SHARDS = 1 << 31, 1000000
local ENDINGS = { ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst" }

---@param path string
---@return boolean
function shards.is_shard(path)
  for _, ending in ipairs(ENDINGS) do
    if path:sub(-#ending):lower() == ending then
      return true
    end
  end
  return false
end

---@class tensa.data.ShardReader
---@field private paths string[]
---@field private at integer in `paths`
---@field private archive any
---@field private member? { key: string, extension: string } the one that is next to be read
local Reader = {}
Reader.__index = Reader

--- Moves to the next member that is part of a sample. Hidden files, which macOS adds, are not.
---@private
function Reader:advance()
  self.member = nil
  for name, size, kind in self.archive.next, self.archive do
    local path = name:gsub("^%./", "")
    if kind ~= "folder" and not ("/" .. path):find "/%.[^/]*$" and not path:find "^__MACOSX/" then
      if kind == "link" or size > LARGEST_MEMBER then
        errors.fail("the member %s is %s", errors.show(name), kind == "link"
          and "a link; make the archive with tar --dereference --hard-dereference"
          or ("larger than %d bytes"):format(LARGEST_MEMBER))
      end
      local folder, file = path:match "^(.*/)(.*)$"
      local stem, extension = (file or path):match "^([^.]*)%.?(.*)$"
      self.member = { key = (folder or "") .. stem, extension = extension:lower() }
      return
    end
  end
end

---@private
---@param skips_bytes? boolean
---@return table<string, string>?
function Reader:read_sample(skips_bytes)
  if not self.archive then
    self.archive = features.load "tar".open(self.paths[self.at])
    self:advance()
  end
  local sample = self.member and { key = self.member.key }
  while sample and self.member and self.member.key == sample.key do
    local extension = self.member.extension
    if sample[extension] then
      errors.fail("the sample %s would have %s twice", errors.show(sample.key),
        errors.show(extension))
    end
    sample[extension] = skips_bytes and "" or self.archive:read()
    self:advance()
  end
  return sample
end

---@param skips_bytes? boolean gives the members as empty strings
---@return table<string, string>? sample
function Reader:next(skips_bytes)
  while self.paths[self.at] do
    local sample = errors.within(self.paths[self.at], self.read_sample, self, skips_bytes)
    if sample then
      return sample
    end
    self.archive:close()
    self.archive, self.at = nil, self.at + 1
  end
end

function Reader:close()
  self.at = #self.paths + 1
  if self.archive then
    self.archive:close()
  end
end
Reader.__close = Reader.close

---@param paths string[]
---@param random? tensa.Generator shuffles the shards
---@return tensa.data.ShardReader
function shards.open(paths, random)
  local ordered = random and random:permutation(#paths):to_table() or {} --[[@as any[] ]]
  for at = 1, #paths do
    ordered[at] = paths[ordered[at] or at]
  end
  return setmetatable({ paths = ordered, at = 1 }, Reader)
end

--- "train-{000..002}.tar" stands for three paths.
---@param pattern string
---@param paths string[]
local function expand(pattern, paths)
  local before, first, last, after = pattern:match "^(.-){(%d+)%.%.(%d+)}(.*)$"
  if not before then
    paths[#paths + 1] = pattern
    return
  end
  local count = tonumber(last) - tonumber(first) + 1
  for number = tonumber(first), tonumber(last) do
    if count > MOST_SHARDS or #paths >= MOST_SHARDS then
      errors.fail("there are more than %d shards", MOST_SHARDS)
    end
    local digits = tostring(number)
    expand(before .. ("0"):rep(#first - #digits) .. digits .. after, paths)
  end
end

--- What `data.tar` returns. A `for` loop calls it with nil first, which starts it afresh.
shards.Stream = {
  __name = "tensa.shards",
  __call = errors.public("data.tar", function(self, _, previous)
    if previous == nil then
      local _ <close> = self.reader
      self.reader = shards.open(self.paths)
    end
    return self.reader:next()
  end),
}

---@param value any
---@return boolean
function shards.is_stream(value)
  return getmetatable(value) == shards.Stream
end

---@param patterns any
---@return table
function shards.stream(patterns)
  local paths = {}
  for _, pattern in ipairs(type(patterns) == "table" and patterns or { patterns or false }) do
    checks.expect(type(pattern) == "string", "the shards", "a path or a list of them", pattern)
    expand(pattern, paths)
  end
  if #paths == 0 then
    errors.fail "there are no shards"
  end
  features.load "tar"
  for _, path in ipairs(paths) do
    if not require "tensa.internal.disk".exists(path) then
      errors.fail("%s: no such file", path)
    end
  end
  return setmetatable({ paths = paths }, shards.Stream)
end

return shards
