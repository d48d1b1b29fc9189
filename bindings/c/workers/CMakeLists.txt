# A worker that is stuck in a long call is left behind, so its code must stay loaded.
add_lua_module(workers RESIDENT LINKS Threads::Threads)
