add_lua_module(system)
