local on_first_use = require "tensa.internal.media.on_first_use"

---@class tensa.audio.LoadOptions
---@field rate? integer samples per second to resample to; the file's own by default

--- Sound, as tensors of mono `float32` samples.
---@class tensa.audio
--- Reads a WAV, FLAC, Ogg or MP3 file, whatever its name says. Returns the samples and their rate.
---@field load fun(path: string, options?: tensa.audio.LoadOptions): tensa.Tensor, integer
local audio = {}

on_first_use(audio, {
  owner = "audio",
  name = "tensa.internal.audio_file",
  functions = { load = true },
  packages = "libsndfile1-dev libmpg123-dev libogg-dev libsoxr-dev",
})

return audio
