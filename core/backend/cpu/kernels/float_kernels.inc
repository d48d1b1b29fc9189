// The kernels that produce or work on the float type T, whose dtype is ID.
#include "formulas/float.inc"

FLOAT_OPS(DEFINE_KERNEL)
INTEGER_TYPES(DEFINE_CONVERSION)
FLOAT_TYPES(DEFINE_CONVERSION)

static void F(install)(kernel_table *table) {
  FLOAT_OPS(INSTALL_KERNEL)
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
