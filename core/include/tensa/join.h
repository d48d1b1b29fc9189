// Larger tensors out of smaller ones.
#ifndef TENSA_JOIN_H
#define TENSA_JOIN_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

tensa_status tensa_concat(const tensa_tensor *const *parts, int64_t count, int64_t axis,
                          tensa_origin origin, tensa_tensor *out);
tensa_status tensa_stack(const tensa_tensor *const *parts, int64_t count, int64_t axis,
                         tensa_origin origin, tensa_tensor *out);

// `counts` and the tensor's shape are aligned at their last axes, as in NumPy.
tensa_status tensa_tile(const tensa_tensor *tensor, const tensa_shape *counts, tensa_tensor *out);

typedef struct {
  enum { TENSA_PAD_CONSTANT, TENSA_PAD_EDGE, TENSA_PAD_REFLECT } mode;
  tensa_scalar value;
  int count; // must equal the tensor's rank
  int64_t before[TENSA_MAX_RANK], after[TENSA_MAX_RANK];
} tensa_padding;

tensa_status tensa_pad(const tensa_tensor *tensor, const tensa_padding *padding, tensa_tensor *out);

#pragma GCC visibility pop
#endif
