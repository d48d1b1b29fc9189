// Each of these makes up one case of about `budget` elements, runs it, and checks the result.
#ifndef SPEC_KERNELS_FAMILIES_H
#define SPEC_KERNELS_FAMILIES_H

#include "generate.h"
#include "tensa/arithmetic.h"

void check_copy(int64_t budget);
void check_cast(int64_t budget);
void check_assign(int64_t budget);
void check_elementwise(int64_t budget);
void check_fused(int64_t budget);
void check_reduce(int64_t budget);
void check_argmax(int64_t budget);
void check_softmax(int64_t budget);
void check_sort(int64_t budget);
void check_resize(int64_t budget);
void check_matmul(int64_t budget);

// A new row-major tensor, converted one element at a time.
tensa_tensor naive_cast(const tensa_tensor *view, tensa_dtype dtype, bool saturate);

// The distance from 1 to the next number of the dtype in which a float is computed.
static inline long double epsilon_of(tensa_dtype dtype) {
  return dtype == TENSA_FLOAT64 ? 0x1p-52L : 0x1p-23L;
}

#endif
