// Concatenating, stacking and tiling.
#include "tensa/join.h"

#include <inttypes.h>

#include "backend/backend.h"
#include "ops/assign.h"
#include "tensa/copy.h"
#include "tensor/layout.h"

static tensa_status part_at(const tensa_tensor *const *parts, int64_t index, bool stacks,
                            int64_t axis, tensa_origin origin, tensa_tensor *view) {
  *view = *parts[index];
  return stacks ? tensa_expand_dims(view, axis, origin) : TENSA_OK;
}

static tensa_status join(const tensa_tensor *const *parts, int64_t count, bool stacks, int64_t axis,
                         tensa_origin origin, tensa_tensor *out) {
  if (count == 0) return TENSA_REJECT("the list of tensors is empty");
  tensa_tensor part;
  int along = 0;
  TENSA_TRY(part_at(parts, 0, stacks, axis, origin, &part));
  TENSA_TRY(tensa_resolve_axis(axis, origin, part.shape.ndim, &along));
  tensa_shape shape = part.shape;
  tensa_dtype dtype = part.dtype;
  for (int64_t index = 1; index < count; index++) {
    bool fits = parts[index]->shape.ndim == parts[0]->shape.ndim;
    if (fits) TENSA_TRY(part_at(parts, index, stacks, axis, origin, &part));
    int64_t length = part.shape.size[along];
    part.shape.size[along] = shape.size[along];
    if (!fits || !tensa_same_shape(&part.shape, &shape))
      return TENSA_REJECT("tensor %" PRId64 " has shape %s, which does not fit the first one's, %s",
                          index + origin, tensa_shape_text(&parts[index]->shape).text,
                          tensa_shape_text(&parts[0]->shape).text);
    if (__builtin_add_overflow(shape.size[along], length, &shape.size[along]))
      return TENSA_REJECT("the result is too large");
    TENSA_TRY(check_same_device(tensa_device_of(parts[0]), tensa_device_of(&part)));
    TENSA_TRY(tensa_promote(dtype, part.dtype, &dtype));
  }
  TENSA_TRY(tensa_empty(&shape, dtype, tensa_device_of(parts[0]), out));
  for (int64_t index = 0, filled = 0; index < count; index++) {
    TENSA_TRY(part_at(parts, index, stacks, axis, origin, &part));
    tensa_tensor place = *out;
    tensa_narrow(&place, along, filled, part.shape.size[along]);
    TENSA_TRY(store_cast(&place, &part));
    filled += part.shape.size[along];
  }
  return TENSA_OK;
}

tensa_status tensa_concat(const tensa_tensor *const *parts, int64_t count, int64_t axis,
                          tensa_origin origin, tensa_tensor *out) {
  return join(parts, count, false, axis, origin, out);
}

tensa_status tensa_stack(const tensa_tensor *const *parts, int64_t count, int64_t axis,
                         tensa_origin origin, tensa_tensor *out) {
  return join(parts, count, true, axis, origin, out);
}

// Repeats a row-major tensor along one axis, as a copy of {outer, times, rest}.
static tensa_status repeat_axis(tensa_tensor *tensor, int axis, int64_t times) {
  tensa_shape shape = tensor->shape;
  int64_t rest = tensor->strides[axis] * shape.size[axis];
  tensa_tensor repeated = *tensor;
  layout_row_major(&repeated, &(tensa_shape){3, {tensa_element_count(&shape) / rest, 1, rest}});
  repeated.shape.size[1] = times;
  repeated.strides[1] = 0;
  TENSA_SCOPED tensa_tensor copy = {0};
  TENSA_TRY(tensa_clone(&repeated, &copy));
  shape.size[axis] *= times;
  layout_row_major(&copy, &shape);
  tensa_share(&copy, tensor);
  return TENSA_OK;
}

tensa_status tensa_tile(const tensa_tensor *tensor, const tensa_shape *counts, tensa_tensor *out) {
  tensa_tensor source = *tensor;
  while (source.shape.ndim < counts->ndim)
    TENSA_TRY(tensa_expand_dims(&source, 0, TENSA_FROM_ZERO));
  tensa_shape shape = source.shape;
  int skipped = shape.ndim - counts->ndim;
  for (int i = 0; i < counts->ndim; i++)
    if (counts->size[i] < 0 ||
        __builtin_mul_overflow(shape.size[skipped + i], counts->size[i], &shape.size[skipped + i]))
      return TENSA_REJECT("cannot tile %s by %s", tensa_shape_text(&tensor->shape).text,
                          tensa_shape_text(counts).text);
  TENSA_TRY(tensa_check_shape(&shape));
  if (tensa_element_count(&shape) == 0)
    return tensa_empty(&shape, source.dtype, tensa_device_of(&source), out);
  if (tensa_same_shape(&shape, &source.shape)) return tensa_clone(&source, out);
  TENSA_TRY(tensa_contiguous(&source, out));
  for (int i = counts->ndim - 1; i >= 0; i--)
    if (counts->size[i] > 1) TENSA_TRY(repeat_axis(out, skipped + i, counts->size[i]));
  return TENSA_OK;
}
