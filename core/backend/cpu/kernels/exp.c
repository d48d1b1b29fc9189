// exp of float32 within 1 ULP, and tanh and softmax from it. Preprocessing calls these on whole
// batches, and a call to SLEEF for each vector takes three times as long as these loops.
//
// Float arithmetic that gives a subnormal is slow on many processors, and logits a hundred apart
// are enough for that. So results that small are made as integers.
#include "backend/cpu/kernels/kernels.h"
#include "formulas/suffix.h"

#ifdef __AVX2__
#include <math.h>

#include "backend/cpu/kernels/vectors.h"

#define FUSING __attribute__((target("fma")))
#define ALL WIDE(set1_ps)
#define ALL_BITS WIDE(set1_epi32)

enum { LANES = sizeof(floats) / sizeof(float), VECTORS = 4, BATCH = LANES * VECTORS };
enum { FRACTION_BITS = 23 };

// Adding this rounds a float to a whole number, which is then its low bits.
static const float ROUNDER = 0x1.8p23F;
// From here down, exp rounds to 0.
static const float VANISHING = -105;

// exp(x) = 2^n (1 + r * slope), where x = n ln 2 + r.
typedef struct {
  integers power; // n, in the place of a float's exponent
  floats r, slope;
} exp_parts;

// The coefficients minimise the relative error.
FUSING static inline exp_parts split_exp(floats x) {
  floats rounded = WIDE(fmadd_ps)(x, ALL(0x1.715476p0F), ALL(ROUNDER));
  floats whole = rounded - ROUNDER;
  floats r = WIDE(fnmadd_ps)(whole, ALL(0x1.62e430p-1F), x);
  r = WIDE(fnmadd_ps)(whole, ALL(-0x1.05c610p-29F), r);
  floats sum = WIDE(fmadd_ps)(r, ALL(0x1.6a2434p-10F), ALL(0x1.1239e2p-7F));
  sum = WIDE(fmadd_ps)(sum, r, ALL(0x1.5558f2p-5F));
  sum = WIDE(fmadd_ps)(sum, r, ALL(0x1.555492p-3F));
  sum = WIDE(fmadd_ps)(sum, r, ALL(0x1.fffffcp-2F));
  return (exp_parts){WIDE(slli_epi32)((integers)rounded, FRACTION_BITS), r,
                     WIDE(fmadd_ps)(sum, r, ALL(1))};
}

static inline integers add_power(floats value, integers power) {
  return WIDE(add_epi32)((integers)value, power);
}

// The bits of exp(x), whose exponent may have run out of its range at either end.
FUSING static inline integers exp_bits(floats x) {
  exp_parts parts = split_exp(x);
  return add_power(WIDE(fmadd_ps)(parts.slope, parts.r, ALL(1)), parts.power);
}

// Mends bits whose exponent has run below its range. A subnormal's bits are its value in units of
// 2^-149, and are then larger than the broken ones.
static inline floats mend_underflow(integers bits) {
  integers small = WIDE(min_epi32)(bits, ALL_BITS(1 << FRACTION_BITS));
  floats units = (floats)WIDE(add_epi32)(small, ALL_BITS(149 << FRACTION_BITS));
  return (floats)WIDE(max_epi32)(bits, WIDE(cvtps_epi32)(units));
}

FUSING static inline floats exp_of_any(floats x) {
  integers bits = exp_bits(WIDE(min_ps)(WIDE(max_ps)(x, ALL(VANISHING)), ALL(89)));
  bits = WIDE(min_epi32)(bits, (integers)ALL(INFINITY));
  return keep_nans(x, mend_underflow(bits));
}

// The last few elements go through the same function, so a value never depends on its position.
typedef floats vector_function(floats x, floats constant);

FUSING SPECIALISED void run(vector_function *function, floats constant, float *out, const float *in,
                            int64_t count) {
#pragma GCC unroll 2
  for (; count >= LANES; count -= LANES, in += LANES, out += LANES)
    WIDE(storeu_ps)(out, function(WIDE(loadu_ps)(in), constant));
  for (int64_t i = 0; i < count; i++) out[i] = function(ALL(in[i]), constant)[0];
}

FUSING static inline floats exp_of(floats x, floats unused) { return (void)unused, exp_of_any(x); }

// True if every result is a normal number.
static inline bool is_moderate(const floats *x) {
  integers largest = {0};
  for (int i = 0; i < VECTORS; i++)
    largest = WIDE(max_epi32)(largest, (integers)WIDE(andnot_ps)(ALL(-0.0F), x[i]));
  return !any_int32_above(largest, (integers)ALL(86));
}

FUSING static void exp_kernel(void *results, const void *const *operands, int64_t count) {
  const float *in = operands[0];
  float *out = results;
  for (; count >= BATCH; count -= BATCH, in += BATCH, out += BATCH) {
    floats x[VECTORS];
    for (int64_t i = 0; i < VECTORS; i++) x[i] = WIDE(loadu_ps)(in + i * LANES);
    if (!is_moderate(x)) break;
    for (int64_t i = 0; i < VECTORS; i++) WIDE(storeu_ps)(out + i * LANES, (floats)exp_bits(x[i]));
  }
  run(exp_of, ALL(0), out, in, count);
}

// Below 1, a polynomial whose coefficients minimise the relative error. From there on,
// 1 - 2 / (exp(2x) + 1), which no longer cancels.
FUSING static inline floats tanh_of(floats x, floats sign_bit) {
  static const float terms[] = {-0x1.7807f8p-12F, 0x1.2db7f2p-9F, -0x1.046760p-7F, 0x1.600bd8p-6F,
                                -0x1.b96288p-5F,  0x1.110be6p-3F, -0x1.55553cp-2F};
  floats size = WIDE(min_ps)(ALL(10), WIDE(andnot_ps)(sign_bit, x)); // keeps a NaN
  floats square = size * size, sum = ALL(terms[0]);
  UNROLLED for (size_t i = 1; i < sizeof terms / sizeof *terms; i++) sum =
      WIDE(fmadd_ps)(sum, square, ALL(terms[i]));
  floats near = WIDE(fmadd_ps)(sum * square, size, size);

  exp_parts parts = split_exp(size + size);
  floats scale = (floats)add_power(ALL(1), parts.power);
  floats divisor = WIDE(fmadd_ps)(parts.slope, parts.r * scale, scale + 1);
  floats far = 1 - 2 / divisor;
  return WIDE(or_ps)(split_at(size, ALL(1), near, far), WIDE(and_ps)(sign_bit, x));
}

FUSING static void tanh_kernel(void *out, const void *const *in, int64_t count) {
  run(tanh_of, ALL(-0.0F), out, in[0], count);
}

// Softmax keeps its weights, and then its results, this many powers of two too high.
enum { HEADROOM = 64 };

FUSING static inline floats weight_of(floats x, floats largest) {
  integers bits = exp_bits(WIDE(max_ps)(x - largest, ALL(VANISHING)));
  return (floats)WIDE(add_epi32)(bits, ALL_BITS(HEADROOM << FRACTION_BITS));
}

FUSING static void weigh(void *out, const void *const *in, int64_t count) {
  run(weight_of, ALL(*(const float *)in[1]), out, in[0], count);
}

FUSING static inline floats share_of(floats weight, floats factor) {
  return mend_underflow(add_power(weight * factor, ALL_BITS(-HEADROOM * (1 << FRACTION_BITS))));
}

FUSING static void share_out(void *out, const void *const *in, int64_t count) {
  run(share_of, ALL(ldexpf(1, HEADROOM) / *(const float *)in[1]), out, in[0], count);
}

void SUFFIXED(install_exp, INSTRUCTION_SET)(kernel_table *table) {
  table->apply[TENSA_OP_EXP][TENSA_FLOAT32] = exp_kernel;
  table->apply[TENSA_OP_TANH][TENSA_FLOAT32] = tanh_kernel;
  table->softmax_weights[TENSA_FLOAT32] = weigh;
  table->softmax_shares[TENSA_FLOAT32] = share_out;
}
#else
void install_exp_baseline(kernel_table *table) { (void)table; }
#endif
