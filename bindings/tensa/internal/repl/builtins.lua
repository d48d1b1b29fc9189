--- The globals as they were at the start. The REPL's modules take these as their `_ENV`, so that
--- typing `table = {1, 2}` or `type = "cat"` does not end the session.
local builtins = {}
for name, value in pairs(_G) do
  builtins[name] = value
end
return builtins
