rockspec_format = "3.0"
package = "tensa"
version = "0.2.0-1"

-- `luarocks make` builds the checkout that it runs in. To install or pack from git, write a copy
-- of this file with the repository's address, as docs/install.md shows.
source = { url = "git+file://." }

description = {
  summary = "A tensor runtime for Lua 5.4 and 5.5, with CPU and OpenCL kernels",
  license = "MIT",
}

supported_platforms = { "linux" }

-- CMake looks for the system libraries, and names the package of any that is missing.
dependencies = { "lua >= 5.4, < 5.6" }

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    TENSA_LUA_DIR = "$(LUADIR)",
    TENSA_LIB_DIR = "$(LIBDIR)",
    TENSA_C_LIBRARY = "OFF", -- a tree of rocks has no place for headers and libraries
    Lua_INCLUDE_DIR = "$(LUA_INCDIR)",
  },
  copy_directories = {},
}
