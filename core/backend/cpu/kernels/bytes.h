// Vectors of 16 bytes, for the kernels that rearrange elements. HAS_BYTE_VECTORS and
// HAS_BYTE_SHUFFLE say which of these the instruction set has.
#ifndef TENSA_BACKEND_CPU_KERNELS_BYTES_H
#define TENSA_BACKEND_CPU_KERNELS_BYTES_H

#include "backend/cpu/kernels/kernels.h"

#if defined(__SSE2__)
#include <immintrin.h>
#define HAS_BYTE_VECTORS

typedef __m128i byte_vector;

static inline byte_vector load_bytes(const void *from) { return _mm_loadu_si128(from); }
static inline void store_bytes(void *to, byte_vector bytes) { _mm_storeu_si128(to, bytes); }

// Alternates the elements of the low or the high halves of two vectors.
SPECIALISED byte_vector interleave(byte_vector a, byte_vector b, bool high, int64_t size) {
  switch (size) {
    case 1: return high ? _mm_unpackhi_epi8(a, b) : _mm_unpacklo_epi8(a, b);
    case 2: return high ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
    case 4: return high ? _mm_unpackhi_epi32(a, b) : _mm_unpacklo_epi32(a, b);
    default: return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
  }
}

#ifdef __SSSE3__
#define HAS_BYTE_SHUFFLE

// A pick of NOT_IN_WINDOW gives 0.
static inline byte_vector pick_bytes(byte_vector window, byte_vector picks) {
  return _mm_shuffle_epi8(window, picks);
}
#endif

#elif defined(__aarch64__)
#include <arm_neon.h>
#define HAS_BYTE_VECTORS
#define HAS_BYTE_SHUFFLE

typedef uint8x16_t byte_vector;

static inline byte_vector load_bytes(const void *from) { return vld1q_u8(from); }
static inline void store_bytes(void *to, byte_vector bytes) { vst1q_u8(to, bytes); }

#define ZIP(bits, lanes)                                                                           \
  (byte_vector)(high ? vzip2q_u##bits((lanes)a, (lanes)b) : vzip1q_u##bits((lanes)a, (lanes)b))

SPECIALISED byte_vector interleave(byte_vector a, byte_vector b, bool high, int64_t size) {
  switch (size) {
    case 1: return ZIP(8, uint8x16_t);
    case 2: return ZIP(16, uint16x8_t);
    case 4: return ZIP(32, uint32x4_t);
    default: return ZIP(64, uint64x2_t);
  }
}

static inline byte_vector pick_bytes(byte_vector window, byte_vector picks) {
  return vqtbl1q_u8(window, picks);
}
#endif

#endif
