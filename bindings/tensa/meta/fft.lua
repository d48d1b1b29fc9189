---@meta
-- Fourier transforms

---@class tensa.fft.Options
---@field n? integer the signal's length, to which the input is cut or padded with zeros
---@field norm? "backward"|"ortho"|"forward" the direction that divides by `n`; `"ortho"` shares it

--- Discrete Fourier transforms of any length, along one axis.
---@class tensa.fft
local fft = {}

--- The spectrum of a signal.
--- ```lua
--- print(tensa.fft.fft(tensa.tensor { 1, 2, 3, 4 }))
--- --> {10.0+0.0i, -2.0+2.0i, -2.0+0.0i, -2.0-2.0i}
--- --> {4} complex64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.fft.Options the last by default
---@param options? tensa.fft.Options
---@return tensa.Tensor
function fft.fft(t, axis, options) end

--- The signal of a spectrum.
--- ```lua
--- print(tensa.fft.ifft(tensa.tensor { 4, 0, 0, 0 }):real())
--- --> {1.0, 1.0, 1.0, 1.0}
--- --> {4} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.fft.Options the last by default
---@param options? tensa.fft.Options
---@return tensa.Tensor
function fft.ifft(t, axis, options) end

--- The first `n // 2 + 1` frequencies of a real signal, which the others mirror.
--- ```lua
--- print(tensa.fft.rfft(tensa.tensor { 1, 2, 3, 4 }))
--- --> {10.0+0.0i, -2.0+2.0i, -2.0+0.0i}
--- --> {3} complex64 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.fft.Options the last by default
---@param options? tensa.fft.Options
---@return tensa.Tensor
function fft.rfft(t, axis, options) end

--- The real signal of such frequencies. Its length is even unless `n` is given.
--- ```lua
--- print(tensa.fft.irfft(tensa.fft.rfft(tensa.tensor { 1, 2, 3, 4 })))
--- --> {1.0, 2.0, 3.0, 4.0}
--- --> {4} float32 on cpu
--- ```
---@param t tensa.Tensor
---@param axis? integer|tensa.fft.Options the last by default
---@param options? tensa.fft.Options
---@return tensa.Tensor
function fft.irfft(t, axis, options) end
