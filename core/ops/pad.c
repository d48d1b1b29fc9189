#include <inttypes.h>

#include "base/integers.h"
#include "tensa/copy.h"
#include "tensa/join.h"

static tensa_tensor narrowed(const tensa_tensor *tensor, int axis, int64_t first, int64_t count) {
  tensa_tensor view = *tensor;
  tensa_narrow(&view, axis, first, count);
  return view;
}

// Fills everything after the first `length` positions of the axis.
static tensa_status extend(const tensa_tensor *line, int axis, int64_t length,
                           const tensa_padding *padding) {
  int64_t total = line->shape.size[axis];
  tensa_tensor margin = narrowed(line, axis, length, total - length);
  if (tensa_element_count(&margin.shape) == 0) return TENSA_OK;
  if (padding->mode == TENSA_PAD_CONSTANT) return tensa_fill(&margin, padding->value);
  if (padding->mode == TENSA_PAD_EDGE || length == 1) {
    tensa_tensor edge = narrowed(line, axis, length - 1, 1);
    return tensa_assign(&margin, &edge);
  }
  // Each round mirrors all that is filled so far, so a margin may be longer than the tensor.
  for (int64_t filled = length; filled < total; filled += margin.shape.size[axis]) {
    int64_t count = smaller(filled - 1, total - filled);
    tensa_tensor mirror = narrowed(line, axis, filled - 1 - count, count);
    tensa_flip(&mirror, axis);
    margin = narrowed(line, axis, filled, count);
    TENSA_TRY(tensa_assign(&margin, &mirror));
  }
  return TENSA_OK;
}

static tensa_status padded_shape(const tensa_shape *shape, const tensa_padding *padding,
                                 tensa_shape *out) {
  if (padding->count != shape->ndim)
    return TENSA_REJECT("shape %s needs %d pairs of {before, after}, got %d",
                        tensa_shape_text(shape).text, shape->ndim, padding->count);
  *out = *shape;
  for (int axis = 0; axis < shape->ndim; axis++) {
    int64_t before = padding->before[axis], after = padding->after[axis], *size = &out->size[axis];
    if (before < 0 || after < 0 || __builtin_add_overflow(*size, before, size) ||
        __builtin_add_overflow(*size, after, size))
      return TENSA_REJECT("cannot pad %s by {%" PRId64 ", %" PRId64 "}",
                          tensa_shape_text(shape).text, before, after);
    if (shape->size[axis] == 0 && *size > 0 && padding->mode != TENSA_PAD_CONSTANT)
      return TENSA_REJECT("an empty axis of %s has no edge to repeat or reflect",
                          tensa_shape_text(shape).text);
  }
  return TENSA_OK;
}

tensa_status tensa_pad(const tensa_tensor *tensor, const tensa_padding *padding,
                       tensa_tensor *out) {
  tensa_shape shape;
  TENSA_TRY(padded_shape(&tensor->shape, padding, &shape));
  TENSA_TRY(tensa_scalar_fits(padding->value, tensor->dtype));
  TENSA_TRY(tensa_empty(&shape, tensor->dtype, tensa_device_of(tensor), out));
  tensa_tensor filled = *out;
  for (int axis = 0; axis < shape.ndim; axis++) {
    filled.offset += padding->before[axis] * filled.strides[axis];
    filled.shape.size[axis] = tensor->shape.size[axis];
  }
  TENSA_TRY(tensa_assign(&filled, tensor));
  // The filled region grows one axis at a time, which also covers the corners.
  for (int axis = shape.ndim - 1; axis >= 0; axis--) {
    int64_t length = tensor->shape.size[axis], before = padding->before[axis];
    filled.offset -= before * filled.strides[axis];
    filled.shape.size[axis] = shape.size[axis];
    tensa_tensor forward = narrowed(&filled, axis, before, shape.size[axis] - before);
    tensa_tensor backward = narrowed(&filled, axis, 0, before + length);
    tensa_flip(&backward, axis);
    TENSA_TRY(extend(&forward, axis, length, padding));
    TENSA_TRY(extend(&backward, axis, length, padding));
  }
  return TENSA_OK;
}
