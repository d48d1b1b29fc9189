// tensa.tf: TensorFlow's raw signatures, with positions from 0.
#include "core/module.h"
#include "tensa/copy.h"

static const char *const mask_names[] = {"begin_mask",    "end_mask",         "ellipsis_mask",
                                         "new_axis_mask", "shrink_axis_mask", NULL};

static int cast(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_dtype dtype = check_dtype(L, 2);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_cast(tensor, dtype, false, out));
  return 1;
}

static int reshape(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_shape shape;
  check_shape(L, 2, &shape);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_reshape(tensor, &shape, out));
  return 1;
}

static int64_t check_dim(lua_State *L) {
  const tensa_tensor *given = to_handle(L, 2);
  if (given && given->shape.ndim == 0) {
    tensa_tensor vector = *given;
    check_status(L, tensa_expand_dims(&vector, 0, TENSA_FROM_ZERO));
    push_view(L, given, &vector);
    lua_replace(L, 2);
  }
  int64_t dim = 0;
  if (check_integers(L, 2, "dim", &dim, 1) != 1)
    raise_error(L, "dim must hold one integer, but is empty");
  return dim;
}

static int expand_dims(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  int64_t dim = check_dim(L);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_expand_dims(&view, dim, TENSA_FROM_ZERO));
}

static int reverse(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_tensor *flags = lua_istable(L, 2) ? push_literal(L, 2, literal_dtypes)
                                          : push_on_host(L, check_tensor(L, 2, "dims"));
  int ndim = tensor->shape.ndim;
  if (!tensa_same_shape(&flags->shape, &(tensa_shape){1, {ndim}}) ||
      (ndim > 0 && flags->dtype != TENSA_BOOL))
    raise_error(L, "dims must be %d booleans, one for each axis of %s, got %s of shape %s", ndim,
                tensa_shape_text(&tensor->shape).text, tensa_dtypes[flags->dtype].name,
                tensa_shape_text(&flags->shape).text);
  tensa_tensor view = *tensor;
  const uint8_t *is_reversed = tensa_host_data(flags);
  for (int axis = 0; axis < ndim; axis++)
    if (is_reversed[axis]) tensa_flip(&view, axis);
  tensa_release(flags);
  return finish_view(L, tensor, &view, TENSA_OK);
}

static int reverse_v2(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_axes axes = {.origin = TENSA_FROM_ZERO};
  axes.count = check_integers(L, 2, "the axes", axes.at, TENSA_MAX_RANK);
  tensa_tensor view = *tensor;
  return finish_view(L, tensor, &view, tensa_reverse(&view, &axes));
}

// From begin, stop and strides at 2 to 4, and the masks at `masks`.
static void check_strided_slice(lua_State *L, int masks, tensa_index *out) {
  take_options(L, masks, mask_names);
  tensa_strided_slice slice;
  slice.count = check_integers(L, 2, "begin", slice.begin, TENSA_MAX_INDEX_ENTRIES);
  int ends = check_integers(L, 3, "stop", slice.end, TENSA_MAX_INDEX_ENTRIES);
  int strides = check_integers(L, 4, "strides", slice.strides, TENSA_MAX_INDEX_ENTRIES);
  if (ends != slice.count || strides != slice.count)
    raise_error(L, "begin, stop and strides must have one length, got %d, %d and %d", slice.count,
                ends, strides);
  uint64_t *values[] = {&slice.begin_mask, &slice.end_mask, &slice.ellipsis_mask,
                        &slice.new_axis_mask, &slice.shrink_axis_mask};
  for (int i = 0; mask_names[i]; i++)
    *values[i] = (uint64_t)integer_option(L, masks, mask_names[i], 0);
  check_status(L, tensa_index_from_strided_slice(&slice, out));
}

static tensa_tensor *push_strided_slice(lua_State *L, int masks) {
  const tensa_tensor *tensor = check_self(L);
  tensa_index index;
  check_strided_slice(L, masks, &index);
  tensa_tensor view = *tensor;
  check_status(L, tensa_slice(&view, &index));
  return push_view(L, tensor, &view);
}

static int strided_slice(lua_State *L) {
  push_strided_slice(L, 5);
  return 1;
}

static int strided_slice_assign(lua_State *L) {
  check_status(L, tensa_check_writable(check_self(L)));
  tensa_tensor *target = push_strided_slice(L, 6);
  assign_value(L, target, 5);
  tensa_release(target);
  lua_settop(L, 1);
  return 1;
}

static int strided_slice_grad(lua_State *L) {
  tensa_index index;
  tensa_shape shape;
  check_strided_slice(L, 6, &index);
  check_shape(L, 1, &shape);
  const tensa_tensor *gradient = check_tensor(L, 5, "dy");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_slice_gradient(&shape, &index, gradient, out));
  return 1;
}

const binding tf_functions[] = {
    {"tf.cast", cast, 0},
    {"tf.reshape", reshape, 0},
    {"tf.expand_dims", expand_dims, 0},
    {"tf.reverse", reverse, 0},
    {"tf.reverse_v2", reverse_v2, 0},
    {"tf.strided_slice", strided_slice, 0},
    {"tf.strided_slice_assign", strided_slice_assign, 0},
    {"tf.strided_slice_grad", strided_slice_grad, 0},
    {0},
};
