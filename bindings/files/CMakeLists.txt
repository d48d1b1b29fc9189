set(io "${PROJECT_SOURCE_DIR}/core/io")

add_library(tensa_atomic_file STATIC "${io}/atomic_file.c")
target_link_libraries(tensa_atomic_file PUBLIC tensa tensa_private_headers)

add_library(tensa_io STATIC "${io}/npy.c" "${io}/source.c" "${io}/stored.c")
target_link_libraries(tensa_io PUBLIC tensa_atomic_file)

add_library(tensa_lua_handles STATIC handles.c)
target_link_libraries(tensa_lua_handles PUBLIC tensa_io tensa_lua_support)

add_lua_module(disk disk.c)
target_link_libraries(tensa_lua_disk PRIVATE tensa_lua_handles)
target_compile_definitions(tensa_lua_disk PRIVATE TENSA_VERSION="${PROJECT_VERSION}")
