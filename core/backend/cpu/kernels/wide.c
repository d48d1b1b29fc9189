// Kernels for formulas/wide.inc. Where float64 holds every operand of a block, the processor's own
// + - * / give the formulas' results, many times as fast.
#include "backend/cpu/kernels/kernels.h"
#include "formulas/dialect.h"

#include "formulas/wide.inc"

// An integer from 0 up to 2^52 is the fraction of a float64 that is 2^52 larger, which makes for a
// conversion that vectorises. Signed ones are first raised into that range.
typedef struct {
  uint64_t raise, exponent_bits, excess_bits;
  double offset;
} conversion;

static conversion conversion_from(uint64_t format) {
  if (format == WIDE_FLOAT64) return (conversion){0};
  uint64_t raise = format == WIDE_SIGNED ? UINT64_C(1) << 51 : 0;
  return (conversion){raise, as_ulong(0x1p52), UINT64_MAX << 52, 0x1p52 + (double)raise};
}

static inline double to_float64(uint64_t bits, conversion from) {
  return as_double((bits + from.raise) | from.exponent_bits) - from.offset;
}

static bool can_convert(const uint64_t *bits, int64_t count, conversion from) {
  uint64_t seen = 0;
#pragma omp simd reduction(| : seen)
  for (int64_t i = 0; i < count; i++) seen |= bits[i] + from.raise;
  return (seen & from.excess_bits) == 0;
}

typedef uint64_t exact_formula(uint64_t, uint64_t, uint64_t);
typedef double float64_formula(double, double);

SPECIALISED void run(exact_formula *exact, float64_formula *fast, uint64_t *out,
                     const void *const *in, int64_t count) {
  const uint64_t *a = in[0], *b = in[1], formats = *(const uint64_t *)in[2];
  conversion from_a = conversion_from(formats % WIDE_FORMATS);
  conversion from_b = conversion_from(formats / WIDE_FORMATS);
  if (fast && can_convert(a, count, from_a) && can_convert(b, count, from_b)) {
    EACH_ELEMENT out[i] = as_uint((float)fast(to_float64(a[i], from_a), to_float64(b[i], from_b)));
    return;
  }
  for (int64_t i = 0; i < count; i++) out[i] = exact(a[i], b[i], formats);
}

static inline double add(double a, double b) { return a + b; }
static inline double subtract(double a, double b) { return a - b; }
static inline double multiply(double a, double b) { return a * b; }
static inline double divide(double a, double b) { return a / b; }

#define DEFINE_KERNEL(name, fast)                                                                  \
  static void name##_kernel(void *out, const void *const *in, int64_t count) {                     \
    run(name##_uint64, fast, out, in, count);                                                      \
  }

DEFINE_KERNEL(wide_add, add)
DEFINE_KERNEL(wide_subtract, subtract)
DEFINE_KERNEL(wide_multiply, multiply)
DEFINE_KERNEL(wide_divide, divide)
DEFINE_KERNEL(wide_floor_divide, NULL)
DEFINE_KERNEL(wide_modulo, NULL)

#define INSTALL_KERNEL(id, name, ...) table->apply[TENSA_OP_##id][TENSA_UINT64] = name##_kernel;

void SUFFIXED(install_wide, INSTRUCTION_SET)(kernel_table *table) { TENSA_WIDE_OPS(INSTALL_KERNEL) }
