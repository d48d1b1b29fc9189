// Elementwise operations: their operands' common shape, device and dtype.
#include <math.h>

#include "backend/backend.h"
#include "backend/run.h"
#include "ops/promotion.h"
#include "ops/strings.h"
#include "plan/lowering.h"
#include "tensa/copy.h"

static bool is_weak(const tensa_operand *operand) {
  return operand->source == TENSA_OPERAND_SCALAR || operand->source == TENSA_OPERAND_LITERAL;
}

static tensa_dtype dtype_of_operand(const tensa_operand *operand) {
  switch (operand->source) {
    case TENSA_OPERAND_TENSOR: return operand->tensor->dtype;
    case TENSA_OPERAND_TRACED: return operand->traced->dtype;
    case TENSA_OPERAND_SCALAR: return tensa_default_dtype(operand->scalar.kind);
    default:
      // An empty table holds nothing of a higher kind.
      if (tensa_element_count(&operand->tensor->shape) == 0) return TENSA_BOOL;
      return tensa_default_dtype(tensa_dtypes[operand->tensor->dtype].kind);
  }
}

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

static tensa_status find_dtype(const tensa_operand *operands, int count, tensa_promotion promotion,
                               tensa_dtype *out) {
  tensa_dtype common = TENSA_BOOL;
  for (int i = 0; i < count; i++) {
    TENSA_TRY(check_arithmetic(dtype_of_operand(&operands[i])));
    if (!is_weak(&operands[i]))
      TENSA_TRY(tensa_promote(common, dtype_of_operand(&operands[i]), &common));
  }
  for (int i = 0; i < count; i++) {
    tensa_dtype dtype = dtype_of_operand(&operands[i]);
    if (tensa_dtypes[dtype].kind > tensa_dtypes[common].kind)
      TENSA_TRY(tensa_promote(common, dtype, &common));
  }
  if (promotion == TENSA_PROMOTE_NUMERIC && common == TENSA_BOOL) common = TENSA_INT8;
  *out = promotion == TENSA_PROMOTE_FLOATING ? floating_dtype(common) : common;
  return TENSA_OK;
}

// Unlike a cast, this rejects values that do not fit.
static tensa_status adopt_literal(const tensa_tensor *literal, tensa_dtype dtype,
                                  tensa_device *device, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor converted = {0};
  TENSA_TRY(tensa_empty(&literal->shape, dtype, tensa_cpu(), &converted));
  const char *from = tensa_host_data(literal);
  char *to = tensa_host_data(&converted);
  for (int64_t left = tensa_element_count(&literal->shape); left > 0; left--) {
    TENSA_TRY(tensa_scalar_store(tensa_scalar_load(literal->dtype, from), dtype, to));
    from += tensa_dtypes[literal->dtype].size;
    to += tensa_dtypes[dtype].size;
  }
  return tensa_to_device(&converted, device, out);
}

static step_id emit_strong(tensa_expression *expression, const tensa_operand *operand) {
  return operand->source == TENSA_OPERAND_TRACED ? (step_id)operand->traced->step
                                                 : emit_load(expression, operand->tensor);
}

// Tensors pass through `dtype` on their way to its working dtype. Lua values go straight there.
static tensa_status emit_operand(tensa_expression *expression, const tensa_operand *operand,
                                 tensa_dtype dtype, tensa_device *device, step_id *out) {
  tensa_dtype working = working_dtype(dtype);
  if (operand->source == TENSA_OPERAND_SCALAR) {
    element_bytes element = {{0}};
    TENSA_TRY(tensa_scalar_store(operand->scalar, working, &element));
    *out = emit_element(expression, working, &element);
  } else if (operand->source == TENSA_OPERAND_LITERAL) {
    TENSA_SCOPED tensa_tensor adopted = {0};
    TENSA_TRY(adopt_literal(operand->tensor, working, device, &adopted));
    *out = emit_load(expression, &adopted);
  } else {
    *out = emit_cast(expression, emit_cast(expression, emit_strong(expression, operand), dtype),
                     working);
  }
  return TENSA_OK;
}

static bool compares_integers_with_number(const tensa_operand *integers,
                                          const tensa_operand *number) {
  return !is_weak(integers) &&
         tensa_dtypes[dtype_of_operand(integers)].kind <= TENSA_KIND_INTEGER &&
         number->source == TENSA_OPERAND_SCALAR && number->scalar.kind != TENSA_KIND_COMPLEX;
}

// Exact for any number: the comparison becomes a test for an interval of integers, so the number
// itself never has to fit the dtype.
static step_id compare_exactly(tensa_expression *expression, tensa_op op, step_id value,
                               tensa_scalar number) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype_of(expression, value)];
  __int128 below = number.integer, above = number.integer, low = traits->lowest,
           high = traits->highest;
  if (number.kind == TENSA_KIND_FLOAT) { // for NaN, these two leave every interval empty
    below = (__int128)floor(fmin(fmax(number.real, -0x1p65), 0x1p65));
    above = (__int128)ceil(fmax(fmin(number.real, 0x1p65), -0x1p65));
  }
  bool has_low = op != TENSA_OP_LT && op != TENSA_OP_LE,
       has_high = op != TENSA_OP_GT && op != TENSA_OP_GE;
  __int128 wanted_low = op == TENSA_OP_GT ? (isnan(number.real) ? above : below + 1) : above;
  __int128 wanted_high = op == TENSA_OP_LT ? (isnan(number.real) ? below : above - 1) : below;
  if (has_low && wanted_low > low) low = wanted_low;
  if (has_high && wanted_high < high) high = wanted_high;
  // No value is below the lowest.
  if (low > high)
    return emit_binary(expression, op == TENSA_OP_NE ? TENSA_OP_GE : TENSA_OP_LT, value,
                       emit_integer(expression, value, traits->lowest));
  tensa_op test = has_low && has_high ? op : has_low ? TENSA_OP_GE : TENSA_OP_LE;
  return emit_binary(expression, test, value,
                     emit_integer(expression, value, (int64_t)(has_low ? low : high)));
}

static tensa_op mirrored(tensa_op comparison) {
  switch (comparison) {
    case TENSA_OP_LT: return TENSA_OP_GT;
    case TENSA_OP_LE: return TENSA_OP_GE;
    case TENSA_OP_GT: return TENSA_OP_LT;
    case TENSA_OP_GE: return TENSA_OP_LE;
    default: return comparison;
  }
}

static tensa_status emit_operation(tensa_expression *expression, tensa_op op,
                                   const tensa_operand *operands, tensa_device *device,
                                   step_id *out) {
  const tensa_op_traits *traits = &tensa_ops[op];
  for (int side = 0; traits->form == TENSA_FORM_COMPARISON && side < 2; side++) {
    if (!compares_integers_with_number(&operands[side], &operands[1 - side])) continue;
    *out = compare_exactly(expression, side ? mirrored(op) : op,
                           emit_strong(expression, &operands[side]), operands[1 - side].scalar);
    return TENSA_OK;
  }
  int conditions = traits->form == TENSA_FORM_SELECTION;
  if (conditions && dtype_of_operand(&operands[0]) != TENSA_BOOL)
    return TENSA_REJECT("the condition must be bool, not %s",
                        tensa_dtypes[dtype_of_operand(&operands[0])].name);
  tensa_dtype dtype = TENSA_BOOL;
  TENSA_TRY(
      find_dtype(operands + conditions, traits->arity - conditions, traits->promotion, &dtype));
  step_id arguments[3] = {0};
  for (int i = 0; i < traits->arity; i++)
    TENSA_TRY(emit_operand(expression, &operands[i], i < conditions ? TENSA_BOOL : dtype, device,
                           &arguments[i]));
  TENSA_TRY(expression_check(expression));
  if (op == TENSA_OP_NEXTAFTER && tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT)
    *out = emit_next_after(expression, arguments[0], arguments[1], dtype);
  else if (!lower_op(expression, op, arguments, out))
    return TENSA_REJECT("not defined for %s operands; cast them first", tensa_dtypes[dtype].name);
  if (is_narrow_float(dtype) && dtype_of(expression, *out) == TENSA_FLOAT32)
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
