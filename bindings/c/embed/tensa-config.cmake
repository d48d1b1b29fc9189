# Defines tensa::tensa. The host links a Lua 5.4 of its own choice.
include("${CMAKE_CURRENT_LIST_DIR}/tensa-targets.cmake")
