add_lua_module(gif_file OPTIONAL LINKS tensa_gif)
