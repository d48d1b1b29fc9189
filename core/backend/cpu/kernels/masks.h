// Finds the first lane in which a comparison of vectors came out true.
#ifndef TENSA_BACKEND_CPU_KERNELS_MASKS_H
#define TENSA_BACKEND_CPU_KERNELS_MASKS_H

#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>

enum { MASKED_BYTES = 32 };
typedef __m256i byte_mask;

// MASKED_BYTES if there is none.
static inline int first_set_byte(byte_mask mask) {
  uint32_t bits = (uint32_t)_mm256_movemask_epi8(mask);
  return bits ? __builtin_ctz(bits) : MASKED_BYTES;
}
#else
enum { MASKED_BYTES = 16 };
typedef uint64_t byte_mask __attribute__((vector_size(MASKED_BYTES)));

static inline int first_set_byte(byte_mask mask) {
  if (!(mask[0] | mask[1])) return MASKED_BYTES;
  return mask[0] ? __builtin_ctzll(mask[0]) / 8 : 8 + __builtin_ctzll(mask[1]) / 8;
}
#endif

#endif
