// Every pair of dtypes, as a short chain of primitive conversions that rounds only once.
#include "plan/lowering.h"

static step_id clamp_integer(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  const tensa_dtype_traits *from = &tensa_dtypes[dtype_of(expression, value)];
  const tensa_dtype_traits *to = &tensa_dtypes[dtype];
  if (from->lowest < to->lowest)
    value = emit_binary(expression, TENSA_OP_MAXIMUM, value,
                        emit_integer(expression, value, to->lowest));
  if (from->highest > to->highest)
    value = emit_binary(expression, TENSA_OP_MINIMUM, value,
                        emit_integer(expression, value, (int64_t)to->highest));
  return value;
}

static step_id clamp_float(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  double largest = tensa_dtypes[dtype].largest;
  value = emit_with(expression, TENSA_OP_MAXIMUM, value, -largest);
  return emit_with(expression, TENSA_OP_MINIMUM, value, largest);
}

static step_id to_float(tensa_expression *expression, step_id value, tensa_dtype dtype,
                        bool saturate) {
  tensa_dtype wide = tensa_dtypes[dtype].computed;
  bool rounds_twice = wide != dtype && tensa_dtypes[dtype_of(expression, value)].precision >
                                           tensa_dtypes[wide].precision;
  value = rounds_twice ? emit_unary(expression, TENSA_OP_ROUND_ODD, value)
                       : emit_convert(expression, value, wide);
  if (saturate) value = clamp_float(expression, value, dtype);
  return emit_convert(expression, value, dtype);
}

static step_id real_to_real(tensa_expression *expression, step_id value, tensa_dtype dtype,
                            bool saturate) {
  tensa_dtype from = dtype_of(expression, value);
  if (is_narrow_float(from)) value = emit_convert(expression, value, TENSA_FLOAT32);
  if (dtype == TENSA_BOOL) return emit_unary(expression, TENSA_OP_NONZERO, value);
  if (tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT)
    return to_float(expression, value, dtype, saturate);
  if (saturate && tensa_dtypes[from].kind == TENSA_KIND_INTEGER)
    value = clamp_integer(expression, value, dtype);
  return emit_convert(expression, value, dtype);
}

static step_id cast(tensa_expression *expression, step_id value, tensa_dtype dtype, bool saturate) {
  tensa_dtype from = dtype_of(expression, value), part = tensa_dtypes[dtype].part;
  if (from == dtype && !saturate) return value;
  bool from_complex = tensa_dtypes[from].kind == TENSA_KIND_COMPLEX;
  step_id real = from_complex ? emit_unary(expression, TENSA_OP_REAL, value) : value;
  real = real_to_real(expression, real, part, saturate);
  if (part == dtype && !(from_complex && dtype == TENSA_BOOL)) return real;
  step_id imag =
      from_complex
          ? real_to_real(expression, emit_unary(expression, TENSA_OP_IMAG, value), part, saturate)
          : emit_real(expression, real, 0);
  return emit_binary(expression, dtype == TENSA_BOOL ? TENSA_OP_OR : TENSA_OP_COMPLEX, real, imag);
}

step_id emit_cast(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  return cast(expression, value, dtype, false);
}

step_id emit_saturating_cast(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  return cast(expression, value, dtype, true);
}
