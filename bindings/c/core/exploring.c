// The methods describe and show, which are written in Lua and loaded on first use.
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/module.h"

// Loads a method that is written in Lua, and calls it on everything that is on the stack.
static int call_module(lua_State *L, const char *name) {
  check_tensor(L, 1, "the tensor");
  push_lua_module(L, name);
  return call_in_own_name(L);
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
