#include "support/file_handles.h"

#include "support/values.h"

void push_entry(lua_State *L, const stored_tensor *stored) {
  int64_t bytes = 0;
  check_status(L, stored_bytes(stored, &bytes));
  lua_createtable(L, 0, 6);
  lua_pushstring(L, tensa_dtypes[stored->dtype].name);
  lua_setfield(L, -2, "dtype");
  push_integers(L, stored->shape.size, stored->shape.ndim);
  lua_setfield(L, -2, "shape");
  lua_pushinteger(L, bytes);
  lua_setfield(L, -2, "bytes");
  lua_pushinteger(L, stored_element_bytes(stored));
  lua_setfield(L, -2, "element_bytes");
  if (stored->dtype != TENSA_STRING) return;
  lua_pushboolean(L, stored->is_utf32);
  lua_setfield(L, -2, "is_utf32");
}

stored_tensor check_entry_type(lua_State *L, int index) {
  stored_tensor stored = {0};
  int top = lua_gettop(L);
  lua_getfield(L, index, "dtype");
  stored.dtype = check_dtype(L, top + 1);
  if (stored.dtype == TENSA_STRING) {
    stored.string_bytes = positive_option(L, index, "element_bytes", 0);
    stored.is_utf32 = boolean_option(L, index, "is_utf32", false);
  }
  lua_settop(L, top);
  return stored;
}

stored_tensor check_entry(lua_State *L, int index) {
  stored_tensor stored = check_entry_type(L, index);
  lua_getfield(L, index, "shape");
  check_shape(L, lua_gettop(L), &stored.shape);
  lua_pop(L, 1);
  return stored;
}
