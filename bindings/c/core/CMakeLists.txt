add_lua_module(core)
target_compile_definitions(tensa_lua_core PRIVATE TENSA_VERSION="${PROJECT_VERSION}")
