#include <inttypes.h>
#include <stdio.h>

#include "tensa/tensor.h"

tensa_status tensa_check_shape(const tensa_shape *shape) {
  // Zeros are left out so that the strides of an empty tensor cannot overflow either.
  int64_t product = 1;
  for (int axis = 0; axis < shape->ndim; axis++) {
    int64_t size = shape->size[axis];
    if (size < 0) return TENSA_REJECT("shape %s has a negative size", tensa_shape_text(shape).text);
    if (size > 0 && __builtin_mul_overflow(product, size, &product))
      return TENSA_REJECT("shape %s is too large: its sizes multiply past 64 bits",
                          tensa_shape_text(shape).text);
  }
  return TENSA_OK;
}

int64_t tensa_element_count(const tensa_shape *shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape->ndim; axis++) count *= shape->size[axis];
  return count;
}

bool tensa_same_shape(const tensa_shape *a, const tensa_shape *b) {
  if (a->ndim != b->ndim) return false;
  for (int axis = 0; axis < a->ndim; axis++)
    if (a->size[axis] != b->size[axis]) return false;
  return true;
}

tensa_status tensa_broadcast_shapes(tensa_shape *shape, const tensa_shape *other) {
  const tensa_shape *shorter = shape->ndim < other->ndim ? shape : other;
  tensa_shape result = shorter == shape ? *other : *shape;
  int64_t *aligned = result.size + (result.ndim - shorter->ndim);
  for (int axis = 0; axis < shorter->ndim; axis++) {
    int64_t size = shorter->size[axis];
    if (aligned[axis] == 1)
      aligned[axis] = size;
    else if (size != 1 && size != aligned[axis])
      return TENSA_REJECT("shapes %s and %s do not broadcast", tensa_shape_text(shape).text,
                          tensa_shape_text(other).text);
  }
  TENSA_TRY(tensa_check_shape(&result));
  *shape = result;
  return TENSA_OK;
}

tensa_text tensa_shape_text(const tensa_shape *shape) {
  tensa_text result = {"{"};
  size_t length = 1;
  for (int axis = 0; axis < shape->ndim; axis++)
    length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%" PRId64,
                               axis ? ", " : "", shape->size[axis]);
  result.text[length] = '}';
  return result;
}
