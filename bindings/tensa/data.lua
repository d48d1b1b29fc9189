--- Declared and documented in meta/data.lua.
local errors = require "tensa.internal.errors"

---@type tensa.data
local data = {}
data.map = errors.public("data.map", require "tensa.internal.data.map".run)
data.loader = errors.public("data.loader", (require "tensa.internal.data.loader"))
data.tar = errors.public("data.tar", require "tensa.internal.data.shards".stream)
data.folder = errors.public("data.folder", function(path, options)
  return require "tensa.internal.data.folder" (path, options) -- the others need no LuaFileSystem
end)

return data
