# A host may call an exported tensor's deleter after lua_close has unloaded the modules.
add_lua_module(embed OPTIONAL RESIDENT SOURCES module.c LINKS tensa_dlpack)

if(NOT TENSA_C_LIBRARY OR NOT TARGET feature::embed)
  return()
endif()

# Installed files name each other by relative paths, so that the prefix may change after the build.
function(path_between from to out)
  get_filename_component(from "${from}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
  get_filename_component(to "${to}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
  file(RELATIVE_PATH path "${from}" "${to}")
  set(${out} "${path}" PARENT_SCOPE)
endfunction()
path_between("${CMAKE_INSTALL_LIBDIR}" "${TENSA_LUA_DIR}" to_lua_dir)
path_between("${CMAKE_INSTALL_LIBDIR}" "${TENSA_LIB_DIR}" to_lib_dir)
path_between("${CMAKE_INSTALL_LIBDIR}" "${CMAKE_INSTALL_INCLUDEDIR}" to_include_dir)

# Like a module, it takes Lua's functions from the host, so that there is only one Lua.
add_library(tensa_public SHARED library.c)
set_target_properties(tensa_public PROPERTIES
  OUTPUT_NAME tensa EXPORT_NAME tensa SOVERSION 1 INSTALL_RPATH ""
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(tensa_public PRIVATE
  TENSA_VERSION="${PROJECT_VERSION}" TO_LUA_DIR="${to_lua_dir}" TO_LIB_DIR="${to_lib_dir}")
target_include_directories(tensa_public PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(tensa_public PRIVATE tensa_headers feature::embed dependency::Lua ${CMAKE_DL_LIBS})
# A host that links Lua statically has to show Lua's functions to the modules.
target_link_options(tensa_public INTERFACE LINKER:--export-dynamic)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tensa-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(tensa.pc.in tensa.pc @ONLY)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tensa")
install(TARGETS tensa_public EXPORT tensa
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES tensa.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT tensa NAMESPACE tensa:: FILE tensa-targets.cmake DESTINATION "${package_dir}")
install(FILES tensa-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/tensa-config-version.cmake"
  DESTINATION "${package_dir}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/tensa.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
