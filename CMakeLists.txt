cmake_minimum_required(VERSION 3.18)
project(tensa VERSION 0.1.0 LANGUAGES C)

option(TENSA_WERROR "Treat warnings as errors" OFF)
option(TENSA_BUILD_TESTS "Build the C tests" OFF)

include(GNUInstallDirs)
set(TENSA_LUA_DIR "share/lua/5.4" CACHE STRING "Where Lua sources are installed")
set(TENSA_LIB_DIR "lib/lua/5.4" CACHE STRING "Where compiled Lua modules are installed")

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

# Makes the target dependency::NAME if both the header and the library are there. If they are not,
# names the Debian package, and stops if REQUIRED.
function(tensa_find name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REQUIRED" "HEADER;PACKAGE" "LIBRARY;SUFFIXES")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIXES})
  if(arg_LIBRARY)
    find_library(${name}_LIBRARY NAMES ${arg_LIBRARY})
  endif()
  if(${name}_INCLUDE_DIR AND (${name}_LIBRARY OR NOT arg_LIBRARY))
    add_library(dependency::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(dependency::${name} INTERFACE "${${name}_INCLUDE_DIR}")
    target_link_libraries(dependency::${name} INTERFACE ${${name}_LIBRARY})
  elseif(arg_REQUIRED)
    message(FATAL_ERROR "tensa needs ${name}: install the package ${arg_PACKAGE}")
  else()
    message(STATUS "Building without ${name} (package ${arg_PACKAGE})")
  endif()
endfunction()

find_package(Threads REQUIRED)
add_subdirectory(core)
add_subdirectory(bindings)
if(TENSA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(spec/c)
  add_subdirectory(spec/kernels)
endif()
