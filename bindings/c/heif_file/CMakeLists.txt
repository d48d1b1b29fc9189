# libheif is set up once for the process, so it stays loaded.
add_lua_module(heif_file OPTIONAL RESIDENT LINKS tensa_heif)
