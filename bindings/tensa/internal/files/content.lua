--- Checks a file's first bytes, in order to say what a mislabelled one really is.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local signatures = require "tensa.internal.signatures"

local content = {}

local LOADERS = { image = "image.load", audio = "audio.load", video = "video.load" }

---@param file tensa.files.Input
---@return string
function content.describe(file)
  local description, medium = signatures.identify(file:read_start(signatures.head_size))
  return medium and ("%s; %s is for those"):format(description, LOADERS[medium]) or description
end

--- Plain text has no signature, and may start like any short one: "BMI,age" is no BMP image.
---@param file tensa.files.Input
---@return boolean
function content.is_binary_or_markup(file)
  local start = file:read_start(signatures.head_size)
  local description = signatures.identify(start)
  if start:find "[\0-\8]" or start:find "^\x89" or start:find "^\xff\xd8" then
    return not (description:find "UTF%-16" or description:find "unknown")
  end
  local has_names_in_brackets = start:find "^<[%w_ ]+>[,;|\t]" -- as price histories do
  local has_tag = not has_names_in_brackets and start:find "^%s*<[!?%a]"
  return (has_tag or description:find "JSON" or description:find "LFS") ~= nil
end

--- Opens a file that starts as its format does, and hands it to `read`, whose result then owns it.
---@generic T
---@param path string
---@param label string
---@param patterns string[] for the ways in which it can start
---@param read fun(file: tensa.files.Input): T
---@return T
function content.open(path, label, patterns, read)
  local file = disk.open(path)
  return errors.closing_on_failure(file, function()
    local start = file:read_start(signatures.head_size)
    for _, pattern in ipairs(patterns) do
      if start:find(pattern) then
        return read(file)
      end
    end
    errors.fail("not a %s file: it is %s", label, content.describe(file))
  end)
end

return content
