add_lua_module(signatures LINKS tensa_io)
