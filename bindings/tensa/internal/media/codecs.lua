--- Defers the modules for image and audio files, and the libraries behind them, until first use.
local errors = require "tensa.internal.errors"

local PACKAGES = {
  image = "libjpeg-dev libpng-dev libwebp-dev libexif-dev",
  audio = "libsndfile1-dev libmpg123-dev libogg-dev libsoxr-dev",
}

local codecs = {}

--- Raises in a build without the libraries, and says what to install.
---@param media "image"|"audio"
---@return table
function codecs.load(media)
  return errors.require_optional(("tensa.internal.%s_file"):format(media), media .. " files",
    PACKAGES[media])
end

local function raise_at_caller(ok, ...)
  if not ok then
    error((...), 2)
  end
  return ...
end

--- The public function `media.key`, which loads the compiled one at its first call.
---@param media "image"|"audio"
---@param key string
---@return function
function codecs.deferred(media, key)
  local compiled ---@type any
  return function(...)
    if not compiled then
      local loaded, module = pcall(codecs.load, media)
      compiled = loaded and module[key] or error(("%s.%s: %s"):format(media, key, module), 2)
    end
    return raise_at_caller(pcall(compiled, ...))
  end
end

return codecs
