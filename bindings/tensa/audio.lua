--- Declared and documented in meta/audio.lua.
local errors = require "tensa.internal.errors"
local on_first_use = require "tensa.internal.media.on_first_use"

---@type tensa.audio
local audio = {}
audio.stft = errors.public("audio.stft", (require "tensa.internal.audio.stft"))
audio.mel_filters = errors.public("audio.mel_filters", (require "tensa.internal.audio.mel_filters"))

on_first_use(audio, {
  owner = "audio",
  name = "tensa.internal.audio_file",
  functions = { load = true },
  packages = "libsndfile1-dev libmpg123-dev libogg-dev libsoxr-dev",
})

return audio
