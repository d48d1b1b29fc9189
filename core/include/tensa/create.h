// New tensors.
#ifndef TENSA_CREATE_H
#define TENSA_CREATE_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

tensa_status tensa_full(const tensa_shape *shape, tensa_scalar value, tensa_dtype dtype,
                        tensa_device *device, tensa_tensor *out);
tensa_status tensa_eye(int64_t size, tensa_dtype dtype, tensa_device *device, tensa_tensor *out);

// first + i * step, up to and including `last`.
tensa_status tensa_range(tensa_scalar first, tensa_scalar last, tensa_scalar step,
                         tensa_dtype dtype, tensa_device *device, tensa_tensor *out);
tensa_status tensa_linspace(tensa_scalar first, tensa_scalar last, int64_t count, tensa_dtype dtype,
                            tensa_device *device, tensa_tensor *out);

// A CPU tensor from row-major bytes. Any non-zero bool byte is true.
tensa_status tensa_from_bytes(const void *bytes, size_t length, tensa_dtype dtype,
                              const tensa_shape *shape, tensa_tensor *out);

// Makes every non-zero byte 1. Bytes from outside need this before they are used as bool.
void tensa_normalize_bools(uint8_t *bytes, size_t length);

#pragma GCC visibility pop
#endif
