// The kernels that produce or work on the float type T, whose dtype is ID.
#include "formulas/float.inc"

FLOAT_OPS(DEFINE_KERNEL)
INTEGER_TYPES(DEFINE_CONVERSION)
FLOAT_TYPES(DEFINE_CONVERSION)

FLOAT_OPS_WITH_ONE(DEFINE_WITH_ONE)
LOOP_WITH_ONE(F(scale_down), TIMES_RECIPROCAL)

#define MASK __typeof__(_Generic((T)0, float : (int32_t)0, default : (int64_t)0))
#include "backend/cpu/kernels/search.inc"

// The formulas' bits. Given seven of those in a row, GCC weighs every way in which a NaN could win.
SPECIALISED T F(unless_nan)(T a, T otherwise) {
  union {
    T value;
    MASK bits;
  } first = {a}, result = {otherwise};
  result.bits ^= (result.bits ^ first.bits) & -(MASK)F(is_nan)(a);
  return result.value;
}

SPECIALISED T F(least)(T a, T b) { return F(unless_nan)(a, a < b ? a : b); }
SPECIALISED T F(greatest)(T a, T b) { return F(unless_nan)(a, a > b ? a : b); }

NUMBER_FOLDS(DEFINE_FOLD)
LOOP8(F(minimum_eight), T, F(least))
LOOP8(F(maximum_eight), T, F(greatest))

#include "backend/cpu/kernels/fold_line.inc"
LOOP_LINE(F(add_line), F(add))
LOOP_LINE(F(minimum_line), F(least))
LOOP_LINE(F(maximum_line), F(greatest))
#undef MASK

static void F(install)(kernel_table *table) {
  F(install_search)(table);
  REAL_FOLDS(INSTALL_FOLD)
  table->fold_line[TENSA_OP_ADD][ID] = F(add_line);
  table->fold_line[TENSA_OP_MINIMUM][ID] = F(minimum_line);
  table->fold_line[TENSA_OP_MAXIMUM][ID] = F(maximum_line);
  FLOAT_OPS_WITH_ONE(INSTALL_WITH_ONE)
  table->scale_down[ID] = F(scale_down);
  FLOAT_OPS(INSTALL_KERNEL)
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
