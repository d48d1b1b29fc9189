// `%` and `//` of floats without fmod, which takes some 20 ns, where there is a fused multiply-add.
#include <float.h>

#include "backend/cpu/kernels/loops.h"
#include "base/integers.h"
#include "formulas/dialect.h"

#include "formulas/narrow.inc"

#if defined(__AVX2__) || defined(__aarch64__)
#ifdef __AVX2__
#define FUSING __attribute__((target("fma")))
#else
#define FUSING
#endif

// The most elements that one extreme pair of operands sends back to fmod.
enum { CHUNK = 256 };

#define T float
#define DTYPE float32
#define ID TENSA_FLOAT32
#define EPSILON FLT_EPSILON
#include "backend/cpu/kernels/remainders.inc"

#define T double
#define DTYPE float64
#define ID TENSA_FLOAT64
#define EPSILON DBL_EPSILON
#include "backend/cpu/kernels/remainders.inc"

void SUFFIXED(install_remainders, INSTRUCTION_SET)(kernel_table *table) {
  install_float32(table);
  install_float64(table);
}
#else
void install_remainders_baseline(kernel_table *table) { (void)table; }
#endif
