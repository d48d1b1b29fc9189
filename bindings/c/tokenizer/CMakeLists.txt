add_lua_module(tokenizer OPTIONAL RESIDENT LINKS tensa_text)
