// Choosing elements by position or by mask.
#ifndef TENSA_PICK_H
#define TENSA_PICK_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

// The shape of `positions` takes the place of the axis.
tensa_status tensa_take(const tensa_tensor *tensor, const tensa_tensor *positions, int64_t axis,
                        tensa_origin origin, tensa_tensor *out);

// `positions` has the tensor's rank, and broadcasts with it along the other axes.
tensa_status tensa_take_along_axis(const tensa_tensor *tensor, const tensa_tensor *positions,
                                   int64_t axis, tensa_origin origin, tensa_tensor *out);

// These write where those two read. The last write to a repeated position wins.
tensa_status tensa_put(const tensa_tensor *target, const tensa_tensor *positions,
                       const tensa_tensor *value, int64_t axis, tensa_origin origin);
tensa_status tensa_put_along_axis(const tensa_tensor *target, const tensa_tensor *positions,
                                  const tensa_tensor *value, int64_t axis, tensa_origin origin);

// int64 {count, ndim}, in row-major order.
tensa_status tensa_nonzero(const tensa_tensor *tensor, tensa_origin origin, tensa_tensor *out);

// The bool `mask` covers the leading axes, which become one.
tensa_status tensa_mask_select(const tensa_tensor *tensor, const tensa_tensor *mask,
                               tensa_tensor *out);
tensa_status tensa_mask_assign(const tensa_tensor *target, const tensa_tensor *mask,
                               const tensa_tensor *value);

#pragma GCC visibility pop
#endif
