cmake_minimum_required(VERSION 3.18)

# CMake's own messages for these two name no package.
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC} AND NOT CMAKE_TOOLCHAIN_FILE)
  find_program(TENSA_ANY_COMPILER NAMES cc gcc clang)
  if(NOT TENSA_ANY_COMPILER)
    list(APPEND missing_tools gcc libc6-dev)
  endif()
endif()
if(CMAKE_GENERATOR STREQUAL "Unix Makefiles")
  find_program(CMAKE_MAKE_PROGRAM NAMES gmake make)
  if(NOT CMAKE_MAKE_PROGRAM)
    list(APPEND missing_tools make)
  endif()
endif()
if(missing_tools)
  list(JOIN missing_tools " " missing_tools)
  message(FATAL_ERROR "tensa needs build tools. On Debian or Ubuntu:\n  apt install ${missing_tools}")
endif()

# LuaRocks needs the version in the rockspec's name, so everything else takes it from there.
file(GLOB rockspec CONFIGURE_DEPENDS rockspec/tensa-*.rockspec)
string(REGEX REPLACE ".*/tensa-([0-9.]+)-[0-9]+\\.rockspec$" "\\1" version "${rockspec}")
project(tensa VERSION ${version} LANGUAGES C)

option(TENSA_WERROR "Treat warnings as errors" OFF)
option(TENSA_BUILD_TESTS "Build the C tests" OFF)
option(TENSA_C_LIBRARY "Build and install the library for programs that embed tensa" ON)

include(GNUInstallDirs)
set(TENSA_LUA_VERSION 5.4 CACHE STRING "The Lua to build for: 5.4 or 5.5")
if(NOT TENSA_LUA_VERSION MATCHES "^5\\.[45]$")
  message(FATAL_ERROR "tensa needs Lua 5.4 or 5.5, not ${TENSA_LUA_VERSION}")
endif()
set(TENSA_LUA_DIR "share/lua/${TENSA_LUA_VERSION}" CACHE STRING "Where Lua sources are installed")
set(TENSA_LIB_DIR "lib/lua/${TENSA_LUA_VERSION}" CACHE STRING "Where compiled Lua modules are installed")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the installed layout, so that build/lua works as a module path.
set(TENSA_STAGE "${PROJECT_BINARY_DIR}/lua")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${TENSA_STAGE}/tensa/internal")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")

add_compile_definitions(_GNU_SOURCE)
# A fused multiply-add rounds once where tensa promises two roundings.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${TENSA_WERROR}>:-Werror>)

# GCC copies a tensor's struct with `rep movs`, which takes longer to start than memcpy to finish.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mstringop-strategy=libcall HAS_STRINGOP_STRATEGY)
add_compile_options($<$<BOOL:${HAS_STRINGOP_STRATEGY}>:-mstringop-strategy=libcall>)

find_package(Threads REQUIRED)
include(core/dependencies.cmake)
include(core/features.cmake)

# Reads every folder below this one that has a CMakeLists.txt. Their order does not matter.
function(add_every_subdirectory)
  file(GLOB list_files CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list_file IN LISTS list_files)
    get_filename_component(folder "${list_file}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(bindings)
if(TENSA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(spec/c)
  add_subdirectory(spec/embed)
  add_subdirectory(spec/opencl)
  add_subdirectory(spec/kernels)
  add_subdirectory(spec/fuzz)
endif()

report_missing(optional WARNING "Leaving out the parts of tensa that need")
report_missing(required FATAL_ERROR "tensa needs")
