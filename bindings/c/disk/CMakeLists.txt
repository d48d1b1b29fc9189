add_lua_module(disk LINKS tensa_npy)
