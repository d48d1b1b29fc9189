add_lua_module(avif_file OPTIONAL LINKS tensa_avif)
