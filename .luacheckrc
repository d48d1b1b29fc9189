std = "lua54"
max_line_length = 100
files["spec"] = { std = "+busted" }
-- Declarations for editors: their functions have no bodies.
files["bindings/tensa/meta"] = { unused = false, ignore = { "241" } }
