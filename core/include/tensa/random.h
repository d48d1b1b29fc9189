// Counter-based random numbers: each depends only on the seed and its place in the stream.
#ifndef TENSA_RANDOM_H
#define TENSA_RANDOM_H

#include "tensa/view.h"

#pragma GCC visibility push(default)

typedef struct {
  uint64_t seed;
  uint64_t drawn; // advanced only by calls that succeed
} tensa_generator;

// In [0, 1).
tensa_status tensa_random_uniform(tensa_generator *generator, const tensa_shape *shape,
                                  tensa_dtype dtype, tensa_device *device, tensa_tensor *out);
tensa_status tensa_random_normal(tensa_generator *generator, const tensa_shape *shape,
                                 tensa_dtype dtype, tensa_device *device, tensa_tensor *out);

// From `low` to `high`, both included.
tensa_status tensa_random_integers(tensa_generator *generator, int64_t low, int64_t high,
                                   const tensa_shape *shape, tensa_dtype dtype,
                                   tensa_device *device, tensa_tensor *out);
tensa_status tensa_random_permutation(tensa_generator *generator, int64_t count,
                                      tensa_origin origin, tensa_device *device, tensa_tensor *out);

#pragma GCC visibility pop
#endif
