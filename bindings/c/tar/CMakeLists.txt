add_lua_module(tar OPTIONAL RESIDENT LINKS tensa_io)
