// Views. These functions rewrite a tensor's shape and strides in place, touch neither elements nor
// references, and change nothing on failure.
#ifndef TENSA_VIEW_H
#define TENSA_VIEW_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

// Where a caller's positions start. Negative ones count from the end under both.
typedef enum { TENSA_FROM_ZERO, TENSA_FROM_ONE } tensa_origin;

typedef struct {
  tensa_origin origin;
  int count;
  int64_t at[TENSA_MAX_RANK];
} tensa_axes;

// Turns a caller's axis into one in [0, ndim).
tensa_status tensa_resolve_axis(int64_t axis, tensa_origin origin, int ndim, int *out);

// Sets one bit per axis and rejects repeats. NULL means every axis.
tensa_status tensa_resolve_axes(const tensa_axes *axes, int ndim, uint32_t *mask);

tensa_status tensa_expand_dims(tensa_tensor *view, int64_t axis, tensa_origin origin);
tensa_status tensa_reverse(tensa_tensor *view, const tensa_axes *axes);
tensa_status tensa_squeeze(tensa_tensor *view, const tensa_axes *axes); // NULL: all of size 1
tensa_status tensa_permute(tensa_tensor *view, const tensa_axes *axes);
tensa_status tensa_transpose(tensa_tensor *view, int64_t a, int64_t b, tensa_origin origin);
tensa_status tensa_broadcast_to(tensa_tensor *view, const tensa_shape *shape);
tensa_status tensa_bitcast(tensa_tensor *view, tensa_dtype dtype);

// An axis keeps the start of every `step`th window, and a new last axis runs along the window.
tensa_status tensa_windows(tensa_tensor *view, int64_t size, int64_t step, int64_t axis,
                           tensa_origin origin);

// Two axes give way to their diagonal, as the last one.
tensa_status tensa_diagonal(tensa_tensor *view, const tensa_axes *pair);

// These take resolved axes and positions from 0, which they trust.
void tensa_narrow(tensa_tensor *view, int axis, int64_t first, int64_t count);
void tensa_flip(tensa_tensor *view, int axis);
void tensa_move_axis(tensa_tensor *view, int from, int to);

#pragma GCC visibility pop
#endif
