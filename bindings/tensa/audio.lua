--- Declared and documented in meta/audio.lua.
local codecs = require "tensa.internal.media.codecs"
local errors = require "tensa.internal.errors"

---@type tensa.audio
local audio = {}
audio.load = codecs.deferred("audio", "load")
audio.stft = errors.public("audio.stft", (require "tensa.internal.audio.stft"))
audio.mel_filters = errors.public("audio.mel_filters", (require "tensa.internal.audio.mel_filters"))

return audio
