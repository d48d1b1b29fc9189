add_lua_module(tiff_file OPTIONAL LINKS tensa_tiff)
