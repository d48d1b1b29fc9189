add_lua_module(resize resize.c resizing.c)
