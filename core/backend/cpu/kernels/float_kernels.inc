// The kernels that produce or work on the float type T, whose dtype is ID.
#include "formulas/float.inc"

FLOAT_OPS(DEFINE_KERNEL)
INTEGER_TYPES(DEFINE_CONVERSION)
FLOAT_TYPES(DEFINE_CONVERSION)

#include "backend/cpu/kernels/search.inc"

static void F(install)(kernel_table *table) {
  table->find_largest[ID] = F(find_largest);
  table->find_smallest[ID] = F(find_smallest);
  FLOAT_OPS(INSTALL_KERNEL)
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
