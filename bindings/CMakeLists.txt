# Modules take Lua's functions from the program that loads them, so only the headers are needed.
tensa_find(Lua REQUIRED HEADER lauxlib.h SUFFIXES lua5.4 lua54 lua-5.4 PACKAGE liblua5.4-dev)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(tensa_lua_support STATIC ${support_sources})
target_include_directories(tensa_lua_support PUBLIC .)
target_compile_options(tensa_lua_support PUBLIC -fno-plt)
target_link_libraries(tensa_lua_support PUBLIC tensa dependency::Lua)

# Builds the Lua module tensa.internal.NAME from the sources that follow.
function(add_lua_module name)
  add_library(tensa_lua_${name} MODULE ${ARGN})
  set_target_properties(tensa_lua_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(tensa_lua_${name} PRIVATE tensa_lua_support)
  install(TARGETS tensa_lua_${name} LIBRARY DESTINATION "${TENSA_LIB_DIR}/tensa/internal")
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
add_lua_module(core ${core_sources})

# Files, media and embedding: each module is built if its libraries are found.
file(GLOB optional_modules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS optional_modules)
  get_filename_component(folder "${list_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tensa/*.lua)
foreach(source IN LISTS lua_sources)
  configure_file(${source} "${TENSA_STAGE}/${source}" COPYONLY)
endforeach()
install(DIRECTORY tensa DESTINATION "${TENSA_LUA_DIR}" FILES_MATCHING PATTERN "*.lua")
