set(io "${PROJECT_SOURCE_DIR}/core/io")

add_library(tensa_atomic_file STATIC "${io}/atomic_file.c")
target_link_libraries(tensa_atomic_file PUBLIC tensa tensa_private_headers)

add_library(tensa_stream STATIC "${io}/stream.c")
target_link_libraries(tensa_stream PUBLIC tensa tensa_private_headers)

add_library(tensa_io STATIC "${io}/npy.c" "${io}/printable.c" "${io}/source.c" "${io}/stored.c")
target_link_libraries(tensa_io PUBLIC tensa_atomic_file tensa_stream)

add_library(tensa_lua_handles STATIC handles.c)
target_link_libraries(tensa_lua_handles PUBLIC tensa_io tensa_lua_support)

add_lua_module(disk disk.c)
target_link_libraries(tensa_lua_disk PRIVATE tensa_lua_handles)
target_compile_definitions(tensa_lua_disk PRIVATE TENSA_VERSION="${PROJECT_VERSION}")

tensa_find(libzip HEADER zip.h LIBRARY zip PACKAGE libzip-dev)
if(TARGET dependency::libzip)
  add_library(tensa_npz STATIC "${io}/npz_read.c" "${io}/npz_write.c")
  target_link_libraries(tensa_npz PUBLIC tensa_io dependency::libzip)
  add_lua_module(npz npz.c)
  target_link_libraries(tensa_lua_npz PRIVATE tensa_npz tensa_lua_handles)
endif()

tensa_find(Jansson HEADER jansson.h LIBRARY jansson PACKAGE libjansson-dev)
if(TARGET dependency::Jansson)
  add_library(tensa_safetensors STATIC "${io}/json_text.c" "${io}/safetensors.c")
  target_link_libraries(tensa_safetensors PUBLIC tensa_io dependency::Jansson)
  add_lua_module(json json.c)
  target_link_libraries(tensa_lua_json PRIVATE tensa_safetensors tensa_lua_handles)
endif()

add_lua_module(process process.c)
target_link_libraries(tensa_lua_process PRIVATE tensa_lua_handles)

tensa_find(libmd HEADER sha2.h LIBRARY md PACKAGE libmd-dev)
if(TARGET dependency::libmd)
  add_lua_module(sha256 sha256.c)
  target_link_libraries(tensa_lua_sha256 PRIVATE dependency::libmd)
endif()

install(PROGRAMS ../bin/tensa DESTINATION "${CMAKE_INSTALL_BINDIR}")

if(TENSA_BUILD_TESTS)
  add_subdirectory("${PROJECT_SOURCE_DIR}/spec/fuzz" fuzz)
endif()
