// The methods describe and show, which are written in Lua and loaded on first use.
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/module.h"

// Loads a method that is written in Lua, and calls it on everything that is on the stack.
static int call_module(lua_State *L, const char *name) {
  check_tensor(L, 1, "the tensor");
  lua_getglobal(L, "require");
  lua_pushstring(L, name);
  lua_call(L, 1, 1);
  lua_insert(L, 1);
  if (lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) != LUA_OK)
    raise_error(L, "%s", luaL_tolstring(L, -1, NULL));
  return lua_gettop(L);
}

static int describe(lua_State *L) {
  take_arguments(L, 1);
  return call_module(L, "tensa.internal.describe");
}

// Lua cannot ask whether its output is a terminal, or how large.
static int show(lua_State *L) {
  take_arguments(L, 1);
  struct winsize window;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) {
    lua_pushinteger(L, window.ws_col);
    lua_pushinteger(L, window.ws_row);
  }
  return call_module(L, "tensa.internal.show.draw");
}

const binding exploring_methods[] = {{"describe", describe, 0}, {"show", show, 0}, {0}};
