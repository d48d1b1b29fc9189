add_lua_module(sha256 OPTIONAL)
