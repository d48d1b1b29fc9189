#include "support/arguments.h"

#include <string.h>

#include "support/values.h"

void reject_extra_arguments(lua_State *L, int count, int last) {
  for (int extra = last; extra > count; extra--)
    if (!lua_isnil(L, extra))
      raise_error(L, "takes at most %d argument%s, got %d", count, count == 1 ? "" : "s", extra);
}

void fit_arguments(lua_State *L, int count) {
  reject_extra_arguments(L, count, lua_gettop(L));
  lua_settop(L, count);
}

static int find_name(lua_State *L, int index, const char *const *names) {
  if (lua_type(L, index) != LUA_TSTRING) return -1;
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  for (int at = 0; names[at]; at++)
    if (strlen(names[at]) == length && strcmp(names[at], text) == 0) return at;
  return -1;
}

static const char *push_names(lua_State *L, const char *const *names) {
  luaL_Buffer list;
  luaL_buffinit(L, &list);
  for (int at = 0; names[at]; at++) {
    if (at > 0) luaL_addstring(&list, ", ");
    luaL_addstring(&list, names[at]);
  }
  luaL_pushresult(&list);
  return lua_tostring(L, -1);
}

// Complex numbers and the results of table.pack have string keys too.
static bool is_options(lua_State *L, int index) {
  tensa_scalar unused;
  if (!lua_istable(L, index) || lua_rawlen(L, index) > 0 || to_scalar(L, index, &unused))
    return false;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || is_packed_length(L, 0)) continue;
    lua_pop(L, 2);
    return true;
  }
  return false;
}

void take_options(lua_State *L, int position, const char *const *names) {
  int given = lua_gettop(L);
  take_arguments(L, position);
  if (given > 1 && given < position && is_options(L, given)) lua_rotate(L, given, -1);
  if (lua_isnil(L, position)) return;
  if (!lua_istable(L, position)) raise_expected(L, position, "the options", "a table");
  for (lua_pushnil(L); lua_next(L, position); lua_pop(L, 1)) {
    if (find_name(L, -2, names) >= 0) continue;
    bool names_axis = find_name(L, -2, (const char *const[]){"axis", "axes", "dim", NULL}) >= 0;
    const char *key = describe_value(L, -2);
    if (names_axis)
      raise_error(L, "%s is not an option; an axis is an argument, counted from 1, as in x:sum(1)",
                  key);
    raise_error(L, "unknown option %s; the options are %s", key, push_names(L, names));
  }
}

bool push_option(lua_State *L, int options, const char *name) {
  if (!lua_istable(L, options)) return false;
  lua_pushstring(L, name);
  if (lua_rawget(L, options) != LUA_TNIL) return true;
  lua_pop(L, 1);
  return false;
}

bool boolean_option(lua_State *L, int options, const char *name, bool otherwise) {
  if (!push_option(L, options, name)) return otherwise;
  if (!lua_isboolean(L, -1)) raise_expected(L, -1, name, "a boolean");
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

int64_t integer_option(lua_State *L, int options, const char *name, int64_t otherwise) {
  if (!push_option(L, options, name)) return otherwise;
  int64_t value = check_integer(L, -1, name);
  lua_pop(L, 1);
  return value;
}

int64_t positive_option(lua_State *L, int options, const char *name, int64_t otherwise) {
  if (!push_option(L, options, name)) return otherwise;
  int64_t value = check_integer(L, -1, name);
  if (value < 1) raise_expected(L, -1, name, "positive");
  lua_pop(L, 1);
  return value;
}

int choice_option(lua_State *L, int options, const char *name, const char *const *choices) {
  if (!push_option(L, options, name)) return 0;
  int choice = check_choice(L, -1, name, choices);
  lua_pop(L, 1);
  return choice;
}

double number_option(lua_State *L, int options, const char *name, double otherwise) {
  if (!push_option(L, options, name)) return otherwise;
  double value = check_number(L, -1, name);
  lua_pop(L, 1);
  return value;
}

int check_choice(lua_State *L, int index, const char *what, const char *const *choices) {
  int found = find_name(L, index, choices);
  if (found >= 0) return found;
  const char *given = describe_value(L, index);
  raise_error(L, "%s must be one of %s, got %s", what, push_names(L, choices), given);
}

double check_number(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) raise_expected(L, index, what, "a number");
  return lua_tonumber(L, index);
}

const char *check_text(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING) raise_expected(L, index, what, "a string");
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  if (strlen(text) != length) raise_error(L, "%s contains a zero byte", what);
  return text;
}

tensa_dtype check_dtype(lua_State *L, int index) {
  tensa_dtype dtype = TENSA_BOOL;
  check_status(L, tensa_dtype_named(check_text(L, index, "the dtype"), &dtype));
  return dtype;
}

tensa_dtype optional_dtype(lua_State *L, int index, tensa_dtype otherwise) {
  return lua_isnoneornil(L, index) ? otherwise : check_dtype(L, index);
}

tensa_device *check_device(lua_State *L, int index) {
  tensa_device *device = NULL;
  check_status(L, tensa_device_named(check_text(L, index, "the device"), &device));
  return device;
}

tensa_device *optional_device(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? tensa_cpu() : check_device(L, index);
}

int64_t check_list(lua_State *L, int index, const char *what) {
  if (!lua_istable(L, index)) raise_expected(L, index, what, "a list");
  index = lua_absindex(L, index);
  int64_t length = (int64_t)lua_rawlen(L, index), count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (list_position(L, length) >= 0)
      count++;
    else if (!is_packed_length(L, length))
      raise_error(L, "%s must be a list without holes or names, but has the key %s", what,
                  describe_value(L, -2));
  }
  if (count != length) raise_error(L, "%s has a hole (a nil entry)", what);
  return length;
}

static void check_capacity(lua_State *L, const char *what, int64_t count, int capacity) {
  if (count > capacity)
    raise_error(L, "%s has %I entries; the limit is %d", what, (lua_Integer)count, capacity);
}

static int64_t check_entry(lua_State *L, int index, const char *what, int position) {
  if (lua_isinteger(L, index)) return lua_tointeger(L, index);
  index = lua_absindex(L, index);
  int64_t value = check_integer(L, index, lua_pushfstring(L, "entry %d of %s", position + 1, what));
  lua_pop(L, 1);
  return value;
}

static int integers_of_tensor(lua_State *L, int index, const char *what, int64_t *values,
                              int capacity) {
  const tensa_tensor *tensor = check_tensor(L, index, what);
  if (tensor->shape.ndim != 1 || (tensor->dtype != TENSA_INT32 && tensor->dtype != TENSA_INT64))
    raise_expected(L, index, what, "a list, or an int32 or int64 tensor with one axis");
  check_capacity(L, what, tensor->shape.size[0], capacity);
  tensa_tensor *copy = push_on_host(L, tensor);
  int count = (int)copy->shape.size[0];
  const char *elements = tensa_host_data(copy);
  for (int64_t at = 0; at < count; at++)
    values[at] =
        tensa_scalar_load(copy->dtype, elements + at * tensa_dtypes[copy->dtype].size).integer;
  tensa_release(copy);
  lua_pop(L, 1);
  return count;
}

int check_integers(lua_State *L, int index, const char *what, int64_t *values, int capacity) {
  index = lua_absindex(L, index);
  if (lua_type(L, index) == LUA_TNUMBER) {
    values[0] = check_integer(L, index, what);
    return 1;
  }
  if (to_handle(L, index)) return integers_of_tensor(L, index, what, values, capacity);
  int64_t count = check_list(L, index, what);
  check_capacity(L, what, count, capacity);
  for (int at = 0; at < count; at++) {
    lua_rawgeti(L, index, at + 1);
    values[at] = check_entry(L, -1, what, at);
    lua_pop(L, 1);
  }
  return (int)count;
}

int check_spread_integers(lua_State *L, int first, const char *what, int64_t *values,
                          int capacity) {
  int count = lua_gettop(L) - first + 1;
  if (count == 1) return check_integers(L, first, what, values, capacity);
  check_capacity(L, what, count, capacity);
  for (int at = 0; at < count; at++) values[at] = check_entry(L, first + at, what, at);
  return count;
}

void check_shape(lua_State *L, int index, tensa_shape *out) {
  out->ndim = check_integers(L, index, "the shape", out->size, TENSA_MAX_RANK);
}

void reject_spread_shape(lua_State *L, int index, int dtype_index) {
  if (lua_type(L, index) == LUA_TNUMBER && lua_type(L, dtype_index) == LUA_TNUMBER)
    raise_error(L, "the shape must be one table, such as {%s, %s}", describe_value(L, index),
                describe_value(L, index + 1));
}

const tensa_axes *optional_axes(lua_State *L, int index, tensa_axes *out) {
  if (lua_isnoneornil(L, index)) return NULL;
  out->origin = TENSA_FROM_ONE;
  out->count = check_integers(L, index, "the axes", out->at, TENSA_MAX_RANK);
  return out;
}

int64_t check_axis_of(lua_State *L, int index, const tensa_tensor *tensor) {
  if (is_options(L, index))
    raise_expected(L, index, "the axis", "an integer from 1, as in x:cumsum(1)");
  return lua_isnoneornil(L, index) && tensor->shape.ndim == 1 ? 1
                                                              : check_integer(L, index, "the axis");
}
