--- Declared and documented in meta/preprocess.lua.
local build = require "tensa.internal.preprocess.build"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local families = require "tensa.internal.preprocess.families"

---@type tensa.preprocess
local preprocess = {}
preprocess.from_config = errors.public("preprocess.from_config", build.from_config)
preprocess.preset = errors.public("preprocess.preset", build.preset)

preprocess.register = errors.public("preprocess.register", function(name, recipe)
  checks.expect(type(name) == "string" and name:find "^[%w_-]+$", "the name",
    "made of letters, digits, - and _", name)
  checks.expect(type(recipe) == "function", "the recipe", "a function", recipe)
  families.register(name, recipe)
end)

return preprocess
