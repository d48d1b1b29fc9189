// The kernels that produce or work on the complex type T, whose dtype is ID.
#include "formulas/complex.inc"

COMPLEX_OPS(DEFINE_KERNEL)
NUMBER_FOLDS(DEFINE_FOLD)

static void F(install)(kernel_table *table) {
  COMPLEX_OPS(INSTALL_KERNEL)
  NUMBER_FOLDS(INSTALL_FOLD)
  // A pair is looked up under the dtype of its operands.
  table->apply[TENSA_OP_COMPLEX][tensa_dtypes[ID].part] = F(from_parts_kernel);
}

#undef T
#undef PART
#undef PART_DTYPE
#undef DTYPE
#undef ID
