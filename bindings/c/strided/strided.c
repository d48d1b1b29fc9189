// The module tensa.internal.strided: a view with the strides that a file gives.
#include "support/arguments.h"

// Takes a contiguous vector, the first element's offset in it, a shape without a 0, and strides.
static int view(lua_State *L) {
  const tensa_tensor *vector = check_tensor(L, 1, "the vector");
  int64_t first = check_integer(L, 2, "the offset"), last = first, strides[TENSA_MAX_RANK];
  tensa_shape shape;
  check_shape(L, 3, &shape);
  bool fits = check_integers(L, 4, "the strides", strides, TENSA_MAX_RANK) == shape.ndim &&
              vector->shape.ndim == 1 && tensa_is_contiguous(vector) && first >= 0;
  tensa_tensor result = *vector;
  result.shape = shape;
  for (int axis = 0; fits && axis < shape.ndim; axis++) {
    // PyTorch leaves any stride on an axis of size 1.
    int64_t reach = 0, stride = result.strides[axis] = shape.size[axis] == 1 ? 1 : strides[axis];
    fits = shape.size[axis] > 0 && stride >= 0 &&
           !__builtin_mul_overflow(shape.size[axis] - 1, stride, &reach) &&
           !__builtin_add_overflow(last, reach, &last);
  }
  if (!fits || last >= vector->shape.size[0]) raise_error(L, "the view does not fit the vector");
  check_status(L, tensa_check_shape(&shape));
  result.offset += first;
  push_view(L, vector, &result);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_strided(lua_State *L);

int luaopen_tensa_internal_strided(lua_State *L) {
  static const binding functions[] = {{"view", view, 0}, {0}};
  return open_private_module(L, functions);
}
