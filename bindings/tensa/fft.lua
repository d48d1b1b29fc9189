--- Declared and documented in meta/fft.lua.
return require "tensa".fft
