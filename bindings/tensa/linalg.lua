--- Declared and documented in meta/linalg.lua.
return require "tensa".linalg
