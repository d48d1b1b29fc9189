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

// Equal operands have a gap of 0, even if they are infinite.
static step_id log_add_exp(tensa_expression *expression, step_id a, step_id b) {
  step_id larger = emit_binary(expression, TENSA_OP_MAXIMUM, a, b);
  step_id gap = emit_binary(expression, TENSA_OP_SUBTRACT,
                            emit_binary(expression, TENSA_OP_MINIMUM, a, b), larger);
  gap = emit_where(expression, emit_binary(expression, TENSA_OP_EQ, a, b),
                   emit_real(expression, a, 0), gap);
  step_id excess =
      emit_unary(expression, TENSA_OP_LOG1P, emit_unary(expression, TENSA_OP_EXP, gap));
  return emit_binary(expression, TENSA_OP_ADD, larger, excess);
}

// A float's bits, as a signed integer.
static step_id bits_of(tensa_expression *expression, step_id x) {
  static const tensa_dtype integers[] = {[2] = TENSA_INT16, [4] = TENSA_INT32, [8] = TENSA_INT64};
  return emit_bitcast(expression, x, integers[tensa_dtypes[dtype_of(expression, x)].size]);
}

// Adding 1 to a float's bits gives its neighbour farther from zero.
step_id emit_next_after(tensa_expression *expression, step_id from, step_id toward,
                        tensa_dtype dtype) {
  tensa_dtype working = dtype_of(expression, from);
  from = emit_cast(expression, emit_cast(expression, from, dtype), working);
  step_id rises = emit_binary(expression, TENSA_OP_LT, from, toward);
  step_id moves = emit_binary(expression, TENSA_OP_OR, rises,
                              emit_binary(expression, TENSA_OP_GT, from, toward));
  step_id start = emit_where(expression, emit_with(expression, TENSA_OP_EQ, from, 0),
                             emit_binary(expression, TENSA_OP_COPYSIGN, from, toward), from);
  step_id bits = bits_of(expression, emit_cast(expression, start, dtype));
  step_id grows =
      emit_binary(expression, TENSA_OP_XOR, rises, emit_with(expression, TENSA_OP_LT, bits, 0));
  step_id step = emit_where(expression, grows, emit_integer(expression, bits, 1),
                            emit_integer(expression, bits, -1));
  step_id stays =
      emit_where(expression, emit_unary(expression, TENSA_OP_ISNAN, from), from, toward);
  bits = emit_where(expression, moves, emit_binary(expression, TENSA_OP_ADD, bits, step),
                    bits_of(expression, emit_cast(expression, stays, dtype)));
  return emit_bitcast(expression, bits, dtype);
}

bool lower_op(tensa_expression *expression, tensa_op op, const step_id *arguments, step_id *out) {
  step_id x = arguments[0];
  tensa_kind kind = tensa_dtypes[dtype_of(expression, arguments[tensa_ops[op].arity - 1])].kind;
  if (has_formula(op, kind)) {
    if (kind == TENSA_KIND_BOOL) return lower_bool_op(expression, op, arguments, out);
    *out = emit_op(expression, op, arguments);
    return true;
  }
  if (op == TENSA_OP_SQUARE) {
    *out = emit_binary(expression, TENSA_OP_MULTIPLY, x, x);
    return true;
  }
  if (kind == TENSA_KIND_COMPLEX) return lower_complex_op(expression, op, arguments, out);
  switch (op) {
    case TENSA_OP_REAL:
    case TENSA_OP_CONJ: *out = x; return true;
    case TENSA_OP_IMAG: *out = emit_real(expression, x, 0); return true;
    case TENSA_OP_COMPLEX: *out = emit_op(expression, op, arguments); return true;
    case TENSA_OP_SIGMOID: *out = sigmoid(expression, x); return true;
    case TENSA_OP_RECIPROCAL:
      *out = emit_binary(expression, TENSA_OP_DIVIDE, emit_real(expression, x, 1), x);
      return true;
    case TENSA_OP_HYPOT: *out = emit_hypot(expression, x, arguments[1]); return true;
    case TENSA_OP_LOGADDEXP: *out = log_add_exp(expression, x, arguments[1]); return true;
    case TENSA_OP_SIGNBIT:
      *out = emit_with(expression, TENSA_OP_LT, bits_of(expression, x), 0);
      return true;
    case TENSA_OP_ANGLE:
      *out = emit_binary(expression, TENSA_OP_ATAN2, emit_real(expression, x, 0), x);
      return true;
    case TENSA_OP_CLAMP:
      x = emit_binary(expression, TENSA_OP_MAXIMUM, x, arguments[1]);
      *out = emit_binary(expression, TENSA_OP_MINIMUM, x, arguments[2]);
      return true;
    default: return false;
  }
}
