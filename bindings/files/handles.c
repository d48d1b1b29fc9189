#include "files/handles.h"

#include "support/collector.h"
#include "support/values.h"

void check_cause(lua_State *L, tensa_status status) {
  if (status == TENSA_OK) return;
  lua_pushstring(L, tensa_last_error());
  lua_error(L);
}

bool should_try_again(lua_State *L, tensa_status status) {
  if (status == TENSA_NO_MEMORY && collect_fully(L)) return true;
  check_cause(L, status);
  return false;
}

void define_handle(lua_State *L, const char *name, const binding *methods) {
  define_type(L, name, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_getfield(L, -1, "close");
  lua_setfield(L, -2, "__close");
  lua_getfield(L, -1, "close");
  lua_setfield(L, -2, "__gc");
  lua_pop(L, 1);
}

void push_entry(lua_State *L, const stored_tensor *stored) {
  int64_t bytes = 0;
  check_cause(L, stored_bytes(stored, &bytes));
  lua_createtable(L, 0, 6);
  lua_pushstring(L, tensa_dtypes[stored->dtype].name);
  lua_setfield(L, -2, "dtype");
  push_integers(L, stored->shape.size, stored->shape.ndim);
  lua_setfield(L, -2, "shape");
  lua_pushinteger(L, bytes);
  lua_setfield(L, -2, "bytes");
  lua_pushinteger(L, tensa_dtypes[stored->dtype].size);
  lua_setfield(L, -2, "element_bytes");
}

stored_tensor check_entry(lua_State *L, int index) {
  stored_tensor stored = {0};
  int top = lua_gettop(L);
  lua_getfield(L, index, "dtype");
  stored.dtype = check_dtype(L, top + 1);
  lua_getfield(L, index, "shape");
  check_shape(L, top + 2, &stored.shape);
  lua_settop(L, top);
  return stored;
}
