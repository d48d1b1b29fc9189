// Assembles the module that bindings/tensa/init.lua publishes.
#include "core/module.h"

static void set_lists(lua_State *L, const binding *const *lists) {
  for (; *lists; lists++) set_bindings(L, *lists);
}

static void set_group(lua_State *L, const char *name, const binding *functions) {
  lua_newtable(L);
  set_bindings(L, functions);
  lua_setfield(L, -2, name);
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
  push_lua_module(L, "tensa.internal.format");
  lua_setfield(L, LUA_REGISTRYINDEX, FORMAT_KEY);

  define_type(L, TENSOR_TYPE, tensor_metamethods);
  set_lists(L, (const binding *[]){index_metamethods, operator_metamethods, NULL});
  define_fuse_types(L);
  define_index_types(L);
  define_random_types(L);

  luaL_getsubtable(L, LUA_REGISTRYINDEX, METHODS_KEY);
  set_lists(L,
            (const binding *[]){shape_methods, element_methods, index_methods, device_methods,
                                arithmetic_methods, reduction_methods, join_methods, axis_methods,
                                pick_methods, composed_methods, exploring_methods, NULL});
  set_op_methods(L);
  define_fields(L);

  lua_newtable(L);
  copy_methods(L, lua_gettop(L) - 1, lua_gettop(L));
  set_lists(L, (const binding *[]){creation_functions, device_functions, join_functions,
                                   fuse_functions, index_functions, random_functions,
                                   composed_functions, NULL});
  set_group(L, "tf", tf_functions);
  set_group(L, "linalg", linalg_functions);
  set_group(L, "fft", fft_functions);
  lua_pushliteral(L, TENSA_VERSION);
  lua_setfield(L, -2, "version");
  return 1;
}
