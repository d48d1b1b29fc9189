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

--- Opens a file that starts as its format does, and hands it to `read`, whose result then owns it.
---@generic T
---@param path string
---@param extension string
---@param pattern string
---@param read fun(file: tensa.files.Input): T
---@return T
function content.open(path, extension, pattern, read)
  local file = disk.open(path)
  return errors.closing_on_failure(file, function()
    if not file:read_start(signatures.head_size):find(pattern) then
      errors.fail("not a %s file: it is %s", extension, content.describe(file))
    end
    return read(file)
  end)
end

return content
