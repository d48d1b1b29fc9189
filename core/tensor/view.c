#include "tensa/view.h"

#include <inttypes.h>

#include "base/integers.h"

tensa_status tensa_resolve_axis(int64_t axis, tensa_origin origin, int ndim, int *out) {
  int64_t resolved = axis < 0 ? axis + ndim : axis - origin;
  if (ndim == 0) return TENSA_REJECT("axis %" PRId64 " is out of range: there are no axes", axis);
  if (resolved < 0 || resolved >= ndim)
    return TENSA_REJECT("axis %" PRId64 " is out of range: use %d to %d, or %d to -1", axis,
                        (int)origin, ndim - 1 + (int)origin, -ndim);
  *out = (int)resolved;
  return TENSA_OK;
}

tensa_status tensa_resolve_axes(const tensa_axes *axes, int ndim, uint32_t *mask) {
  *mask = axes ? 0 : (1U << ndim) - 1;
  for (int i = 0; axes && i < axes->count; i++) {
    int axis = 0;
    TENSA_TRY(tensa_resolve_axis(axes->at[i], axes->origin, ndim, &axis));
    if (has_bit(*mask, axis)) return TENSA_REJECT("axis %d is repeated", axis + (int)axes->origin);
    *mask |= 1U << axis;
  }
  return TENSA_OK;
}

void tensa_narrow(tensa_tensor *view, int axis, int64_t first, int64_t count) {
  if (count > 0) view->offset += first * view->strides[axis];
  view->shape.size[axis] = count;
}

void tensa_flip(tensa_tensor *view, int axis) {
  if (view->shape.size[axis] < 2) return;
  view->offset += (view->shape.size[axis] - 1) * view->strides[axis];
  view->strides[axis] = -view->strides[axis];
}

static void swap_axes(tensa_tensor *view, int a, int b) {
  int64_t size = view->shape.size[a], stride = view->strides[a];
  view->shape.size[a] = view->shape.size[b];
  view->strides[a] = view->strides[b];
  view->shape.size[b] = size;
  view->strides[b] = stride;
}

void tensa_move_axis(tensa_tensor *view, int from, int to) {
  int step = from < to ? 1 : -1;
  for (int axis = from; axis != to; axis += step) swap_axes(view, axis, axis + step);
}

tensa_status tensa_expand_dims(tensa_tensor *view, int64_t axis, tensa_origin origin) {
  int ndim = view->shape.ndim, at = 0;
  if (ndim == TENSA_MAX_RANK) return TENSA_REJECT("a tensor has at most %d axes", TENSA_MAX_RANK);
  TENSA_TRY(tensa_resolve_axis(axis, origin, ndim + 1, &at));
  view->shape.size[ndim] = 1;
  view->strides[ndim] = at < ndim ? view->strides[at] * larger(view->shape.size[at], 1) : 1;
  view->shape.ndim++;
  tensa_move_axis(view, ndim, at);
  return TENSA_OK;
}

tensa_status tensa_reverse(tensa_tensor *view, const tensa_axes *axes) {
  uint32_t mask = 0;
  TENSA_TRY(tensa_resolve_axes(axes, view->shape.ndim, &mask));
  for (int axis = 0; axis < view->shape.ndim; axis++)
    if (has_bit(mask, axis)) tensa_flip(view, axis);
  return TENSA_OK;
}

tensa_status tensa_squeeze(tensa_tensor *view, const tensa_axes *axes) {
  uint32_t mask = 0;
  TENSA_TRY(tensa_resolve_axes(axes, view->shape.ndim, &mask));
  for (int axis = 0; axes && axis < view->shape.ndim; axis++)
    if (has_bit(mask, axis) && view->shape.size[axis] != 1)
      return TENSA_REJECT("axis %d of %s does not have size 1", axis + (int)axes->origin,
                          tensa_shape_text(&view->shape).text);
  int kept = 0;
  for (int axis = 0; axis < view->shape.ndim; axis++)
    if (!has_bit(mask, axis) || view->shape.size[axis] != 1) swap_axes(view, kept++, axis);
  view->shape.ndim = kept;
  return TENSA_OK;
}

tensa_status tensa_permute(tensa_tensor *view, const tensa_axes *axes) {
  int ndim = view->shape.ndim;
  uint32_t mask = 0;
  if (axes->count != ndim)
    return TENSA_REJECT("shape %s needs %d axes, got %d", tensa_shape_text(&view->shape).text, ndim,
                        axes->count);
  TENSA_TRY(tensa_resolve_axes(axes, ndim, &mask));
  tensa_tensor source = *view;
  for (int axis = 0; axis < ndim; axis++) {
    int from = 0;
    TENSA_TRY(tensa_resolve_axis(axes->at[axis], axes->origin, ndim, &from));
    view->shape.size[axis] = source.shape.size[from];
    view->strides[axis] = source.strides[from];
  }
  return TENSA_OK;
}

tensa_status tensa_transpose(tensa_tensor *view, int64_t a, int64_t b, tensa_origin origin) {
  int first = 0, second = 0;
  TENSA_TRY(tensa_resolve_axis(a, origin, view->shape.ndim, &first));
  TENSA_TRY(tensa_resolve_axis(b, origin, view->shape.ndim, &second));
  swap_axes(view, first, second);
  return TENSA_OK;
}

tensa_status tensa_broadcast_to(tensa_tensor *view, const tensa_shape *shape) {
  TENSA_TRY(tensa_check_shape(shape));
  int added = shape->ndim - view->shape.ndim;
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < view->shape.ndim; axis++)
    fits = view->shape.size[axis] == 1 || view->shape.size[axis] == shape->size[axis + added];
  if (!fits)
    return TENSA_REJECT("cannot broadcast %s to %s", tensa_shape_text(&view->shape).text,
                        tensa_shape_text(shape).text);
  for (int axis = shape->ndim - 1; axis >= 0; axis--) {
    bool kept = axis >= added && view->shape.size[axis - added] == shape->size[axis];
    view->strides[axis] = kept ? view->strides[axis - added] : 0;
  }
  view->shape = *shape;
  return TENSA_OK;
}

tensa_status tensa_windows(tensa_tensor *view, int64_t size, int64_t step, int64_t axis,
                           tensa_origin origin) {
  int along = 0, last = view->shape.ndim;
  TENSA_TRY(tensa_resolve_axis(axis, origin, last, &along));
  int64_t length = view->shape.size[along];
  if (size < 0 || size > length || step < 1)
    return TENSA_REJECT("cannot cut an axis of %" PRId64 " into windows of %" PRId64
                        " every %" PRId64,
                        length, size, step);
  tensa_tensor windows = *view;
  TENSA_TRY(tensa_expand_dims(&windows, -1, origin));
  windows.shape.size[along] = smaller((length - size) / step, INT64_MAX - 1) + 1;
  windows.shape.size[last] = size;
  TENSA_TRY(tensa_check_shape(&windows.shape));
  windows.strides[last] = view->strides[along];
  if (windows.shape.size[along] > 1) windows.strides[along] *= step;
  *view = windows;
  return TENSA_OK;
}

tensa_status tensa_diagonal(tensa_tensor *view, const tensa_axes *pair) {
  uint32_t mask = 0;
  TENSA_TRY(tensa_resolve_axes(pair, view->shape.ndim, &mask));
  if (pair->count != 2) return TENSA_REJECT("a diagonal has two axes, got %d", pair->count);
  int last = view->shape.ndim - 1;
  for (int axis = last; axis >= 0; axis--)
    if (has_bit(mask, axis)) tensa_move_axis(view, axis, last);
  view->shape.size[last - 1] = smaller(view->shape.size[last - 1], view->shape.size[last]);
  if (view->shape.size[last - 1] > 1) view->strides[last - 1] += view->strides[last];
  view->shape.ndim--;
  return TENSA_OK;
}

tensa_status tensa_bitcast(tensa_tensor *view, tensa_dtype dtype) {
  const tensa_dtype_traits *from = &tensa_dtypes[view->dtype], *to = &tensa_dtypes[dtype];
  if (view->dtype == TENSA_STRING || dtype == TENSA_STRING)
    return TENSA_REJECT("cannot reinterpret %s as %s; use cast for string", from->name, to->name);
  if (view->dtype == TENSA_BOOL || dtype == TENSA_BOOL)
    return TENSA_REJECT("cannot reinterpret %s as %s; use cast for bool", from->name, to->name);
  if (from->size != to->size)
    return TENSA_REJECT("cannot reinterpret %s (%d bytes) as %s (%d bytes)", from->name, from->size,
                        to->name, to->size);
  view->dtype = dtype;
  return TENSA_OK;
}
