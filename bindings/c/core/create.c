// Functions that make tensors.
#include "tensa/create.h"

#include "core/module.h"

static int tensor(lua_State *L) {
  take_arguments(L, 3);
  tensa_dtype dtypes[4];
  bool is_string = starts_with_string(L, 1);
  for (tensa_kind kind = 0; kind <= TENSA_KIND_COMPLEX; kind++)
    dtypes[kind] = optional_dtype(L, 2, is_string ? TENSA_STRING : tensa_default_dtype(kind));
  push_literal_on(L, 1, dtypes, optional_device(L, 3));
  return 1;
}

static int push_full(lua_State *L, tensa_scalar value, tensa_dtype dtype, int device_index) {
  tensa_shape shape;
  check_shape(L, 1, &shape);
  tensa_device *device = optional_device(L, device_index);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_full(&shape, value, dtype, device, out));
  return 1;
}

static int zeros_or_ones(lua_State *L) {
  reject_spread_shape(L, 1, 2);
  take_arguments(L, 3);
  tensa_dtype dtype = optional_dtype(L, 2, TENSA_FLOAT32);
  return push_full(L, current_binding(L)->variant ? tensa_integer(1) : tensa_zero(dtype), dtype, 3);
}

static int full(lua_State *L) {
  reject_spread_shape(L, 1, 3);
  take_arguments(L, 4);
  tensa_scalar value = check_element(L, 2, "the value");
  tensa_kind kind = value.kind > TENSA_KIND_FLOAT ? value.kind : TENSA_KIND_FLOAT;
  if (lua_isnil(L, 3)) check_status(L, tensa_check_unrounded(value, TENSA_FLOAT32));
  return push_full(L, value, optional_dtype(L, 3, tensa_default_dtype(kind)), 4);
}

static int eye(lua_State *L) {
  take_arguments(L, 3);
  int64_t size = check_integer(L, 1, "the size");
  tensa_dtype dtype = optional_dtype(L, 2, TENSA_FLOAT32);
  tensa_device *device = optional_device(L, 3);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_eye(size, dtype, device, out));
  return 1;
}

static tensa_scalar check_real(lua_State *L, int index, const char *what) {
  check_number(L, index, what);
  return check_scalar(L, index, what);
}

static int range(lua_State *L) {
  take_arguments(L, 5);
  tensa_scalar first = check_real(L, 1, "first"), last = check_real(L, 2, "last");
  tensa_scalar step = lua_isnil(L, 3) ? tensa_integer(1) : check_real(L, 3, "the step");
  tensa_dtype dtype =
      optional_dtype(L, 4, tensa_default_dtype(first.kind > step.kind ? first.kind : step.kind));
  if (lua_isnil(L, 4)) check_status(L, tensa_check_unrounded(first, dtype));
  tensa_device *device = optional_device(L, 5);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_range(first, last, step, dtype, device, out));
  return 1;
}

static int linspace(lua_State *L) {
  take_arguments(L, 5);
  tensa_scalar first = check_real(L, 1, "first"), last = check_real(L, 2, "last");
  int64_t count = check_integer(L, 3, "the count");
  tensa_dtype dtype = optional_dtype(L, 4, TENSA_FLOAT32);
  if (lua_isnil(L, 4)) check_status(L, tensa_check_unrounded(first, dtype));
  if (lua_isnil(L, 4)) check_status(L, tensa_check_unrounded(last, dtype));
  tensa_device *device = optional_device(L, 5);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_linspace(first, last, count, dtype, device, out));
  return 1;
}

static int from_bytes(lua_State *L) {
  take_arguments(L, 3);
  if (lua_type(L, 1) != LUA_TSTRING) raise_expected(L, 1, "the bytes", "a string");
  tensa_dtype dtype = check_dtype(L, 2);
  tensa_shape shape;
  check_shape(L, 3, &shape);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_from_bytes(lua_tostring(L, 1), lua_rawlen(L, 1), dtype, &shape, out));
  return 1;
}

const binding creation_functions[] = {
    {"tensor", tensor, 0},
    {"zeros", zeros_or_ones, 0},
    {"ones", zeros_or_ones, 1},
    {"full", full, 0},
    {"eye", eye, 0},
    {"range", range, 0},
    {"linspace", linspace, 0},
    {"from_bytes", from_bytes, 0},
    {0},
};
