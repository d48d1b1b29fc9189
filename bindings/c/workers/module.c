// The module tensa.internal.workers.
#include "workers/worker.h"

static int can_share(lua_State *L) {
  lua_pushboolean(L, is_shareable(L, 1));
  return 1;
}

static int goes_as_it_is(lua_State *L) {
  lua_pushboolean(L, is_plain(L, 1));
  return 1;
}

// The function that tensa.fuse was given, or nothing if the argument is not one that it made.
static int fused_function(lua_State *L) {
  bool is_binding =
      lua_iscfunction(L, 1) && lua_getupvalue(L, 1, 1) && lua_rawequal(L, -1, COLLECTOR_UPVALUE);
  return is_binding && lua_getupvalue(L, 1, BINDING_UPVALUES + 1) && lua_isfunction(L, -1);
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_workers(lua_State *L);

int luaopen_tensa_internal_workers(lua_State *L) {
  static const binding functions[] = {
      {"new_pool", new_pool, 0},
      {"can_share", can_share, 0},
      {"is_plain", goes_as_it_is, 0},
      {"fused_function", fused_function, 0},
      {0},
  };
  define_message_type(L);
  define_pool_type(L);
  open_private_module(L, functions);
  open_private_module(L, worker_functions);
  lua_setfield(L, -2, "inside");
  return 1;
}
