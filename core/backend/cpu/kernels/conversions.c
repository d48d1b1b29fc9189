// The conversions that compilers vectorise poorly or not at all. Each gives the bits of its
// formula, which stays the kernel for other instruction sets.
#include <string.h>

#include "backend/cpu/kernels/bytes.h"
#include "formulas/suffix.h"

enum { WIDEST_BATCH = 256 }; // bytes

// Converts a fixed number of elements.
typedef void batch_function(void *out, const void *in);

// The tail is padded to a whole batch, so that nothing is read or written out of bounds.
__attribute__((unused)) SPECIALISED void in_batches(batch_function *convert, int64_t batch,
                                                    char *out, int64_t out_size, const char *in,
                                                    int64_t in_size, int64_t count) {
#pragma GCC unroll 4
  for (; count >= batch; count -= batch, out += batch * out_size, in += batch * in_size)
    convert(out, in);
  if (count <= 0) return;
  char padded[WIDEST_BATCH], converted[WIDEST_BATCH];
  memset(padded, 0, (size_t)(batch * in_size));
  memcpy(padded, in, (size_t)(count * in_size));
  convert(converted, padded);
  memcpy(out, converted, (size_t)(count * out_size));
}

#if defined(__AVX2__)
static inline void float32_to_float16(void *out, const void *in) {
  _mm_storeu_si128(out, _mm256_cvtps_ph(_mm256_loadu_ps(in), _MM_FROUND_TO_NEAREST_INT));
}

static inline void float16_to_float32(void *out, const void *in) {
  _mm256_storeu_ps(out, _mm256_cvtph_ps(_mm_loadu_si128(in)));
}

// Vector `at` as int32, with NaN as 0. Too large a float converts to INT32_MIN, so it is flipped.
static inline __m256i truncate(const void *in, int64_t at) {
  __m256 values = _mm256_loadu_ps((const float *)in + 8 * at);
  __m256 too_large = _mm256_cmp_ps(values, _mm256_set1_ps(0x1p31F), _CMP_GE_OQ);
  values = _mm256_and_ps(values, _mm256_cmp_ps(values, values, _CMP_ORD_Q));
  return _mm256_xor_si256(_mm256_cvttps_epi32(values), _mm256_castps_si256(too_large));
}

// For an unsigned target, whose packing turns the INT32_MIN of NaN into 0 anyway.
static inline __m256i truncate_unsigned(const void *in, int64_t at) {
  return _mm256_cvttps_epi32(
      _mm256_min_ps(_mm256_set1_ps(UINT16_MAX), _mm256_loadu_ps((const float *)in + 8 * at)));
}

// Packing saturates, but works within each half of a vector; these restore the order.
static inline void store_packed_once(void *out, __m256i packed) {
  _mm256_storeu_si256(out, _mm256_permute4x64_epi64(packed, 0xd8));
}

static inline void store_packed_twice(void *out, __m256i packed) {
  _mm256_storeu_si256(
      out, _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

static inline void float32_to_int32(void *out, const void *in) {
  _mm256_storeu_si256(out, truncate(in, 0));
}

static inline void float32_to_int16(void *out, const void *in) {
  store_packed_once(out, _mm256_packs_epi32(truncate(in, 0), truncate(in, 1)));
}

static inline void float32_to_uint16(void *out, const void *in) {
  store_packed_once(out, _mm256_packus_epi32(truncate_unsigned(in, 0), truncate_unsigned(in, 1)));
}

static inline void float32_to_int8(void *out, const void *in) {
  __m256i first = _mm256_packs_epi32(truncate(in, 0), truncate(in, 1));
  store_packed_twice(
      out, _mm256_packs_epi16(first, _mm256_packs_epi32(truncate(in, 2), truncate(in, 3))));
}

SPECIALISED void pack_bytes(void *out, const void *in, __m256i (*as_int32)(const void *, int64_t)) {
  __m256i first = _mm256_packs_epi32(as_int32(in, 0), as_int32(in, 1));
  __m256i second = _mm256_packs_epi32(as_int32(in, 2), as_int32(in, 3));
  store_packed_twice(out, _mm256_packus_epi16(first, second));
}

static inline void float32_to_uint8(void *out, const void *in) {
  pack_bytes(out, in, truncate_unsigned);
}

static inline void float64_to_int32(void *out, const void *in) {
  __m256d values = _mm256_loadu_pd(in);
  values = _mm256_and_pd(values, _mm256_cmp_pd(values, values, _CMP_ORD_Q));
  _mm_storeu_si128(out, _mm256_cvttpd_epi32(_mm256_min_pd(values, _mm256_set1_pd(INT32_MAX))));
}

static inline __m256i truncate_float64(const void *in, int64_t at) {
  __m128i halves[2];
  for (int64_t i = 0; i < 2; i++) float64_to_int32(&halves[i], (const double *)in + 8 * at + 4 * i);
  return _mm256_set_m128i(halves[1], halves[0]);
}

static inline void float64_to_int16(void *out, const void *in) {
  store_packed_once(out, _mm256_packs_epi32(truncate_float64(in, 0), truncate_float64(in, 1)));
}

static inline __m256i truncate_float64_unsigned(const void *in, int64_t at) {
  __m128i halves[2];
  for (int64_t i = 0; i < 2; i++)
    halves[i] = _mm256_cvttpd_epi32(_mm256_min_pd(
        _mm256_set1_pd(UINT16_MAX), _mm256_loadu_pd((const double *)in + 8 * at + 4 * i)));
  return _mm256_set_m128i(halves[1], halves[0]);
}

static inline void float64_to_uint8(void *out, const void *in) {
  pack_bytes(out, in, truncate_float64_unsigned);
}

static inline __m256i low_bytes_of_int64(const void *in, int64_t at) {
  const float *words = (const float *)in + 16 * at;
  __m256 low = _mm256_shuffle_ps(_mm256_loadu_ps(words), _mm256_loadu_ps(words + 8), 0x88);
  return _mm256_permute4x64_epi64((__m256i)low, 0xd8) & _mm256_set1_epi32(UINT8_MAX);
}

static inline void int64_to_uint8(void *out, const void *in) {
  pack_bytes(out, in, low_bytes_of_int64);
}

// The machine gives INT64_MIN for whatever does not fit, so only that result needs a second look.
static inline int64_t clamped(int64_t converted, double value) {
  if (__builtin_expect(converted != INT64_MIN, true) || value < 0) return converted;
  return value > 0 ? INT64_MAX : 0;
}

// AVX2 cannot convert int64, but most values fit the int32 that it can.
static inline bool widen_if_all_fit(void *out, __m128i converted) {
  _mm256_storeu_si256(out, _mm256_cvtepi32_epi64(converted));
  return !_mm_movemask_epi8(_mm_cmpeq_epi32(converted, _mm_set1_epi32(INT32_MIN)));
}

static inline void float64s_to_int64(int64_t *out, __m256d values) {
  if (__builtin_expect(widen_if_all_fit(out, _mm256_cvttpd_epi32(values)), true)) return;
  for (int i = 0; i < 4; i++) out[i] = clamped(_mm_cvttsd_si64(_mm_set_sd(values[i])), values[i]);
}

static inline void float32_to_int64(void *out, const void *in) {
  float64s_to_int64(out, _mm256_cvtps_pd(_mm_loadu_ps(in)));
}

static inline void float64_to_int64(void *out, const void *in) {
  float64s_to_int64(out, _mm256_loadu_pd(in));
}

// Each half is put into the fraction of a large power of two, and so becomes a float exactly. Only
// their sum rounds.
static inline void int64_to_float64(void *out, const void *in) {
  __m256i values = _mm256_loadu_si256(in);
  __m256i low = _mm256_blend_epi32(values, (__m256i)_mm256_set1_pd(0x1p52), 0xaa);
  __m256i high = _mm256_srli_epi64(values, 32) ^ (__m256i)_mm256_set1_pd(0x1p84 + 0x1p63);
  _mm256_storeu_pd(out, ((__m256d)high - (0x1p84 + 0x1p63 + 0x1p52)) + (__m256d)low);
}

static inline void int64_to_float32(void *out, const void *in) {
  const int64_t *values = in;
  __m256 first = _mm256_loadu_ps(in), second = _mm256_loadu_ps((const float *)(values + 4));
  __m256i low = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88));
  __m256i high = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xdd));
  __m256i excess = _mm256_xor_si256(high, _mm256_srai_epi32(low, 31));
  if (_mm256_testz_si256(excess, excess))
    store_packed_once(out, _mm256_castps_si256(_mm256_cvtepi32_ps(low)));
  else
    for (int i = 0; i < 8; i++) ((float *)out)[i] = (float)values[i];
}

// Columns: function, elements in a batch, source and its size, target and its size.
#define CONVERSIONS(X)                                                                             \
  X(float32_to_float16, 8, FLOAT32, 4, FLOAT16, 2)                                                 \
  X(float16_to_float32, 8, FLOAT16, 2, FLOAT32, 4)                                                 \
  X(float32_to_int32, 8, FLOAT32, 4, INT32, 4)                                                     \
  X(float32_to_int16, 16, FLOAT32, 4, INT16, 2)                                                    \
  X(float32_to_uint16, 16, FLOAT32, 4, UINT16, 2)                                                  \
  X(float32_to_int8, 32, FLOAT32, 4, INT8, 1)                                                      \
  X(float32_to_uint8, 32, FLOAT32, 4, UINT8, 1)                                                    \
  X(float64_to_int32, 4, FLOAT64, 8, INT32, 4)                                                     \
  X(float64_to_int16, 16, FLOAT64, 8, INT16, 2)                                                    \
  X(float64_to_uint8, 32, FLOAT64, 8, UINT8, 1)                                                    \
  X(float32_to_int64, 4, FLOAT32, 4, INT64, 8)                                                     \
  X(float64_to_int64, 4, FLOAT64, 8, INT64, 8)                                                     \
  X(int64_to_uint8, 32, INT64, 8, UINT8, 1)                                                        \
  X(int64_to_float64, 4, INT64, 8, FLOAT64, 8)                                                     \
  X(int64_to_float32, 8, INT64, 8, FLOAT32, 4)

#elif defined(__aarch64__)
static inline void float32_to_float16(void *out, const void *in) {
  vst1_u16(out, vreinterpret_u16_f16(vcvt_f16_f32(vld1q_f32(in))));
}

static inline void float16_to_float32(void *out, const void *in) {
  vst1q_f32(out, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(in))));
}

#define CONVERSIONS(X)                                                                             \
  X(float32_to_float16, 4, FLOAT32, 4, FLOAT16, 2)                                                 \
  X(float16_to_float32, 4, FLOAT16, 2, FLOAT32, 4)

#else
#define CONVERSIONS(X)
#endif

#define DEFINE_KERNEL(function, batch, from, from_size, to, to_size)                               \
  static void function##_kernel(void *out, const void *const *in, int64_t count) {                 \
    in_batches(function, batch, out, to_size, in[0], from_size, count);                            \
  }
#define INSTALL_KERNEL(function, batch, from, from_size, to, to_size)                              \
  table->convert[TENSA_##to][TENSA_##from] = function##_kernel;

CONVERSIONS(DEFINE_KERNEL)

void SUFFIXED(install_conversions, INSTRUCTION_SET)(kernel_table *table) {
  (void)table;
  CONVERSIONS(INSTALL_KERNEL)
}
