#include "plan/lowering.h"

static bool has_formula(tensa_op op, tensa_kind kind) {
  switch (op) {
    TENSA_NUMBER_OPS(OP_CASE) return true;
    TENSA_REAL_OPS(OP_CASE) return kind != TENSA_KIND_COMPLEX;
    TENSA_INTEGER_OPS(OP_CASE) return kind <= TENSA_KIND_INTEGER;
    TENSA_FLOAT_OPS(OP_CASE) TENSA_LIBRARY_OPS(OP_CASE) return kind == TENSA_KIND_FLOAT;
    default: return false;
  }
}

// Bool borrows uint8's formulas, except where they would leave 0 and 1.
static bool lower_bool_op(tensa_expression *expression, tensa_op op, const step_id *arguments,
                          step_id *out) {
  if (op == TENSA_OP_SUBTRACT || op == TENSA_OP_NEGATE) return false;
  if (op == TENSA_OP_NOT)
    *out = emit_with(expression, TENSA_OP_XOR, arguments[0], 1);
  else
    *out = emit_op(expression, op == TENSA_OP_ADD ? TENSA_OP_OR : op, arguments);
  return true;
}

// exp(-|x|) cannot overflow, so both tails keep their precision.
static step_id sigmoid(tensa_expression *expression, step_id x) {
  step_id size = emit_unary(expression, TENSA_OP_ABS, x);
  step_id decay =
      emit_unary(expression, TENSA_OP_EXP, emit_unary(expression, TENSA_OP_NEGATE, size));
  step_id one = emit_real(expression, x, 1);
  step_id numerator = emit_where(expression, emit_with(expression, TENSA_OP_GE, x, 0), one, decay);
  return emit_binary(expression, TENSA_OP_DIVIDE, numerator,
                     emit_binary(expression, TENSA_OP_ADD, one, decay));
}

bool lower_op(tensa_expression *expression, tensa_op op, const step_id *arguments, step_id *out) {
  step_id x = arguments[0];
  tensa_kind kind = tensa_dtypes[dtype_of(expression, arguments[tensa_ops[op].arity - 1])].kind;
  if (has_formula(op, kind)) {
    if (kind == TENSA_KIND_BOOL) return lower_bool_op(expression, op, arguments, out);
    *out = emit_op(expression, op, arguments);
    return true;
  }
  if (kind == TENSA_KIND_COMPLEX) return lower_complex_op(expression, op, arguments, out);
  switch (op) {
    case TENSA_OP_REAL:
    case TENSA_OP_CONJ: *out = x; return true;
    case TENSA_OP_IMAG: *out = emit_real(expression, x, 0); return true;
    case TENSA_OP_COMPLEX: *out = emit_op(expression, op, arguments); return true;
    case TENSA_OP_SIGMOID: *out = sigmoid(expression, x); return true;
    case TENSA_OP_CLAMP:
      x = emit_binary(expression, TENSA_OP_MAXIMUM, x, arguments[1]);
      *out = emit_binary(expression, TENSA_OP_MINIMUM, x, arguments[2]);
      return true;
    default: return false;
  }
}
