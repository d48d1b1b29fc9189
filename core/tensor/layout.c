#include "tensor/layout.h"

#include "base/integers.h"
#include "tensor/storage.h"

void layout_row_major(tensa_tensor *view, const tensa_shape *shape) {
  view->shape = *shape;
  int64_t stride = 1;
  for (int axis = shape->ndim - 1; axis >= 0; axis--) {
    view->strides[axis] = stride;
    stride *= larger(shape->size[axis], 1);
  }
}

bool tensa_is_contiguous(const tensa_tensor *tensor) {
  int64_t expected = 1;
  bool in_order = true;
  for (int axis = tensor->shape.ndim - 1; axis >= 0; axis--) {
    int64_t size = tensor->shape.size[axis];
    if (size != 1 && tensor->strides[axis] != expected) in_order = false;
    expected *= size;
  }
  return in_order || expected == 0;
}

// Works outward from the last axis. The old axes form runs of evenly spaced elements, and each new
// axis must be cut from a single run.
bool layout_reshape(tensa_tensor *view, const tensa_shape *shape) {
  if (tensa_is_contiguous(view)) {
    layout_row_major(view, shape);
    return true;
  }
  int64_t strides[TENSA_MAX_RANK];
  int64_t run_length = 1, run_stride = 1;
  int old_axis = view->shape.ndim;
  for (int axis = shape->ndim - 1; axis >= 0; axis--) {
    int64_t size = shape->size[axis];
    while (run_length % size != 0 && old_axis > 0) {
      int64_t old_size = view->shape.size[--old_axis];
      if (old_size == 1) continue;
      if (run_length == 1) run_stride = view->strides[old_axis];
      if (view->strides[old_axis] != run_stride * run_length) return false;
      run_length *= old_size;
    }
    strides[axis] = run_stride;
    run_stride *= size;
    run_length /= size;
  }
  view->shape = *shape;
  for (int axis = 0; axis < shape->ndim; axis++) view->strides[axis] = strides[axis];
  return true;
}

bool layout_view_as_lines(const tensa_tensor *tensor, const tensa_shape *shape, tensa_tensor *out) {
  int last = shape->ndim - 1;
  tensa_share(tensor, out);
  if (layout_reshape(out, shape) && (out->strides[last] == 1 || shape->size[last] == 1))
    return true;
  tensa_release(out);
  return false;
}

offset_span layout_span(const tensa_shape *shape, const int64_t *strides, int64_t offset) {
  offset_span span = {offset, offset};
  for (int axis = 0; axis < shape->ndim; axis++) {
    int64_t reach = (shape->size[axis] - 1) * strides[axis];
    span.lowest += smaller(reach, 0);
    span.highest += larger(reach, 0);
  }
  return span;
}

// The first and last byte of a CPU tensor.
static offset_span address_span(const tensa_tensor *tensor) {
  offset_span span = layout_span(&tensor->shape, tensor->strides, 0);
  int64_t first = (intptr_t)tensa_host_data(tensor), size = tensa_dtypes[tensor->dtype].size;
  return (offset_span){first + span.lowest * size, first + (span.highest + 1) * size - 1};
}

static bool spans_meet(offset_span a, offset_span b) {
  return a.lowest <= b.highest && b.lowest <= a.highest;
}

static bool is_borrowed(const tensa_tensor *tensor) {
  return tensor->storage && tensor->storage->loan;
}

// Views of one storage always have one element size, so their offsets compare.
bool layouts_may_overlap(const tensa_tensor *a, const tensa_tensor *b) {
  if (a->storage == b->storage)
    return spans_meet(layout_span(&a->shape, a->strides, a->offset),
                      layout_span(&b->shape, b->strides, b->offset));
  if (!is_borrowed(a) && !is_borrowed(b)) return false;
  return tensa_host_data(a) && tensa_host_data(b) && spans_meet(address_span(a), address_span(b));
}

bool layouts_identical(const tensa_tensor *a, const tensa_tensor *b) {
  if (a->storage != b->storage || a->dtype != b->dtype || a->offset != b->offset) return false;
  if (!tensa_same_shape(&a->shape, &b->shape)) return false;
  for (int axis = 0; axis < a->shape.ndim; axis++)
    if (a->shape.size[axis] > 1 && a->strides[axis] != b->strides[axis]) return false;
  return true;
}
