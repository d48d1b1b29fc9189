add_lua_module(console console.c)
target_link_libraries(tensa_lua_console PRIVATE Threads::Threads)

# Not GNU Readline, whose licence would bind everyone who ships tensa.
tensa_find(libedit HEADER histedit.h LIBRARY edit PACKAGE libedit-dev)
if(TARGET dependency::libedit)
  add_lua_module(line_editor line_editor.c)
  target_link_libraries(tensa_lua_line_editor PRIVATE dependency::libedit)
endif()
