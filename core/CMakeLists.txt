add_library(tensa_headers INTERFACE)
target_include_directories(tensa_headers INTERFACE . include)

# The engine. Only tensa's own modules link to it; the public libtensa is in bindings/c/embed.
add_library(tensa SHARED)
set_target_properties(tensa PROPERTIES OUTPUT_NAME tensa-internal)
target_link_libraries(tensa PUBLIC tensa_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
# The pool's threads outlive any Lua state, so their code must never be unloaded.
target_link_options(tensa PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
install(TARGETS tensa LIBRARY DESTINATION "${TENSA_LIB_DIR}/tensa/internal")

# Makes the calling folder's sources the part tensa_NAME of the engine, which uses the libraries
# that follow.
function(add_engine_part name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(tensa_${name} OBJECT ${sources})
  target_link_libraries(tensa_${name} PUBLIC tensa_headers ${ARGN})
  # Calls between the engine's own functions need no indirection.
  target_compile_options(tensa_${name} PRIVATE -fno-semantic-interposition -fno-plt)
  target_link_libraries(tensa PRIVATE tensa_${name})
endfunction()

# Makes the static library tensa_NAME for modules to link, unless its FEATURE is missing. Its SOURCES
# are by default those of the calling folder.
function(add_core_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FEATURE" "SOURCES;LINKS")
  if(arg_FEATURE AND NOT TARGET feature::${arg_FEATURE})
    return()
  elseif(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.c)
  endif()
  list(TRANSFORM arg_FEATURE PREPEND feature::)
  add_library(tensa_${name} STATIC ${arg_SOURCES})
  target_link_libraries(tensa_${name} PUBLIC tensa ${arg_LINKS} ${arg_FEATURE})
endfunction()

add_every_subdirectory()
