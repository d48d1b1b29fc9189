// Reading and writing elements as Lua values.
#include <limits.h>

#include "core/module.h"
#include "tensa/copy.h"

static int64_t check_element_offset(lua_State *L, const tensa_tensor *tensor, int count) {
  if (count != tensor->shape.ndim)
    raise_error(L, "shape %s needs %d positions, got %d", tensa_shape_text(&tensor->shape).text,
                tensor->shape.ndim, count < 0 ? 0 : count);
  int64_t offset = tensor->offset;
  for (int axis = 0; axis < count; axis++) {
    int64_t position = check_integer(L, axis + 2, "a position");
    int64_t size = tensor->shape.size[axis];
    if (position >= 1 && position <= size)
      position--;
    else
      check_status(L, tensa_resolve_position(position, TENSA_FROM_ONE, axis, size, &position));
    offset += position * tensor->strides[axis];
  }
  return offset;
}

static int get(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  return push_element(L, tensor, check_element_offset(L, tensor, lua_gettop(L) - 1));
}

static int set(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  int64_t offset = check_element_offset(L, tensor, lua_gettop(L) - 2);
  tensa_scalar value = check_element(L, lua_gettop(L), "the value");
  RUN(L, tensa_set(tensor, offset, value));
  lua_settop(L, 1);
  return 1;
}

static int item(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  if (tensa_element_count(&tensor->shape) != 1)
    raise_error(L, "the tensor must have one element, but has shape %s",
                tensa_shape_text(&tensor->shape).text);
  return push_element(L, tensor, tensor->offset);
}

static void push_table_entry(lua_State *L, tensa_scalar value) {
  if (value.kind != TENSA_KIND_COMPLEX) {
    push_scalar(L, value);
    return;
  }
  lua_createtable(L, 0, 2);
  push_scalar(L, value);
  lua_setfield(L, -3, "im");
  lua_setfield(L, -2, "re");
}

// Advances `element` over the row-major elements that it reads.
// NOLINTNEXTLINE(misc-no-recursion)
static void push_nested(lua_State *L, const tensa_tensor *tensor, int axis, const char **element) {
  if (axis == tensor->shape.ndim) {
    push_table_entry(L, tensa_scalar_load(tensor->dtype, *element));
    *element += tensa_dtypes[tensor->dtype].size;
    return;
  }
  int length = (int)tensor->shape.size[axis];
  lua_createtable(L, length, 0);
  for (int at = 0; at < length; at++) {
    push_nested(L, tensor, axis + 1, element);
    lua_rawseti(L, -2, at + 1);
  }
}

static int to_table(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  int64_t entries = 1;
  for (int axis = 0; axis < tensor->shape.ndim; axis++)
    if ((entries *= tensor->shape.size[axis]) > INT_MAX)
      raise_error(L, "shape %s is too large for a table", tensa_shape_text(&tensor->shape).text);
  luaL_checkstack(L, TENSA_MAX_RANK + 8, NULL);
  tensa_tensor *copy = push_on_host(L, tensor);
  const char *element = tensa_host_data(copy);
  push_nested(L, copy, 0, &element);
  tensa_release(copy);
  return 1;
}

static int to_bytes(lua_State *L) {
  take_arguments(L, 1);
  if (check_self(L)->dtype == TENSA_STRING)
    raise_error(L, "strings have no fixed size in bytes; use to_table");
  tensa_tensor *copy = push_on_host(L, check_self(L));
  lua_pushlstring(L, tensa_host_data(copy),
                  (size_t)(tensa_element_count(&copy->shape) * tensa_dtypes[copy->dtype].size));
  tensa_release(copy);
  return 1;
}

const binding element_methods[] = {
    {"get", get, 0},           {"set", set, 0},           {"item", item, 0},
    {"to_table", to_table, 0}, {"to_bytes", to_bytes, 0}, {0},
};
