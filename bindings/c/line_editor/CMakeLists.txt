add_lua_module(line_editor OPTIONAL)
