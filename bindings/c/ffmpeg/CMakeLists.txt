# FFmpeg keeps the address of the module's log function.
add_lua_module(ffmpeg OPTIONAL RESIDENT LINKS tensa_video_codecs)
