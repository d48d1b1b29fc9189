// Seeded shapes, views and values, leaning toward those that have kernels of their own.
#ifndef SPEC_KERNELS_GENERATE_H
#define SPEC_KERNELS_GENERATE_H

#include "expect.h"

void seed_generator(uint64_t seed);

// Both ends are included.
int64_t between(int64_t low, int64_t high);
static inline bool one_in(int64_t count) { return between(1, count) == 1; }

#define COUNT_OF(array) ((int64_t)(sizeof(array) / sizeof *(array)))
#define ONE_OF(array) ((array)[between(0, COUNT_OF(array) - 1)])

tensa_dtype any_dtype(void);

// Neither bool, complex nor an 8-bit float.
tensa_dtype any_real_dtype(void);

int64_t any_channel_count(void);

// Has up to about `budget` elements, and at least one.
tensa_shape any_shape(int64_t budget);

typedef enum {
  ANY_VALUES,      // any bits, with more than their share of limits, ties, infinities and NaN
  MODERATE_VALUES, // floats from -8 to 8, and integers of any size
  SMALL_INTEGERS,  // from -3 to 3, so that sums are exact in any order
} value_style;

void any_element(tensa_dtype dtype, value_style style, void *to);

enum { GUARD_ELEMENTS = 64 };

// A view that may be reversed, strided, transposed and offset, in a buffer full of such values.
// `buffer` may be NULL. Otherwise it gets the whole buffer, and the view has guards at both ends.
tensa_tensor any_view(const tensa_shape *shape, tensa_dtype dtype, value_style style,
                      tensa_tensor *buffer);

// A view that broadcasts to `shape`, often from fewer or shorter axes.
tensa_tensor any_operand(const tensa_shape *shape, tensa_dtype dtype, value_style style);

// These do not add a reference.
tensa_tensor broadcast(const tensa_tensor *view, const tensa_shape *shape);
tensa_tensor with_axes_last(const tensa_tensor *view, uint32_t axis_mask);

#endif
