// The kernels that produce or work on the integer type T, whose dtype is ID.
#include "formulas/integer.inc"

INTEGER_OPS(DEFINE_KERNEL)
INTEGER_OPS_WITH_ONE(DEFINE_WITH_ONE)
INTEGER_TYPES(DEFINE_CONVERSION)
LOOP1(F(float32_to), T, float, F(from_float32))
LOOP1(F(float64_to), T, double, F(from_float64))

REAL_FOLDS(DEFINE_FOLD)
LOOP8(F(add_eight_widened), int32_t, WIDENED_SUM)

#include "backend/cpu/kernels/fold_line.inc"
LOOP_LINE(F(add_line), F(add))

#define MASK T
#include "backend/cpu/kernels/search.inc"
#undef MASK

#include "backend/cpu/kernels/quotients.inc"

static void F(install)(kernel_table *table) {
  F(install_search)(table);
  REAL_FOLDS(INSTALL_FOLD)
  if (sizeof(T) >= 4) table->fold_line[TENSA_OP_ADD][ID] = F(add_line);
  if (sizeof(T) <= 2) table->add_eight_widened[ID] = F(add_eight_widened);
  INTEGER_OPS(INSTALL_KERNEL)
  INTEGER_OPS_WITH_ONE(INSTALL_WITH_ONE)
  F(install_quotients)(table);
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
