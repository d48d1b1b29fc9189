add_lua_module(console LINKS Threads::Threads)
