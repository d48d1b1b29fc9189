// The kernels of complex numbers. They are apart because GCC 12 contracts their products, in spite
// of -ffp-contract=off, under any instruction set that can.
#include "backend/cpu/kernels/loops.h"
#include "formulas/dialect.h"

#define COMPLEX_OPS(X) TENSA_NUMBER_OPS(X) TENSA_COMPLEX_OPS(X)

#define T float2
#define PART float
#define PART_DTYPE float32
#define DTYPE complex64
#define ID TENSA_COMPLEX64
#include "backend/cpu/kernels/complex_kernels.inc"

#define T double2
#define PART double
#define PART_DTYPE float64
#define DTYPE complex128
#define ID TENSA_COMPLEX128
#include "backend/cpu/kernels/complex_kernels.inc"

void SUFFIXED(install_complex, INSTRUCTION_SET)(kernel_table *table) {
  install_complex64(table);
  install_complex128(table);
}
