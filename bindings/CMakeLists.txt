add_subdirectory(c)

file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tensa/*.lua)
foreach(source IN LISTS lua_sources)
  configure_file(${source} "${TENSA_STAGE}/${source}" COPYONLY)
endforeach()
install(DIRECTORY tensa DESTINATION "${TENSA_LUA_DIR}" FILES_MATCHING PATTERN "*.lua")
install(PROGRAMS bin/tensa DESTINATION "${CMAKE_INSTALL_BINDIR}")

get_property(feature_rows GLOBAL PROPERTY feature_rows)
set(feature_list "${TENSA_STAGE}/tensa/internal/feature_list.lua")
file(GENERATE OUTPUT "${feature_list}"
  CONTENT "-- Written by the build from core/features.cmake.\nreturn {\n${feature_rows}}\n")
install(FILES "${feature_list}" DESTINATION "${TENSA_LUA_DIR}/tensa/internal")
