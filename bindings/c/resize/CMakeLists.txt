add_lua_module(resize)
