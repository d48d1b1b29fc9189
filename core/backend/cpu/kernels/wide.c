// Kernels for formulas/wide.inc. Where float64 holds every operand, its own operations give the
// formulas' results, many times as fast.
#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/dialect.h"

#include "formulas/wide.inc"

// An integer from 0 up to 2^52 is the fraction of a float64 that is 2^52 larger, which makes for a
// conversion that vectorises. Signed ones are first raised into that range. False if any is
// outside.
static bool to_float64(double *out, const uint64_t *bits, uint64_t format, int64_t count) {
  if (format == WIDE_FLOAT64) {
    memcpy(out, bits, (size_t)count * sizeof *out);
    return true;
  }
  uint64_t raise = format == WIDE_SIGNED ? UINT64_C(1) << 51 : 0, seen = 0;
  double offset = 0x1p52 + (double)raise;
#pragma omp simd reduction(| : seen)
  for (int64_t i = 0; i < count; i++) {
    seen |= bits[i] + raise;
    out[i] = as_double((bits[i] + raise) | as_ulong(0x1p52)) - offset;
  }
  return seen >> 52 == 0;
}

enum { CHUNK = 256 }; // elements

// Returns false, having stored nothing, if float64 will not do.
static bool run_in_float64(tensa_op op, uint64_t *out, const uint64_t *a, const uint64_t *b,
                           uint64_t formats, int64_t count) {
  double x[CHUNK], y[CHUNK];
  if (!to_float64(x, a, formats % WIDE_FORMATS, count) ||
      !to_float64(y, b, formats / WIDE_FORMATS, count))
    return false;
  cpu_kernels.apply[op][TENSA_FLOAT64](x, (const void *[]){x, y}, count);
  // A float64 floor is only exact while there are digits to spare.
  for (int64_t i = 0; op == TENSA_OP_FLOOR_DIVIDE && i < count; i++)
    if (fabs(x[i]) >= 0x1p50) return false;
  EACH_ELEMENT out[i] = as_uint((float)x[i]);
  return true;
}

typedef uint64_t wide_formula(uint64_t, uint64_t, uint64_t);

static void run(tensa_op op, wide_formula *formula, uint64_t *out, const void *const *in,
                int64_t total) {
  const uint64_t *a = in[0], *b = in[1], formats = *(const uint64_t *)in[2];
  for (int64_t at = 0; at < total; at += CHUNK) {
    int64_t count = smaller(CHUNK, total - at);
    if (run_in_float64(op, out + at, a + at, b + at, formats, count)) continue;
    for (int64_t i = at; i < at + count; i++) out[i] = formula(a[i], b[i], formats);
  }
}

#define DEFINE_KERNEL(op, name)                                                                    \
  static void name##_kernel(void *out, const void *const *in, int64_t count) {                     \
    run(TENSA_OP_##op, name##_uint64, out, in, count);                                             \
  }

DEFINE_KERNEL(ADD, wide_add)
DEFINE_KERNEL(SUBTRACT, wide_subtract)
DEFINE_KERNEL(MULTIPLY, wide_multiply)
DEFINE_KERNEL(DIVIDE, wide_divide)
DEFINE_KERNEL(FLOOR_DIVIDE, wide_floor_divide)
DEFINE_KERNEL(MODULO, wide_modulo)

#define INSTALL_KERNEL(id, name, ...) table->apply[TENSA_OP_##id][TENSA_UINT64] = name##_kernel;

void SUFFIXED(install_wide, INSTRUCTION_SET)(kernel_table *table) { TENSA_WIDE_OPS(INSTALL_KERNEL) }
