// Kernels for the transcendental functions, from SLEEF's variants with an error of 1 ULP.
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

void SUFFIXED(install_library, INSTRUCTION_SET)(kernel_table *table) {
  install_float32(table);
  install_float64(table);
}
