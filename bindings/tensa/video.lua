--- Declared and documented in meta/video.lua.
local features = require "tensa.internal.features"

---@type tensa.video
local video = {}
video.load = features.deferred("ffmpeg", "video.load")
video.decode = features.deferred("ffmpeg", "video.decode")

return video
