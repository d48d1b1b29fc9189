// exp of float32, within 1 ULP. It is the one function that preprocessing calls on whole batches,
// and a call to SLEEF for each vector takes three times as long as this loop.
#include "backend/cpu/kernels/kernels.h"

#ifdef __AVX2__
#include <immintrin.h>

#define FUSING __attribute__((target("fma")))
#define ALL _mm256_set1_ps

// Adding this rounds a float to a whole number, which is then its low bits.
static const float ROUNDER = 0x1.8p23F;

// Splits x into n ln 2 + r, and returns exp(r). The coefficients minimise the relative error.
FUSING static inline __m256 exp_of_remainder(__m256 x, __m256i *n) {
  __m256 rounded = _mm256_fmadd_ps(x, ALL(0x1.715476p0F), ALL(ROUNDER));
  __m256 whole = _mm256_sub_ps(rounded, ALL(ROUNDER));
  __m256 r = _mm256_fnmadd_ps(whole, ALL(0x1.62e430p-1F), x);
  r = _mm256_fnmadd_ps(whole, ALL(-0x1.05c610p-29F), r);
  __m256 sum = _mm256_fmadd_ps(r, ALL(0x1.6a2434p-10F), ALL(0x1.1239e2p-7F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.5558f2p-5F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.555492p-3F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.fffffcp-2F));
  sum = _mm256_fmadd_ps(sum, r, ALL(1));
  *n = _mm256_castps_si256(rounded);
  return _mm256_fmadd_ps(sum, r, ALL(1));
}

static inline __m256 times_power_of_two(__m256 value, __m256i power) {
  return _mm256_castsi256_ps(
      _mm256_add_epi32(_mm256_castps_si256(value), _mm256_slli_epi32(power, 23)));
}

// Two steps reach subnormals and infinity, and leave every other result as one step does. Results
// that round to 0 are not computed, because masked logits are common and underflow can be slow.
FUSING static inline __m256 exp_of_any(__m256 x) {
  __m256 vanishes = _mm256_cmp_ps(x, ALL(-104), _CMP_LT_OQ);
  __m256i n;
  __m256 value = exp_of_remainder(_mm256_min_ps(ALL(89), _mm256_andnot_ps(vanishes, x)), &n);
  n = _mm256_sub_epi32(n, _mm256_castps_si256(ALL(ROUNDER)));
  __m256i half = _mm256_srai_epi32(n, 1);
  value = _mm256_mul_ps(value, times_power_of_two(ALL(1), half));
  value = _mm256_mul_ps(value, times_power_of_two(ALL(1), _mm256_sub_epi32(n, half)));
  return _mm256_andnot_ps(vanishes, value);
}

// True if every result is a normal number.
static inline bool is_moderate(const __m256 *x, int count) {
  __m256i largest = _mm256_setzero_si256();
  for (int i = 0; i < count; i++)
    largest = _mm256_max_epi32(largest, _mm256_castps_si256(_mm256_andnot_ps(ALL(-0.0F), x[i])));
  return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, _mm256_castps_si256(ALL(86))));
}

FUSING static void exp_kernel(void *results, const void *const *operands, int64_t count) {
  enum { LANES = 8, VECTORS = 4, BATCH = LANES * VECTORS };
  const float *in = operands[0];
  float *out = results;
  for (; count >= BATCH; count -= BATCH, in += BATCH, out += BATCH) {
    __m256 x[VECTORS];
    __m256i n;
    for (int64_t i = 0; i < VECTORS; i++) x[i] = _mm256_loadu_ps(in + i * LANES);
    if (__builtin_expect(is_moderate(x, VECTORS), true)) {
      for (int64_t i = 0; i < VECTORS; i++) {
        __m256 value = exp_of_remainder(x[i], &n);
        _mm256_storeu_ps(out + i * LANES, times_power_of_two(value, n));
      }
    } else {
      for (int64_t i = 0; i < VECTORS; i++) _mm256_storeu_ps(out + i * LANES, exp_of_any(x[i]));
    }
  }
  for (; count >= LANES; count -= LANES, in += LANES, out += LANES)
    _mm256_storeu_ps(out, exp_of_any(_mm256_loadu_ps(in)));
  for (int64_t i = 0; i < count; i++) out[i] = _mm256_cvtss_f32(exp_of_any(ALL(in[i])));
}

void install_exp_avx2(kernel_table *table) {
  table->apply[TENSA_OP_EXP][TENSA_FLOAT32] = exp_kernel;
}
#else
void install_exp_baseline(kernel_table *table) { (void)table; }
#endif
