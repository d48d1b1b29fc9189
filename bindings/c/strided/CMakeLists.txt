add_lua_module(strided)
