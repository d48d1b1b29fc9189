// A tensor's fields, its lifetime, and the metamethods that are neither indexing nor arithmetic.
#include <string.h>

#include "core/module.h"
#include "support/collector.h"

static const char *const fields[] = {"shape", "strides", "ndim", "size", "dtype", "device", NULL};
enum { SHAPE, STRIDES, NDIM, SIZE, DTYPE, DEVICE };

// Fields share the table of methods, as numbers, so that one lookup finds either.
void define_fields(lua_State *L) {
  for (int field = 0; fields[field]; field++) {
    lua_pushinteger(L, field);
    lua_setfield(L, -2, fields[field]);
  }
}

enum { LONGEST_NAME = 24 };

static size_t edit_distance(const char *a, const char *b) {
  size_t length = strlen(b), row[LONGEST_NAME + 1];
  if (length > LONGEST_NAME) return length;
  for (size_t j = 0; j <= length; j++) row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t replace = diagonal + (*a != b[j - 1]),
             insert_or_delete = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
      diagonal = row[j];
      row[j] = replace < insert_or_delete ? replace : insert_or_delete;
    }
  }
  return row[length];
}

static void reject_foreign_name(lua_State *L) {
  push_lua_module(L, "tensa.internal.foreign_names");
  lua_getfield(L, -1, "advice");
  lua_pushvalue(L, 2);
  lua_call(L, 1, 1);
  const char *advice = lua_tostring(L, -1);
  if (advice)
    raise_error(L, "a tensor has no field or method %s; write %s", describe_value(L, 2), advice);
}

static _Noreturn void reject_member(lua_State *L) {
  reject_foreign_name(L);
  const char *key = lua_tostring(L, 2), *closest = NULL;
  size_t least = strlen(key) / 3 + 1;
  for (lua_pushnil(L); lua_next(L, METHODS_UPVALUE); lua_pop(L, 1)) {
    const char *name = lua_tostring(L, -2);
    size_t distance = edit_distance(name, key);
    if (distance > least || (closest && distance == least && strcmp(name, closest) > 0)) continue;
    least = distance;
    closest = name;
  }
  const char *given = describe_value(L, 2);
  if (closest)
    raise_error(L, "a tensor has no field or method %s; did you mean \"%s\"?", given, closest);
  raise_error(L,
              "a tensor has no field or method %s; the fields are shape, strides, ndim, size, "
              "dtype and device",
              given);
}

int push_field(lua_State *L, const tensa_shape *shape, const int64_t *strides, tensa_dtype dtype,
               const tensa_device *device) {
  if (lua_isnil(L, -1)) reject_member(L);
  if (!shape) raise_error(L, "the tensor has been freed");
  switch (lua_tointeger(L, -1)) {
    case SHAPE: push_integers(L, shape->size, shape->ndim); break;
    case STRIDES:
      if (!strides) raise_error(L, "cannot be fused: a tracer has no strides");
      push_integers(L, strides, shape->ndim);
      break;
    case NDIM: lua_pushinteger(L, shape->ndim); break;
    case SIZE: lua_pushinteger(L, tensa_element_count(shape)); break;
    case DTYPE: lua_pushstring(L, tensa_dtypes[dtype].name); break;
    default: lua_pushstring(L, tensa_device_id(device));
  }
  return 1;
}

int release_handle(lua_State *L) {
  tensa_tensor *handle = to_handle(L, 1);
  if (!handle) raise_expected(L, 1, "the tensor", "a tensor");
  free_handle(L, handle);
  return 0;
}

// Scripts cannot reach the metatable, so only Lua calls this, and only with a tensor.
static int finalize(lua_State *L) {
  finalize_handle(L, lua_touserdata(L, 1));
  collector_of(L)->handles--;
  return 0;
}

static int length(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  if (tensor->shape.ndim == 0) raise_error(L, "a tensor with no axes has no length");
  lua_pushinteger(L, tensor->shape.size[0]);
  return 1;
}

static int reject_order(lua_State *L) {
  raise_error(
      L, "Lua's <, <=, > and >= can only give a boolean; use lt, le, gt or ge to compare elements");
}

// The layout is written in Lua, in tensa/internal/format.lua.
static int to_string(lua_State *L) {
  const tensa_tensor *handle = to_handle(L, 1);
  if (handle && !handle->storage) {
    lua_pushliteral(L, "freed tensor");
    return 1;
  }
  lua_getfield(L, LUA_REGISTRYINDEX, FORMAT_KEY);
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

const binding tensor_metamethods[] = {
    {"free.__gc", finalize, 0},
    {"free.__close", release_handle, 0},
    {"#.__len", length, 0},
    {"compare.__lt", reject_order, 0},
    {"compare.__le", reject_order, 0},
    {"tostring.__tostring", to_string, 0},
    {0},
};
