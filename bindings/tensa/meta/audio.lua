---@meta
-- Audio

---@class tensa.audio.LoadOptions
---@field rate? integer samples per second to resample to; the file's own by default
---@field start? number seconds to pass over
---@field duration? number seconds to read; all the rest by default
---@field mono? boolean `false` gives `{channels, count}` instead of their mean
---@field max_samples? integer the most to accept; by default 2^26, or 512 per byte of the file

---@class tensa.audio.SaveOptions
---@field bits? integer 16 or 24 for integers, or 32 for floats; by default the most of WAV or FLAC

---@class tensa.audio.StftOptions
---@field n_fft? integer samples in a frame; 2048 by default
---@field hop_length? integer samples from one frame to the next; `n_fft // 4` by default
---@field window? tensa.audio.Window `"hann"` by default
---@field center? boolean reflects `n_fft // 2` samples at each end first; true by default

---@alias tensa.audio.Window "hann"|"hamming"|"povey"|"boxcar"|tensa.Tensor|number[]

---@class tensa.audio.MelOptions
---@field rate number samples per second
---@field n_fft? integer 2048 by default
---@field n_mels? integer 128 by default
---@field fmin? number the lowest filter's lower edge in hertz; 0 by default
---@field fmax? number the highest filter's upper edge in hertz; `rate / 2` by default
---@field scale? "slaney"|"htk"|"kaldi" `"slaney"` by default
---@field normalize? boolean `false` gives filters of equal height, not area; Kaldi's always are

---@class tensa.audio.SpectrogramOptions
---@field n_fft? integer 2048 by default
---@field win_length? integer samples in a frame, which zeros lengthen to `n_fft`; that by default
---@field hop_length? integer `win_length // 4` by default
---@field window? tensa.audio.Window `"hann"` by default
---@field periodic? boolean `false` makes a named window symmetric
---@field center? "reflect"|"zeros"|false adds half a frame at each end; the first by default
---@field remove_dc? boolean subtracts each frame's mean
---@field preemphasis? number then subtracts this much of the sample before, within each frame
---@field filters? tensa.Tensor turns bins into bands, as `mel_filters` does

--- Audio, as tensors of `float32` samples: `{count}`, or `{channels, count}`.
---@class tensa.audio
local audio = {}

--- Reads an audio file or a video's sound, whatever its name says.
--- ```lua
--- audio.save("quiet.wav", tensa.zeros { 8000 }, 8000)
--- local samples, rate = audio.load("quiet.wav", { rate = 16000 })
--- print(#samples .. " at " .. rate) --> 16000 at 16000
--- ```
---@param path string
---@param options? tensa.audio.LoadOptions
---@return tensa.Tensor samples
---@return integer rate
function audio.load(path, options) end

--- The same as `load`, for a file's content.
--- ```lua
--- audio.save("click.wav", tensa.tensor { 0, 0.5, 0 }, 8000)
--- local file <close> = assert(io.open("click.wav", "rb"))
--- local samples, rate = audio.decode(file:read "a")
--- print(samples:max() .. " at " .. rate) --> 0.5 at 8000
--- ```
---@param bytes string
---@param options? tensa.audio.LoadOptions
---@return tensa.Tensor samples
---@return integer rate
function audio.decode(bytes, options) end

--- Writes WAV, FLAC, Ogg Vorbis, Opus or MP3, by the path's extension. A failure leaves any old
--- file whole.
--- ```lua
--- audio.save("stereo.flac", tensa.zeros { 2, 16000 }, 16000, { bits = 16 })
--- local part = audio.load("stereo.flac", { start = 0.5, duration = 0.25, mono = false })
--- print(table.concat(part.shape, " ")) --> 2 4000
--- ```
---@param path string
---@param samples tensa.Tensor floats from -1 to 1
---@param rate integer
---@param options? tensa.audio.SaveOptions
function audio.save(path, samples, rate, options) end

--- Changes the sample rate as `load` does, and gives `float32` on the samples' device.
--- ```lua
--- print(#audio.resample(tensa.zeros { 44100 }, 44100, 16000)) --> 16000
--- ```
---@param samples tensa.Tensor
---@param from integer samples per second
---@param to integer
---@return tensa.Tensor
function audio.resample(samples, from, to) end

--- The short-time Fourier transform: `complex64 {n_fft // 2 + 1, frames}`, on the samples' device.
--- ```lua
--- local tone = (tensa.range(0, 15999) * (2 * math.pi * 440 / 16000)):sin()
--- local spectra = audio.stft(tone, { n_fft = 400, hop_length = 160 })
--- local loudest = spectra:abs():mean(2):argmax()
--- print((loudest - 1) * 16000 // 400 .. " Hz") --> 440 Hz
--- ```
---@param samples tensa.Tensor
---@param options? tensa.audio.StftOptions
---@return tensa.Tensor
function audio.stft(samples, options) end

--- The matrix that turns a power spectrum into mel bands: `float32 {n_mels, n_fft // 2 + 1}`.
--- ```lua
--- local filters = audio.mel_filters { rate = 16000, n_fft = 400, n_mels = 80 }
--- print(table.concat(filters.shape, " ")) --> 80 201
--- ```
---@param options tensa.audio.MelOptions
---@return tensa.Tensor
function audio.mel_filters(options) end

--- The power in each bin or band of each frame, as `float32 {bands, frames}`.
--- ```lua
--- local filters = audio.mel_filters { rate = 16000, n_fft = 512, n_mels = 80, scale = "kaldi" }
--- local bands = audio.spectrogram(tensa.zeros { 16000 },
---   { n_fft = 512, win_length = 400, hop_length = 160, center = false, filters = filters })
--- print(table.concat(bands.shape, " ")) --> 80 98
--- ```
---@param samples tensa.Tensor
---@param options? tensa.audio.SpectrogramOptions
---@return tensa.Tensor
function audio.spectrogram(samples, options) end
