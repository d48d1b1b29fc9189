// Choosing elements by position or by mask.
#ifndef TENSA_PICK_H
#define TENSA_PICK_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

// The shape of `positions` takes the place of the axis.
tensa_status tensa_take(const tensa_tensor *tensor, const tensa_tensor *positions, int64_t axis,
                        tensa_origin origin, tensa_tensor *out);

// int64 {count, ndim}, in row-major order.
tensa_status tensa_nonzero(const tensa_tensor *tensor, tensa_origin origin, tensa_tensor *out);

// The bool `mask` covers the leading axes, which become one.
tensa_status tensa_mask_select(const tensa_tensor *tensor, const tensa_tensor *mask,
                               tensa_tensor *out);
tensa_status tensa_mask_assign(const tensa_tensor *target, const tensa_tensor *mask,
                               const tensa_tensor *value);

#pragma GCC visibility pop
#endif
