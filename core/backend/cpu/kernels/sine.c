// sin and cos of float32, worked out in float64. SLEEF takes a path four
// times as slow for any vector with an argument above 125, such as a position or a pixel.
#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/dialect.h"

enum { CHUNK = 256 }; // elements

// Up to here, a count of half turns times the first part of pi is exact.
static const float LARGEST = 0x1p20F;
static const double PI_HIGH = 0x1.921fb544p1, PI_LOW = 0x1.0b4611a626331p-33;
// Adding this rounds a float64 to a whole number, which is then its low bits.
static const double ROUNDER = 0x1.8p52;

// sin(x + shift * pi). Each half turn that is taken away flips the sign.
SPECIALISED float shifted_sine(float x, double shift) {
  static const double taylor[] = {
      1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
  double rounded = x * M_1_PI + shift + ROUNDER, turns = rounded - ROUNDER - shift;
  double r = x - turns * PI_HIGH - turns * PI_LOW, square = r * r, sum = taylor[0];
  UNROLLED for (size_t i = 1; i < sizeof taylor / sizeof *taylor; i++) sum =
      sum * square + taylor[i];
  return (float)as_double(as_ulong(r * sum) ^ as_ulong(rounded) << 63);
}

// `careful` is the kernel that this one replaces, which takes arguments of any size.
SPECIALISED void run(elementwise_kernel *careful, double shift, float *results, const float *in,
                     int64_t total) {
  for (int64_t at = 0; at < total; at += CHUNK) {
    const float *a = in + at;
    float *out = results + at, spare[CHUNK];
    int64_t count = smaller(CHUNK, total - at);
    int has_large = 0;
    for (int64_t i = 0; i < count; i++) has_large |= fabsf(a[i]) > LARGEST;
    if (!has_large) {
      EACH_ELEMENT out[i] = shifted_sine(a[i], shift);
      continue;
    }
    careful(spare, (const void *[]){a}, count);
    EACH_ELEMENT out[i] = fabsf(a[i]) > LARGEST ? spare[i] : shifted_sine(a[i], shift);
  }
}

static elementwise_kernel *careful_sin, *careful_cos;

static void sin_kernel(void *out, const void *const *in, int64_t count) {
  run(careful_sin, 0, out, in[0], count);
}

static void cos_kernel(void *out, const void *const *in, int64_t count) {
  run(careful_cos, 0.5, out, in[0], count);
}

void SUFFIXED(install_sine, INSTRUCTION_SET)(kernel_table *table) {
  careful_sin = table->apply[TENSA_OP_SIN][TENSA_FLOAT32];
  careful_cos = table->apply[TENSA_OP_COS][TENSA_FLOAT32];
  table->apply[TENSA_OP_SIN][TENSA_FLOAT32] = sin_kernel;
  table->apply[TENSA_OP_COS][TENSA_FLOAT32] = cos_kernel;
}
