// The module tensa.internal.types: the core's own checks of devices, dtypes and tensors, for the
// functions that are written in Lua.
#include <string.h>

#include "support/arguments.h"

static int device_id(lua_State *L) {
  lua_pushstring(L, tensa_device_id(check_device(L, 1)));
  return 1;
}

static int is_float(lua_State *L) {
  lua_pushboolean(L, tensa_dtypes[check_dtype(L, 1)].kind == TENSA_KIND_FLOAT);
  return 1;
}

static int is_freed(lua_State *L) {
  const tensa_tensor *handle = to_handle(L, 1);
  lua_pushboolean(L, handle && !handle->storage);
  return 1;
}

// A CPU tensor whose elements the caller must fill.
static int unfilled(lua_State *L) {
  tensa_shape shape;
  check_shape(L, 1, &shape);
  tensa_dtype dtype = check_dtype(L, 2);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_empty(&shape, dtype, tensa_cpu(), out));
  return 1;
}

// Compares strings by their bytes, where Lua's < follows the locale.
static int precedes(lua_State *L) {
  size_t left_length = 0, right_length = 0;
  const char *left = luaL_checklstring(L, 1, &left_length);
  const char *right = luaL_checklstring(L, 2, &right_length);
  int order = memcmp(left, right, left_length < right_length ? left_length : right_length);
  lua_pushboolean(L, order == 0 ? left_length < right_length : order < 0);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_types(lua_State *L);

int luaopen_tensa_internal_types(lua_State *L) {
  static const binding functions[] = {
      {"device_id", device_id, 0}, {"is_float", is_float, 0}, {"is_freed", is_freed, 0},
      {"unfilled", unfilled, 0},   {"precedes", precedes, 0}, {0},
  };
  return open_private_module(L, functions);
}
