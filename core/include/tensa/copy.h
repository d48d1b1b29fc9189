// Moving elements: copies, casts, assignment and transfers. Every input may be any view.
#ifndef TENSA_COPY_H
#define TENSA_COPY_H

#include "tensa/index.h"

#pragma GCC visibility push(default)

tensa_status tensa_cast(const tensa_tensor *tensor, tensa_dtype dtype, bool saturate,
                        tensa_tensor *out);
tensa_status tensa_clone(const tensa_tensor *tensor, tensa_tensor *out);

// These share storage when there is nothing to copy.
tensa_status tensa_contiguous(const tensa_tensor *tensor, tensa_tensor *out);
tensa_status tensa_to_device(const tensa_tensor *tensor, tensa_device *device, tensa_tensor *out);
tensa_status tensa_to_dtype(const tensa_tensor *tensor, tensa_dtype dtype, tensa_tensor *out);
tensa_status tensa_reshape(const tensa_tensor *tensor, const tensa_shape *shape, tensa_tensor *out);
tensa_status tensa_flatten(const tensa_tensor *tensor, int64_t first, int64_t last,
                           tensa_origin origin, tensa_tensor *out);

// Rejects a view in which elements share memory: a broadcast, or overlapping windows.
tensa_status tensa_check_writable(const tensa_tensor *target);

// Broadcasts and casts `value`, which may be on another device and may overlap `target`.
tensa_status tensa_assign(const tensa_tensor *target, const tensa_tensor *value);
tensa_status tensa_fill(const tensa_tensor *target, tensa_scalar value);

// Zeros of `shape`, with `gradient` in the slice.
tensa_status tensa_slice_gradient(const tensa_shape *shape, const tensa_index *index,
                                  const tensa_tensor *gradient, tensa_tensor *out);

// One element, at an offset that the caller has worked out from the tensor's strides. A string
// is read with tensa_get_string.
tensa_status tensa_get(const tensa_tensor *tensor, int64_t offset, tensa_scalar *out);
tensa_status tensa_set(const tensa_tensor *tensor, int64_t offset, tensa_scalar value);

// Copies by the OpenCL driver's own means, and waits: a yardstick for tensa's kernels. The tensors
// must fill storage of one size, on one OpenCL device.
tensa_status tensa_driver_copy(const tensa_tensor *target, const tensa_tensor *source);

#pragma GCC visibility pop
#endif
