add_subdirectory(c)

file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tensa/*.lua)
foreach(source IN LISTS lua_sources)
  configure_file(${source} "${TENSA_STAGE}/${source}" COPYONLY)
endforeach()
install(DIRECTORY tensa DESTINATION "${TENSA_LUA_DIR}" FILES_MATCHING PATTERN "*.lua")

# The command's first line names its interpreter.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bin/tensa)
file(READ bin/tensa command)
string(REPLACE "env lua5.4" "env lua${TENSA_LUA_VERSION}" command "${command}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tensa" "${command}")
install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/tensa" DESTINATION "${CMAKE_INSTALL_BINDIR}")

get_property(feature_rows GLOBAL PROPERTY feature_rows)
set(feature_list "${TENSA_STAGE}/tensa/internal/feature_list.lua")
file(GENERATE OUTPUT "${feature_list}"
  CONTENT "-- Written by the build from core/features.cmake.\nreturn {\n${feature_rows}}\n")
install(FILES "${feature_list}" DESTINATION "${TENSA_LUA_DIR}/tensa/internal")
