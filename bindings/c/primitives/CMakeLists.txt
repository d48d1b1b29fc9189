add_lua_module(primitives)
