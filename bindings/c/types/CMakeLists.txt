add_lua_module(types)
