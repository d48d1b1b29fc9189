// The widest vectors of AVX2 or AVX-512, for kernels that are written once for both. Arithmetic
// uses C's operators, and WIDE(name) is the intrinsic of that name at this width.
#ifndef TENSA_BACKEND_CPU_KERNELS_VECTORS_H
#define TENSA_BACKEND_CPU_KERNELS_VECTORS_H

#include <immintrin.h>
#include <stdbool.h>

#ifdef __AVX512F__
#define WIDE(name) _mm512_##name
typedef __m512 floats;
typedef __m512i integers;

// Each lane is that of `small` where x < limit or is NaN, and otherwise that of `large`.
static inline floats split_at(floats x, floats limit, floats small, floats large) {
  return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(x, limit, _CMP_GE_OQ), small, large);
}

static inline floats keep_nans(floats x, floats otherwise) {
  return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q), otherwise, x);
}

static inline bool any_int32_above(integers x, integers limit) {
  return _mm512_cmpgt_epi32_mask(x, limit);
}
#else
#define WIDE(name) _mm256_##name
typedef __m256 floats;
typedef __m256i integers;

static inline floats split_at(floats x, floats limit, floats small, floats large) {
  return _mm256_blendv_ps(small, large, _mm256_cmp_ps(x, limit, _CMP_GE_OQ));
}

static inline floats keep_nans(floats x, floats otherwise) {
  return _mm256_blendv_ps(otherwise, x, _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
}

static inline bool any_int32_above(integers x, integers limit) {
  return _mm256_movemask_epi8(_mm256_cmpgt_epi32(x, limit));
}
#endif

static inline integers load_integers(const void *from) { return (integers)WIDE(loadu_ps)(from); }
static inline void store_integers(void *to, integers x) { WIDE(storeu_ps)(to, (floats)x); }

#endif
