// Methods that change a tensor's shape or its order.
#include "core/module.h"
#include "tensa/copy.h"

static int reshape(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  tensa_shape shape;
  shape.ndim = check_spread_integers(L, 2, "the shape", shape.size, TENSA_MAX_RANK);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_reshape(tensor, &shape, out));
  return 1;
}

static int flatten(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *tensor = check_self(L);
  int64_t first = lua_isnil(L, 2) ? 1 : check_integer(L, 2, "the first axis");
  int64_t last = lua_isnil(L, 3) ? -1 : check_integer(L, 3, "the last axis");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_flatten(tensor, first, last, TENSA_FROM_ONE, out));
  return 1;
}

static int expand_dims(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view,
                     tensa_expand_dims(&view, check_integer(L, 2, "the axis"), TENSA_FROM_ONE));
}

enum { REVERSE, SQUEEZE, PERMUTE };

static int rearrange_axes(lua_State *L) {
  static tensa_status (*const functions[])(tensa_tensor *, const tensa_axes *) = {
      tensa_reverse, tensa_squeeze, tensa_permute};
  int variant = current_binding(L)->variant;
  const tensa_tensor *tensor = check_self(L);
  bool is_every_axis = variant != PERMUTE && lua_gettop(L) <= 2 && lua_isnoneornil(L, 2);
  tensa_axes axes;
  axes.origin = TENSA_FROM_ONE;
  if (!is_every_axis) axes.count = check_spread_integers(L, 2, "the axes", axes.at, TENSA_MAX_RANK);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, functions[variant](&view, is_every_axis ? NULL : &axes));
}

static int transpose(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *tensor = check_self(L);
  bool has_axes = !lua_isnil(L, 2) || !lua_isnil(L, 3);
  int64_t a = has_axes ? check_integer(L, 2, "the first axis") : -2;
  int64_t b = has_axes ? check_integer(L, 3, "the second axis") : -1;
  if (!has_axes && tensor->shape.ndim < 2)
    raise_error(L, "shape %s does not have two axes to swap",
                tensa_shape_text(&tensor->shape).text);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_transpose(&view, a, b, TENSA_FROM_ONE));
}

static int broadcast_to(lua_State *L) {
  const tensa_tensor *tensor = check_self(L);
  tensa_shape shape;
  shape.ndim = check_spread_integers(L, 2, "the shape", shape.size, TENSA_MAX_RANK);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_broadcast_to(&view, &shape));
}

static int windows(lua_State *L) {
  take_options(L, 4, (const char *const[]){"step", NULL});
  const tensa_tensor *tensor = check_self(L);
  int64_t size = check_integer(L, 2, "the size"), axis = check_axis_of(L, 3, tensor);
  int64_t step = positive_option(L, 4, "step", 1);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_windows(&view, size, step, axis, TENSA_FROM_ONE));
}

static int bitcast(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_bitcast(&view, check_dtype(L, 2)));
}

const binding shape_methods[] = {
    {"reshape", reshape, 0},
    {"flatten", flatten, 0},
    {"expand_dims", expand_dims, 0},
    {"reverse", rearrange_axes, REVERSE},
    {"squeeze", rearrange_axes, SQUEEZE},
    {"permute", rearrange_axes, PERMUTE},
    {"transpose", transpose, 0},
    {"broadcast_to", broadcast_to, 0},
    {"windows", windows, 0},
    {"bitcast", bitcast, 0},
    {0},
};
