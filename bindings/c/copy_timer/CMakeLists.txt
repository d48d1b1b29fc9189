add_lua_module(copy_timer)
