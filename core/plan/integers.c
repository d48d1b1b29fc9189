#include "plan/integers.h"

#include "formulas/dialect.h"

#include "formulas/wide.inc"

tensa_op wide_step_for(tensa_op op) {
  switch (op) {
    case TENSA_OP_ADD: return TENSA_OP_WIDE_ADD;
    case TENSA_OP_SUBTRACT: return TENSA_OP_WIDE_SUBTRACT;
    case TENSA_OP_MULTIPLY: return TENSA_OP_WIDE_MULTIPLY;
    case TENSA_OP_DIVIDE: return TENSA_OP_WIDE_DIVIDE;
    case TENSA_OP_FLOOR_DIVIDE: return TENSA_OP_WIDE_FLOOR_DIVIDE;
    case TENSA_OP_MODULO: return TENSA_OP_WIDE_MODULO;
    default: return op;
  }
}

static int format_of(wide_operand operand) {
  if (operand.dtype == TENSA_FLOAT64) return WIDE_FLOAT64;
  return operand.dtype == TENSA_UINT64 ? WIDE_UNSIGNED : WIDE_SIGNED;
}

step_id emit_wide(tensa_expression *expression, tensa_op op, wide_operand a, wide_operand b) {
  step_id arguments[3];
  arguments[0] = emit_convert(expression, a.bits, TENSA_UINT64);
  arguments[1] = emit_convert(expression, b.bits, TENSA_UINT64);
  arguments[2] = emit_integer(expression, arguments[0], format_of(a) + WIDE_FORMATS * format_of(b));
  step_id bits = emit_op(expression, wide_step_for(op), arguments);
  return emit_bitcast(expression, emit_convert(expression, bits, TENSA_UINT32), TENSA_FLOAT32);
}

step_id emit_distance(tensa_expression *expression, step_id a, step_id b) {
  step_id high = emit_binary(expression, TENSA_OP_MAXIMUM, a, b);
  step_id low = emit_binary(expression, TENSA_OP_MINIMUM, a, b);
  return emit_bitcast(expression, emit_binary(expression, TENSA_OP_SUBTRACT, high, low),
                      bits_dtype(dtype_of(expression, a)));
}
