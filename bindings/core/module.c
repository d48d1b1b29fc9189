// Assembles the module that bindings/tensa/init.lua publishes.
#include "core/module.h"

#include <sys/ioctl.h>
#include <unistd.h>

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

static const binding exploring_methods[] = {{"describe", describe, 0}, {"show", show, 0}, {0}};

static void set_lists(lua_State *L, const binding *const *lists) {
  for (; *lists; lists++) set_bindings(L, *lists);
}

static void copy_methods(lua_State *L, int methods, int module) {
  for (lua_pushnil(L); lua_next(L, methods); lua_pop(L, 1)) {
    if (!lua_isfunction(L, -1)) continue;
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, module);
  }
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_core(lua_State *L);

int luaopen_tensa_internal_core(lua_State *L) {
  luaL_checkversion(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "tensa.internal.format");
  lua_call(L, 1, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, FORMAT_KEY);

  define_type(L, TENSOR_TYPE, tensor_metamethods);
  set_lists(L, (const binding *[]){index_metamethods, operator_metamethods, NULL});
  define_fuse_types(L);
  define_index_types(L);
  define_random_types(L);

  luaL_getsubtable(L, LUA_REGISTRYINDEX, METHODS_KEY);
  set_lists(L, (const binding *[]){shape_methods, element_methods, index_methods, device_methods,
                                   arithmetic_methods, reduction_methods, join_methods,
                                   axis_methods, exploring_methods, NULL});
  set_op_methods(L);
  define_fields(L);

  lua_newtable(L);
  copy_methods(L, lua_gettop(L) - 1, lua_gettop(L));
  set_lists(L, (const binding *[]){creation_functions, device_functions, join_functions,
                                   fuse_functions, index_functions, random_functions, NULL});
  lua_newtable(L);
  set_bindings(L, tf_functions);
  lua_setfield(L, -2, "tf");
  return 1;
}
