add_lua_module(csv LINKS tensa_csv)
