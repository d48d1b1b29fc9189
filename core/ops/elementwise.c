// Elementwise operations: their operands' common shape, device and dtype.
#include "backend/backend.h"
#include "backend/run.h"
#include "ops/mixed.h"
#include "ops/promotion.h"
#include "ops/strings.h"

static tensa_status find_shape_and_device(const tensa_operand *operands, int count,
                                          tensa_traced *out) {
  out->shape.ndim = 0;
  out->device = NULL;
  for (int i = 0; i < count; i++) {
    const tensa_operand *operand = &operands[i];
    if (operand->source == TENSA_OPERAND_SCALAR) continue;
    bool is_traced = operand->source == TENSA_OPERAND_TRACED;
    TENSA_TRY(tensa_broadcast_shapes(&out->shape, is_traced ? &operand->traced->shape
                                                            : &operand->tensor->shape));
    if (is_weak(operand)) continue;
    tensa_device *device = is_traced ? operand->traced->device : tensa_device_of(operand->tensor);
    if (out->device) TENSA_TRY(check_same_device(out->device, device));
    out->device = device;
  }
  if (!out->device) out->device = tensa_cpu();
  return TENSA_OK;
}

// That of the operands from `first` on.
static tensa_status find_dtype(tensa_op op, const tensa_operand *operands, int first,
                               tensa_dtype *out) {
  const tensa_op_traits *traits = &tensa_ops[op];
  tensa_dtype common = TENSA_BOOL, dtypes[3] = {0};
  bool has_integers = false;
  for (int i = first; i < traits->arity; i++) {
    dtypes[i] = dtype_of_operand(&operands[i]);
    has_integers |= tensa_dtypes[dtypes[i]].kind == TENSA_KIND_INTEGER;
    TENSA_TRY(check_arithmetic(dtypes[i]));
    if (!is_weak(&operands[i])) TENSA_TRY(tensa_promote(common, dtypes[i], &common));
  }
  for (int i = first; i < traits->arity; i++) {
    if (tensa_dtypes[dtypes[i]].kind <= tensa_dtypes[common].kind) continue;
    if (has_integers && is_open_bound(op, operands, i)) continue;
    TENSA_TRY(tensa_promote(common, dtypes[i], &common));
  }
  if (traits->promotion == TENSA_PROMOTE_NUMERIC && common == TENSA_BOOL) common = TENSA_INT8;
  *out = traits->promotion == TENSA_PROMOTE_FLOATING ? floating_dtype(common) : common;
  return TENSA_OK;
}

static tensa_status emit_operation(tensa_expression *expression, tensa_op op,
                                   const tensa_operand *operands, tensa_device *device,
                                   step_id *out) {
  if (is_mixed_comparison(op, operands))
    return emit_mixed_comparison(expression, op, operands, device, out);
  if (is_wide_arithmetic(op, operands))
    return emit_wide_arithmetic(expression, op, operands, device, out);
  int conditions = tensa_ops[op].form == TENSA_FORM_SELECTION;
  if (conditions && dtype_of_operand(&operands[0]) != TENSA_BOOL)
    return TENSA_REJECT("the condition must be bool, not %s",
                        tensa_dtypes[dtype_of_operand(&operands[0])].name);
  tensa_dtype dtype = TENSA_BOOL;
  TENSA_TRY(find_dtype(op, operands, conditions, &dtype));
  bool is_widened = dtype == TENSA_FLOAT32 && needs_float64(op, operands);
  step_id arguments[3] = {0};
  for (int i = 0; i < tensa_ops[op].arity; i++) {
    tensa_dtype given = i < conditions ? TENSA_BOOL : is_widened ? TENSA_FLOAT64 : dtype;
    if (is_weak(&operands[i]))
      TENSA_TRY(emit_weak(expression, &operands[i], adopter_for(op, i), working_dtype(given),
                          device, &arguments[i]));
    else
      TENSA_TRY(emit_operand(expression, &operands[i], given, device, &arguments[i]));
  }
  TENSA_TRY(expression_check(expression));
  if (op == TENSA_OP_NEXTAFTER && tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT)
    *out = emit_next_after(expression, arguments[0], arguments[1], dtype);
  else if (!lower_op(expression, op, arguments, out))
    return TENSA_REJECT("not defined for %s operands; cast them first", tensa_dtypes[dtype].name);
  if (is_widened || (is_narrow_float(dtype) && dtype_of(expression, *out) == TENSA_FLOAT32))
    *out = emit_convert(expression, *out, dtype);
  return TENSA_OK;
}

static tensa_status finish_trace(const tensa_expression *expression, step_id value,
                                 tensa_traced *out) {
  out->step = value;
  out->dtype = dtype_of(expression, value);
  return expression_check(expression);
}

static tensa_status reject_fused_strings(void) {
  return TENSA_REJECT("cannot be fused: a fused function takes only numbers, not strings");
}

tensa_status tensa_trace_apply(tensa_expression *expression, tensa_op op,
                               const tensa_operand *operands, tensa_traced *out) {
  step_id value = 0;
  if (has_string_operand(operands, tensa_ops[op].arity)) return reject_fused_strings();
  TENSA_TRY(find_shape_and_device(operands, tensa_ops[op].arity, out));
  TENSA_TRY(emit_operation(expression, op, operands, out->device, &value));
  return finish_trace(expression, value, out);
}

tensa_status tensa_trace_input(tensa_expression *expression, const tensa_tensor *tensor,
                               tensa_traced *out) {
  out->shape = tensor->shape;
  out->device = tensa_device_of(tensor);
  return finish_trace(expression, emit_load(expression, tensor), out);
}

tensa_status tensa_trace_cast(tensa_expression *expression, const tensa_traced *value,
                              tensa_dtype dtype, bool saturate, tensa_traced *out) {
  *out = *value;
  step_id step = (step_id)value->step;
  return finish_trace(expression,
                      saturate ? emit_saturating_cast(expression, step, dtype)
                               : emit_cast(expression, step, dtype),
                      out);
}

tensa_status tensa_evaluate(const tensa_expression *expression, const tensa_traced *value,
                            tensa_tensor *out) {
  return plan_compute(expression, (step_id)value->step, &value->shape, value->device, out);
}

tensa_status tensa_apply(tensa_op op, const tensa_operand *operands, tensa_tensor *out) {
  if (has_string_operand(operands, tensa_ops[op].arity)) return strings_apply(op, operands, out);
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  tensa_traced result;
  TENSA_TRY(tensa_trace_apply(&expression, op, operands, &result));
  return tensa_evaluate(&expression, &result, out);
}
