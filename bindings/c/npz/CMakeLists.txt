add_lua_module(npz OPTIONAL LINKS tensa_npz)
