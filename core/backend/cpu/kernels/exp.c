// exp of float32 within 1 ULP, and tanh and softmax from it. Preprocessing calls these on whole
// batches, and a call to SLEEF for each vector takes three times as long as these loops.
//
// Float arithmetic that gives a subnormal is slow on many processors, and logits a hundred apart
// are enough for that. So results that small are made as integers.
#include "backend/cpu/kernels/kernels.h"

#ifdef __AVX2__
#include <immintrin.h>
#include <math.h>

#define FUSING __attribute__((target("fma")))
#define ALL _mm256_set1_ps
#define ALL_BITS _mm256_set1_epi32

enum { LANES = 8, VECTORS = 4, BATCH = LANES * VECTORS, FRACTION_BITS = 23 };

// Adding this rounds a float to a whole number, which is then its low bits.
static const float ROUNDER = 0x1.8p23F;
// From here down, exp rounds to 0.
static const float VANISHING = -105;

// exp(x) = 2^n (1 + r * slope), where x = n ln 2 + r.
typedef struct {
  __m256i power; // n, in the place of a float's exponent
  __m256 r, slope;
} exp_parts;

// The coefficients minimise the relative error.
FUSING static inline exp_parts split_exp(__m256 x) {
  __m256 rounded = _mm256_fmadd_ps(x, ALL(0x1.715476p0F), ALL(ROUNDER));
  __m256 whole = _mm256_sub_ps(rounded, ALL(ROUNDER));
  __m256 r = _mm256_fnmadd_ps(whole, ALL(0x1.62e430p-1F), x);
  r = _mm256_fnmadd_ps(whole, ALL(-0x1.05c610p-29F), r);
  __m256 sum = _mm256_fmadd_ps(r, ALL(0x1.6a2434p-10F), ALL(0x1.1239e2p-7F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.5558f2p-5F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.555492p-3F));
  sum = _mm256_fmadd_ps(sum, r, ALL(0x1.fffffcp-2F));
  return (exp_parts){_mm256_slli_epi32(_mm256_castps_si256(rounded), FRACTION_BITS), r,
                     _mm256_fmadd_ps(sum, r, ALL(1))};
}

static inline __m256i add_power(__m256 value, __m256i power) {
  return _mm256_add_epi32(_mm256_castps_si256(value), power);
}

// The bits of exp(x), whose exponent may have run out of its range at either end.
FUSING static inline __m256i exp_bits(__m256 x) {
  exp_parts parts = split_exp(x);
  return add_power(_mm256_fmadd_ps(parts.slope, parts.r, ALL(1)), parts.power);
}

// Mends bits whose exponent has run below its range. A subnormal's bits are its value in units of
// 2^-149, and are then larger than the broken ones.
static inline __m256 mend_underflow(__m256i bits) {
  __m256i small = _mm256_min_epi32(bits, ALL_BITS(1 << FRACTION_BITS));
  __m256 units = _mm256_castsi256_ps(_mm256_add_epi32(small, ALL_BITS(149 << FRACTION_BITS)));
  return _mm256_castsi256_ps(_mm256_max_epi32(bits, _mm256_cvtps_epi32(units)));
}

FUSING static inline __m256 exp_of_any(__m256 x) {
  __m256i bits = exp_bits(_mm256_min_ps(_mm256_max_ps(x, ALL(VANISHING)), ALL(89)));
  bits = _mm256_min_epi32(bits, _mm256_castps_si256(ALL(INFINITY)));
  return _mm256_blendv_ps(mend_underflow(bits), x, _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
}

// The last few elements go through the same function, so a value never depends on its position.
typedef __m256 vector_function(__m256 x, __m256 constant);

FUSING SPECIALISED void run(vector_function *function, __m256 constant, float *out, const float *in,
                            int64_t count) {
#pragma GCC unroll 2
  for (; count >= LANES; count -= LANES, in += LANES, out += LANES)
    _mm256_storeu_ps(out, function(_mm256_loadu_ps(in), constant));
  for (int64_t i = 0; i < count; i++) out[i] = _mm256_cvtss_f32(function(ALL(in[i]), constant));
}

FUSING static inline __m256 exp_of(__m256 x, __m256 unused) { return (void)unused, exp_of_any(x); }

// True if every result is a normal number.
static inline bool is_moderate(const __m256 *x) {
  __m256i largest = _mm256_setzero_si256();
  for (int i = 0; i < VECTORS; i++)
    largest = _mm256_max_epi32(largest, _mm256_castps_si256(_mm256_andnot_ps(ALL(-0.0F), x[i])));
  return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, _mm256_castps_si256(ALL(86))));
}

FUSING static void exp_kernel(void *results, const void *const *operands, int64_t count) {
  const float *in = operands[0];
  float *out = results;
  for (; count >= BATCH; count -= BATCH, in += BATCH, out += BATCH) {
    __m256 x[VECTORS];
    for (int64_t i = 0; i < VECTORS; i++) x[i] = _mm256_loadu_ps(in + i * LANES);
    if (!is_moderate(x)) break;
    for (int64_t i = 0; i < VECTORS; i++)
      _mm256_storeu_ps(out + i * LANES, _mm256_castsi256_ps(exp_bits(x[i])));
  }
  run(exp_of, ALL(0), out, in, count);
}

// Below 1, a polynomial whose coefficients minimise the relative error. From there on,
// 1 - 2 / (exp(2x) + 1), which no longer cancels.
FUSING static inline __m256 tanh_of(__m256 x, __m256 sign_bit) {
  static const float terms[] = {-0x1.7807f8p-12F, 0x1.2db7f2p-9F, -0x1.046760p-7F, 0x1.600bd8p-6F,
                                -0x1.b96288p-5F,  0x1.110be6p-3F, -0x1.55553cp-2F};
  __m256 size = _mm256_min_ps(ALL(10), _mm256_andnot_ps(sign_bit, x)); // keeps a NaN
  __m256 square = _mm256_mul_ps(size, size), sum = ALL(terms[0]);
  UNROLLED for (size_t i = 1; i < sizeof terms / sizeof *terms; i++) sum =
      _mm256_fmadd_ps(sum, square, ALL(terms[i]));
  __m256 near = _mm256_fmadd_ps(_mm256_mul_ps(sum, square), size, size);

  exp_parts parts = split_exp(_mm256_add_ps(size, size));
  __m256 scale = _mm256_castsi256_ps(add_power(ALL(1), parts.power));
  __m256 divisor =
      _mm256_fmadd_ps(parts.slope, _mm256_mul_ps(parts.r, scale), _mm256_add_ps(scale, ALL(1)));
  __m256 far = _mm256_sub_ps(ALL(1), _mm256_div_ps(ALL(2), divisor));
  return _mm256_or_ps(_mm256_blendv_ps(near, far, _mm256_cmp_ps(size, ALL(1), _CMP_GE_OQ)),
                      _mm256_and_ps(sign_bit, x));
}

FUSING static void tanh_kernel(void *out, const void *const *in, int64_t count) {
  run(tanh_of, ALL(-0.0F), out, in[0], count);
}

// Softmax keeps its weights, and then its results, this many powers of two too high.
enum { HEADROOM = 64 };

FUSING static inline __m256 weight_of(__m256 x, __m256 largest) {
  __m256i bits = exp_bits(_mm256_max_ps(_mm256_sub_ps(x, largest), ALL(VANISHING)));
  return _mm256_castsi256_ps(_mm256_add_epi32(bits, ALL_BITS(HEADROOM << FRACTION_BITS)));
}

FUSING static void weigh(void *out, const void *const *in, int64_t count) {
  run(weight_of, ALL(*(const float *)in[1]), out, in[0], count);
}

FUSING static inline __m256 share_of(__m256 weight, __m256 factor) {
  return mend_underflow(
      add_power(_mm256_mul_ps(weight, factor), ALL_BITS(-HEADROOM * (1 << FRACTION_BITS))));
}

FUSING static void share_out(void *out, const void *const *in, int64_t count) {
  run(share_of, ALL(ldexpf(1, HEADROOM) / *(const float *)in[1]), out, in[0], count);
}

void install_exp_avx2(kernel_table *table) {
  table->apply[TENSA_OP_EXP][TENSA_FLOAT32] = exp_kernel;
  table->apply[TENSA_OP_TANH][TENSA_FLOAT32] = tanh_kernel;
  table->softmax_weights[TENSA_FLOAT32] = weigh;
  table->softmax_shares[TENSA_FLOAT32] = share_out;
}
#else
void install_exp_baseline(kernel_table *table) { (void)table; }
#endif
