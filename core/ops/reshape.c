// Reshaping: a view where the strides allow one, otherwise a copy.
#include <inttypes.h>

#include "tensa/copy.h"
#include "tensor/layout.h"

static int64_t nonzero_product(const tensa_shape *shape) {
  int64_t product = 1;
  for (int axis = 0; axis < shape->ndim; axis++)
    if (shape->size[axis] != 0) product *= shape->size[axis];
  return product;
}

static tensa_status reject_reshape(const tensa_shape *from, const tensa_shape *to,
                                   const char *reason) {
  return TENSA_REJECT("cannot reshape %s (%" PRId64 " elements) to %s%s",
                      tensa_shape_text(from).text, tensa_element_count(from),
                      tensa_shape_text(to).text, reason);
}

static tensa_status resolve_shape(const tensa_shape *from, const tensa_shape *wanted,
                                  tensa_shape *out) {
  int inferred = -1;
  *out = *wanted;
  for (int axis = 0; axis < wanted->ndim; axis++) {
    if (wanted->size[axis] >= 0) continue;
    if (wanted->size[axis] < -1 || inferred >= 0)
      return reject_reshape(from, wanted, ": one size may be -1, and no other may be negative");
    inferred = axis;
    out->size[axis] = 1;
  }
  if (tensa_check_shape(out) != TENSA_OK)
    return reject_reshape(from, wanted, ", which is too large");
  int64_t count = tensa_element_count(from), given = tensa_element_count(out);
  if (inferred >= 0)
    out->size[inferred] = given == 0 ? nonzero_product(from) / nonzero_product(out) : count / given;
  return tensa_element_count(out) == count ? TENSA_OK : reject_reshape(from, wanted, "");
}

tensa_status tensa_reshape(const tensa_tensor *tensor, const tensa_shape *shape,
                           tensa_tensor *out) {
  tensa_shape resolved;
  TENSA_TRY(resolve_shape(&tensor->shape, shape, &resolved));
  tensa_share(tensor, out);
  if (layout_reshape(out, &resolved)) return TENSA_OK;
  TENSA_TRY(tensa_clone(tensor, out));
  layout_row_major(out, &resolved);
  return TENSA_OK;
}

tensa_status tensa_flatten(const tensa_tensor *tensor, int64_t first, int64_t last,
                           tensa_origin origin, tensa_tensor *out) {
  static const tensa_shape one_element = {1, {1}};
  const tensa_shape *shape = tensor->shape.ndim == 0 ? &one_element : &tensor->shape;
  int from = 0, to = 0;
  TENSA_TRY(tensa_resolve_axis(first, origin, shape->ndim, &from));
  TENSA_TRY(tensa_resolve_axis(last, origin, shape->ndim, &to));
  if (from > to)
    return TENSA_REJECT("the first axis, %" PRId64 ", comes after the last, %" PRId64, first, last);
  tensa_shape merged = {0};
  for (int axis = 0; axis < shape->ndim; axis++) {
    if (axis > from && axis <= to)
      merged.size[from] *= shape->size[axis];
    else
      merged.size[merged.ndim++] = shape->size[axis];
  }
  return tensa_reshape(tensor, &merged, out);
}
