add_lua_module(fourier OPTIONAL LINKS tensa_signal)
