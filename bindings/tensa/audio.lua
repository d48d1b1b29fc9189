local errors = require "tensa.internal.errors"
local on_first_use = require "tensa.internal.media.on_first_use"

---@class tensa.audio.LoadOptions
---@field rate? integer samples per second to resample to; the file's own by default

---@class tensa.audio.StftOptions
---@field n_fft? integer samples in a frame; 2048 by default
---@field hop_length? integer samples from one frame to the next; `n_fft // 4` by default
---@field window? "hann"|"hamming"|"boxcar"|tensa.Tensor|number[] `"hann"` by default
---@field center? boolean reflects `n_fft // 2` samples at each end first; true by default

---@class tensa.audio.MelOptions
---@field rate number samples per second
---@field n_fft? integer 2048 by default
---@field n_mels? integer 128 by default
---@field fmin? number the lowest filter's lower edge in hertz; 0 by default
---@field fmax? number the highest filter's upper edge in hertz; `rate / 2` by default

--- Sound, as tensors of mono `float32` samples.
---@class tensa.audio
--- Reads a WAV, FLAC, Ogg or MP3 file, whatever its name says. Returns the samples and their rate.
---@field load fun(path: string, options?: tensa.audio.LoadOptions): tensa.Tensor, integer
local audio = {}

--- The short-time Fourier transform: `complex64 {n_fft // 2 + 1, frames}`, on the samples' device.
---@type fun(samples: tensa.Tensor, options?: tensa.audio.StftOptions): tensa.Tensor
audio.stft = errors.public("audio.stft", (require "tensa.internal.audio.stft"))

--- The matrix that turns a power spectrum into mel bands: `float32 {n_mels, n_fft // 2 + 1}`.
---@type fun(options: tensa.audio.MelOptions): tensa.Tensor
audio.mel_filters = errors.public("audio.mel_filters", (require "tensa.internal.audio.mel_filters"))

on_first_use(audio, {
  owner = "audio",
  name = "tensa.internal.audio_file",
  functions = { load = true },
  packages = "libsndfile1-dev libmpg123-dev libogg-dev libsoxr-dev",
})

return audio
