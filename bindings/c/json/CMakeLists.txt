add_lua_module(json OPTIONAL LINKS tensa_safetensors)
