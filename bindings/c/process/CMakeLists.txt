add_lua_module(process)
