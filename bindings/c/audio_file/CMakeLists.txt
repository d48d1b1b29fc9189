# soxr brings libgomp, which allocates a CPU set as it is loaded and never frees it. If the module
# were unloaded with its Lua state, each state would leak one.
add_lua_module(audio_file OPTIONAL RESIDENT LINKS tensa_audio_codecs)
