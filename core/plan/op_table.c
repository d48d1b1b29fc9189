#include "tensa/op_table.h"

enum {
  UNARY_ARITY = 1,
  TEST_ARITY = 1,
  SHORTENING_ARITY = 1,
  PART_ARITY = 1,
  BINARY_ARITY = 2,
  COMPARISON_ARITY = 2,
  PAIR_ARITY = 2,
  TERNARY_ARITY = 3,
  SELECTION_ARITY = 3,
};

#define OP_ROW(id, formula, form, promotion, spelling)                                             \
  {#formula, spelling, TENSA_FORM_##form, TENSA_PROMOTE_##promotion, form##_ARITY},

const tensa_op_traits tensa_ops[TENSA_OP_COUNT] = {TENSA_OPS(OP_ROW)};
