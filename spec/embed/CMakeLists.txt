# Hosts that use only the public C API. scripts/test-install tries them against an installed tree.
if(NOT TARGET tensa_public)
  return()
endif()

set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
set(example "${PROJECT_SOURCE_DIR}/scripts/examples/embed")

function(add_host name source)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE
    tensa_public feature::embed dependency::LuaLibrary Threads::Threads)
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 ENVIRONMENT
    "LUA_PATH_5_4=${TENSA_STAGE}/?.lua\;${TENSA_STAGE}/?/init.lua;LUA_CPATH_5_4=${TENSA_STAGE}/?.so")
endfunction()

add_host(embed_lending lending_test.c)
add_host(embed_taking taking_test.c)
add_host(embed_example "${example}/host.c" "${example}/prepare.lua")
file(READ example_output.txt expected)
set_tests_properties(embed_example PROPERTIES PASS_REGULAR_EXPRESSION "^${expected}$")
