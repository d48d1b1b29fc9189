# The C tests, and the programs and libraries that the specs and scripts/sanitize run tensa in.
tensa_find(Random123 REQUIRED HEADER Random123/philox.h PACKAGE librandom123-dev)
tensa_find(LuaLibrary REQUIRED HEADER lauxlib.h SUFFIXES ${TENSA_LUA_NAMES}
  LIBRARY ${TENSA_LUA_NAMES} PACKAGE liblua${TENSA_LUA_VERSION}-dev)

# These run from the build tree, and are never installed.
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(random_test random_test.c)
target_link_libraries(random_test PRIVATE tensa dependency::Random123)

add_executable(quota_test quota_test.c "${PROJECT_SOURCE_DIR}/core/base/quota.c")
target_link_libraries(quota_test PRIVATE tensa_headers Threads::Threads m)
add_test(NAME quota COMMAND quota_test)

add_executable(pool_test pool_test.c)
target_link_libraries(pool_test PRIVATE tensa Threads::Threads)
add_test(NAME pool COMMAND pool_test)
set_tests_properties(pool PROPERTIES TIMEOUT 600)

add_executable(threaded_host threaded_host.c)
target_link_libraries(threaded_host PRIVATE dependency::LuaLibrary Threads::Threads)

foreach(device cpu opencl)
  add_test(NAME random_${device} COMMAND random_test ${device})
  add_test(NAME threaded_host_${device}
    COMMAND threaded_host "${CMAKE_CURRENT_SOURCE_DIR}/threaded_work.lua" ${device})
  set_tests_properties(threaded_host_${device} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "LUA_PATH_5_4=${TENSA_STAGE}/?.lua\;${TENSA_STAGE}/?/init.lua;LUA_CPATH_5_4=${TENSA_STAGE}/?.so")
endforeach()

add_executable(lua_host lua_host.c)
set_target_properties(lua_host PROPERTIES OUTPUT_NAME lua5.4 RUNTIME_OUTPUT_DIRECTORY bin)
target_link_libraries(lua_host PRIVATE dependency::LuaLibrary)

add_executable(rig lua_host.c rig/device_work.c rig/host_memory.c rig/module.c rig/refusals.c)
set_target_properties(rig PROPERTIES OUTPUT_NAME rigged_lua ENABLE_EXPORTS ON)
target_include_directories(rig PRIVATE "${OpenCL_INCLUDE_DIR}")
target_link_libraries(rig PRIVATE dependency::LuaLibrary Threads::Threads ${CMAKE_DL_LIBS})
# Its malloc is called while a sanitizer is still starting.
target_compile_options(rig PRIVATE -fno-sanitize=all)
