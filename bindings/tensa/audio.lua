--- Declared and documented in meta/audio.lua.
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"

---@type tensa.audio
local audio = {}
audio.load = features.deferred("audio_file", "audio.load")
audio.decode = features.deferred("audio_file", "audio.decode")
audio.save = features.deferred("audio_file", "audio.save")
audio.resample = features.deferred("audio_file", "audio.resample")
audio.stft = errors.public("audio.stft", (require "tensa.internal.audio.stft"))
audio.spectrogram = errors.public("audio.spectrogram", (require "tensa.internal.audio.spectrogram"))
audio.mel_filters = errors.public("audio.mel_filters", (require "tensa.internal.audio.mel_filters"))

return audio
