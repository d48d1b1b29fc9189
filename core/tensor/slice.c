#include <inttypes.h>

#include "base/integers.h"
#include "tensa/index.h"

// The positions, from 0, that a range visits on one axis.
typedef struct {
  int64_t first, count, step;
} axis_range;

tensa_status tensa_resolve_position(int64_t position, tensa_origin origin, int axis, int64_t size,
                                    int64_t *out) {
  *out = position < 0 ? position + size : position - origin;
  if (*out >= 0 && *out < size) return TENSA_OK;
  const char *hint = position == 0 && origin == TENSA_FROM_ONE ? "; positions start at 1" : "";
  return TENSA_REJECT("position %" PRId64 " is out of range for axis %d of size %" PRId64 "%s",
                      position, axis + (int)origin, size, hint);
}

// A bound as a position from 0, pulled in to at most one step outside the axis.
static int64_t resolve_bound(int64_t bound, tensa_origin origin, int64_t size) {
  return bound < 0 ? larger(bound + size, -1) : smaller(bound - origin, size);
}

static tensa_status check_range(const tensa_index_entry *entry, tensa_origin origin, int axis) {
  if (entry->step == 0) return TENSA_REJECT("the step on axis %d is 0", axis + (int)origin);
  bool starts_at_zero =
      entry->step > 0 ? entry->has_first && entry->first == 0 : entry->has_last && entry->last == 0;
  if (origin == TENSA_FROM_ONE && starts_at_zero)
    return TENSA_REJECT("the range {%" PRId64 ", %" PRId64 "} on axis %d reaches position 0; "
                        "positions start at 1 (tensa.py counts from 0)",
                        entry->first, entry->last, axis + 1);
  return TENSA_OK;
}

static axis_range resolve_range(const tensa_index_entry *entry, tensa_origin origin, int64_t size) {
  int64_t direction = entry->step > 0 ? 1 : -1;
  int64_t first = entry->step > 0 ? 0 : size - 1, last = size - 1 - first;
  if (entry->has_first) {
    int64_t bound = resolve_bound(entry->first, origin, size);
    first = direction > 0 ? larger(bound, first) : smaller(bound, first);
  }
  if (entry->has_last) {
    int64_t bound = resolve_bound(entry->last, origin, size);
    // Python's range stops one short. Pulling in first keeps the sum from overflowing.
    if (origin == TENSA_FROM_ZERO) bound = direction > 0 ? bound - 1 : smaller(bound, size - 1) + 1;
    last = direction > 0 ? smaller(bound, last) : larger(bound, last);
  }
  if (direction > 0 ? first > last : first < last) return (axis_range){0, 0, 1};
  int64_t count = (entry->step == 1 ? last - first : (last - first) / entry->step) + 1;
  // A step that is never taken could overflow the stride.
  return (axis_range){first, count, count > 1 ? entry->step : 1};
}

// Counts the axes that an ellipsis stands for, or that are left over without one.
static tensa_status count_whole_axes(const tensa_shape *shape, const tensa_index *index, int *out) {
  int counts[TENSA_ENTRY_NEW_AXIS + 1] = {0};
  for (int i = 0; i < index->count; i++) counts[index->entries[i].kind]++;
  int used = counts[TENSA_ENTRY_POSITION] + counts[TENSA_ENTRY_RANGE];
  if (counts[TENSA_ENTRY_ELLIPSIS] > 1) return TENSA_REJECT("an index takes at most one \"...\"");
  if (used > shape->ndim)
    return TENSA_REJECT("too many entries (%d) for shape %s%s", used, tensa_shape_text(shape).text,
                        index->origin == TENSA_FROM_ONE
                            ? "; t[{2, 5}] is one element and t[{ {2, 5} }] is a range"
                            : "");
  if (shape->ndim - counts[TENSA_ENTRY_POSITION] + counts[TENSA_ENTRY_NEW_AXIS] > TENSA_MAX_RANK)
    return TENSA_REJECT("a tensor has at most %d axes", TENSA_MAX_RANK);
  *out = shape->ndim - used;
  return TENSA_OK;
}

static void append_axis(tensa_tensor *view, int64_t size, int64_t stride) {
  view->shape.size[view->shape.ndim] = size;
  view->strides[view->shape.ndim++] = stride;
}

tensa_status tensa_slice(tensa_tensor *view, const tensa_index *index) {
  int whole_axes = 0, axis = 0;
  TENSA_TRY(count_whole_axes(&view->shape, index, &whole_axes));
  const int64_t *size = view->shape.size, *stride = view->strides;
  tensa_tensor result;
  result.offset = view->offset;
  result.shape.ndim = 0;
  for (int i = 0; i < index->count; i++) {
    const tensa_index_entry *entry = &index->entries[i];
    axis_range range;
    switch (entry->kind) {
      case TENSA_ENTRY_POSITION:
        TENSA_TRY(
            tensa_resolve_position(entry->first, index->origin, axis, size[axis], &range.first));
        result.offset += range.first * stride[axis++];
        break;
      case TENSA_ENTRY_RANGE:
        TENSA_TRY(check_range(entry, index->origin, axis));
        range = resolve_range(entry, index->origin, size[axis]);
        result.offset += range.first * stride[axis];
        append_axis(&result, range.count, range.step * stride[axis++]);
        break;
      case TENSA_ENTRY_ELLIPSIS:
        for (int n = 0; n < whole_axes; n++, axis++) append_axis(&result, size[axis], stride[axis]);
        break;
      case TENSA_ENTRY_NEW_AXIS: append_axis(&result, 1, 0); break;
    }
  }
  for (; axis < view->shape.ndim; axis++) append_axis(&result, size[axis], stride[axis]);
  view->offset = result.offset;
  view->shape.ndim = 0;
  for (axis = 0; axis < result.shape.ndim; axis++)
    append_axis(view, result.shape.size[axis], result.strides[axis]);
  return TENSA_OK;
}
