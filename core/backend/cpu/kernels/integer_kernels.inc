// The kernels that produce or work on the integer type T, whose dtype is ID.
#include "formulas/integer.inc"

INTEGER_OPS(DEFINE_KERNEL)
INTEGER_TYPES(DEFINE_CONVERSION)
LOOP1(F(float32_to), T, float, F(from_float32))
LOOP1(F(float64_to), T, double, F(from_float64))

#include "backend/cpu/kernels/search.inc"

static void F(install)(kernel_table *table) {
  table->find_largest[ID] = F(find_largest);
  table->find_smallest[ID] = F(find_smallest);
  INTEGER_OPS(INSTALL_KERNEL)
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
