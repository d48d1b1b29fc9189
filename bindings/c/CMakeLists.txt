# Builds the Lua module tensa.internal.NAME, unless it is a feature whose libraries are missing. Its
# SOURCES are by default those of the calling folder. A RESIDENT module is never unloaded.
function(add_lua_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL;RESIDENT" "" "SOURCES;LINKS")
  if(arg_OPTIONAL AND NOT TARGET feature::${name})
    return()
  elseif(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.c)
  endif()
  add_library(tensa_lua_${name} MODULE ${arg_SOURCES})
  set_target_properties(tensa_lua_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(tensa_lua_${name} PRIVATE
    tensa_lua_support ${arg_LINKS} $<TARGET_NAME_IF_EXISTS:feature::${name}>)
  target_link_options(tensa_lua_${name} PRIVATE "$<$<BOOL:${arg_RESIDENT}>:LINKER:-z,nodelete>")
  install(TARGETS tensa_lua_${name} LIBRARY DESTINATION "${TENSA_LIB_DIR}/tensa/internal")
endfunction()

add_every_subdirectory()
