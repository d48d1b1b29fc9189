add_lua_module(paths)
