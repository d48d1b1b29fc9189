cmake_minimum_required(VERSION 3.18)
project(host LANGUAGES C)

find_package(tensa 0.1 REQUIRED)
find_package(Lua 5.4 EXACT REQUIRED)
find_package(dlpack REQUIRED)

add_executable(host host.c)
target_include_directories(host PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(host PRIVATE tensa::tensa dlpack::dlpack ${LUA_LIBRARIES})
