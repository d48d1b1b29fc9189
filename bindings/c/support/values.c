#include "support/values.h"

#include <string.h>

#include "tensa/copy.h"
#include "tensa/strings.h"

bool is_packed_length(lua_State *L, int64_t length) {
  return lua_type(L, -2) == LUA_TSTRING && strcmp(lua_tostring(L, -2), "n") == 0 &&
         lua_isinteger(L, -1) && lua_tointeger(L, -1) == length;
}

static bool to_complex(lua_State *L, int index, tensa_scalar *out) {
  *out = (tensa_scalar){.kind = TENSA_KIND_COMPLEX};
  index = lua_absindex(L, index);
  int parts = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), parts++) {
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    bool is_real = strcmp(key, "re") == 0;
    if ((!is_real && strcmp(key, "im") != 0) || lua_type(L, -1) != LUA_TNUMBER) {
      lua_pop(L, 2);
      return false;
    }
    *(is_real ? &out->real : &out->imag) = lua_tonumber(L, -1);
  }
  return parts > 0;
}

bool to_scalar(lua_State *L, int index, tensa_scalar *out) {
  switch (lua_type(L, index)) {
    case LUA_TNUMBER:
      *out = lua_isinteger(L, index) ? tensa_integer(lua_tointeger(L, index))
                                     : tensa_real(lua_tonumber(L, index));
      return true;
    case LUA_TBOOLEAN:
      *out = (tensa_scalar){.kind = TENSA_KIND_BOOL, .integer = lua_toboolean(L, index)};
      return true;
    case LUA_TTABLE: return to_complex(L, index, out);
    default: return false;
  }
}

tensa_scalar check_scalar(lua_State *L, int index, const char *what) {
  tensa_scalar value;
  if (!to_scalar(L, index, &value)) raise_expected(L, index, what, "a number or a boolean");
  return value;
}

bool to_element(lua_State *L, int index, tensa_scalar *out) {
  if (lua_type(L, index) != LUA_TSTRING) return to_scalar(L, index, out);
  *out = tensa_string_scalar(lua_tostring(L, index), lua_rawlen(L, index));
  return true;
}

tensa_scalar check_element(lua_State *L, int index, const char *what) {
  tensa_scalar value;
  if (!to_element(L, index, &value))
    raise_expected(L, index, what, "a number, a boolean or a string");
  return value;
}

int push_scalar(lua_State *L, tensa_scalar value) {
  switch (value.kind) {
    case TENSA_KIND_BOOL: lua_pushboolean(L, (int)value.integer); return 1;
    case TENSA_KIND_INTEGER: lua_pushinteger(L, value.integer); return 1;
    case TENSA_KIND_FLOAT: lua_pushnumber(L, value.real); return 1;
    case TENSA_KIND_STRING: lua_pushlstring(L, value.bytes, value.length); return 1;
    default:
      lua_pushnumber(L, value.real);
      lua_pushnumber(L, value.imag);
      return 2;
  }
}

// Making room may run a finalizer that frees the tensor, or let another thread assign to it.
static void push_string_element(lua_State *L, const tensa_tensor *tensor, int64_t offset) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  size_t capacity = 0, length = TENSA_LONGEST_INLINE;
  while (length > capacity) {
    capacity = length;
    char *bytes = luaL_prepbuffsize(&text, capacity);
    if (!tensor->storage) raise_error(L, "the tensor has been freed");
    length = tensa_get_string(tensor, offset, bytes, capacity);
  }
  luaL_pushresultsize(&text, length);
}

int push_element(lua_State *L, const tensa_tensor *tensor, int64_t offset) {
  if (tensor->dtype == TENSA_STRING) {
    push_string_element(L, tensor, offset);
    return 1;
  }
  tensa_scalar value;
  check_status(L, tensa_get(tensor, offset, &value));
  return push_scalar(L, value);
}

tensa_tensor *push_on_host(lua_State *L, const tensa_tensor *tensor) {
  tensa_tensor *copy = push_tensor(L);
  if (tensor->dtype == TENSA_STRING)
    RUN(L, tensa_clone(tensor, copy)); // see tensa/strings.h
  else if (tensa_device_of(tensor) == tensa_cpu())
    RUN(L, tensa_contiguous(tensor, copy));
  else
    RUN(L, tensa_to_device(tensor, tensa_cpu(), copy));
  if (!tensor->storage) raise_error(L, "the tensor has been freed");
  return copy;
}

void unwrap_element(lua_State *L) {
  tensa_tensor *tensor = check_tensor(L, -1, "the result");
  if (tensa_dtypes[tensor->dtype].kind == TENSA_KIND_COMPLEX) return;
  push_element(L, tensor, tensor->offset);
  tensa_release(tensor);
  lua_remove(L, -2);
}

void push_integers(lua_State *L, const int64_t *values, int count) {
  lua_createtable(L, count, 0);
  for (int at = 0; at < count; at++) {
    lua_pushinteger(L, values[at]);
    lua_rawseti(L, -2, at + 1);
  }
}
