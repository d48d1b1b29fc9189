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
SPECIALISED T F(if_nan)(T tested, T a, T otherwise) {
  union {
    T value;
    MASK bits;
  } first = {a}, result = {otherwise};
  result.bits ^= (result.bits ^ first.bits) & -(MASK)F(is_nan)(tested);
  return result.value;
}

SPECIALISED T F(least)(T a, T b) { return F(if_nan)(a, a, a < b ? a : b); }
SPECIALISED T F(greatest)(T a, T b) { return F(if_nan)(a, a, a > b ? a : b); }
SPECIALISED T F(least_number)(T a, T b) { return F(if_nan)(b, a, a < b ? a : b); }
SPECIALISED T F(greatest_number)(T a, T b) { return F(if_nan)(b, a, a > b ? a : b); }

#include "backend/cpu/kernels/fold_line.inc"
FLOAT_FOLDS(DEFINE_FOLD)
FLOAT_LINE_FOLDS(DEFINE_LINE_FOLD)
#undef MASK

SPECIALISED T F(squared)(T a) { return F(multiply)(a, a); }
LOOP8_OF(F(add_eight_squares), T, F(add), F(squared))

static void F(install)(kernel_table *table) {
  F(install_search)(table);
  FLOAT_FOLDS(INSTALL_FOLD)
  FLOAT_LINE_FOLDS(INSTALL_LINE_FOLD)
  FLOAT_OPS_WITH_ONE(INSTALL_WITH_ONE)
  table->add_eight_squares[ID] = F(add_eight_squares);
  table->scale_down[ID] = F(scale_down);
  FLOAT_OPS(INSTALL_KERNEL)
  INTEGER_TYPES(INSTALL_CONVERSION)
  FLOAT_TYPES(INSTALL_CONVERSION)
}

#undef T
#undef DTYPE
#undef ID
