--- Declared and documented in meta/json.lua.
return require "tensa".json
