// Kernels for the transcendental functions, mostly from SLEEF's variants with an error of 1 ULP.
#include <sleef.h>
#include <string.h>
#include <tgmath.h>

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "formulas/suffix.h"

enum { CHUNK = 256 }; // elements

#if defined(__AVX2__)
typedef __m256 vector_float32;
typedef __m256d vector_float64;
#define SLEEF_float32(name) Sleef_##name##f8_u10avx2
#define SLEEF_float64(name) Sleef_##name##d4_u10avx2
#elif defined(__SSE2__)
typedef __m128 vector_float32;
typedef __m128d vector_float64;
#define SLEEF_float32(name) Sleef_##name##f4_u10sse2
#define SLEEF_float64(name) Sleef_##name##d2_u10sse2
#elif defined(__aarch64__)
typedef float32x4_t vector_float32;
typedef float64x2_t vector_float64;
#define SLEEF_float32(name) Sleef_##name##f4_u10advsimd
#define SLEEF_float64(name) Sleef_##name##d2_u10advsimd
#else
typedef float vector_float32;
typedef double vector_float64;
#define SLEEF_float32(name) Sleef_##name##f_u10
#define SLEEF_float64(name) Sleef_##name##_u10
#endif

#define T float
#define DTYPE float32
#define ID TENSA_FLOAT32
#include "backend/cpu/kernels/library_kernels.inc"

#define T double
#define DTYPE float64
#define ID TENSA_FLOAT64
#include "backend/cpu/kernels/library_kernels.inc"

// Sixteen terms of Lambert's continued fraction, in float64, take a third of SLEEF's time. They are
// within 0.001 ULP of a float32 up to where the result rounds to 1.
static inline float lambert_tanh(float argument) {
  static const double above[] = {136,
                                 406980,
                                 333316620,
                                 110430970650,
                                 16564645597500,
                                 1109981842719750,
                                 28887988983603750.0,
                                 191898783962510625.0};
  static const double below[] = {9180,
                                 13226850,
                                 6721885170,
                                 1490818103775,
                                 150738274937250,
                                 6474894082531875,
                                 92854250304440625.0,
                                 191898783962510625.0};
  const float limit = 9.1F;
  float raised = argument < -limit ? -limit : argument;
  double x = raised > limit ? limit : raised, square = x * x;
  double numerator = above[0], denominator = square + below[0];
#pragma GCC unroll 8
  for (size_t i = 1; i < sizeof above / sizeof *above; i++) {
    numerator = numerator * square + above[i];
    denominator = denominator * square + below[i];
  }
  return (float)(x * numerator / denominator);
}

static void lambert_tanh_kernel(void *out, const void *const *in, int64_t count) {
  const float *a = in[0];
  EACH_ELEMENT((float *)out)[i] = lambert_tanh(a[i]);
}

void SUFFIXED(install_library, INSTRUCTION_SET)(kernel_table *table) {
  install_float32(table);
  install_float64(table);
  table->apply[TENSA_OP_TANH][TENSA_FLOAT32] = lambert_tanh_kernel;
}
