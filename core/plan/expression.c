#include "plan/expression.h"

#include <stdlib.h>

#include "base/integers.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

void expression_start(tensa_expression *expression) {
  expression->code.count = 0;
  expression->input_count = 0;
  expression->constant_count = 0;
  expression->exhausted = NULL;
  expression->has_strings = false;
}

void expression_finish(tensa_expression *expression) {
  while (expression->input_count > 0) tensa_release(&expression->inputs[--expression->input_count]);
}

tensa_status tensa_expression_create(tensa_expression **out) {
  *out = malloc(sizeof **out);
  if (!*out) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory");
  expression_start(*out);
  return TENSA_OK;
}

void tensa_expression_destroy(tensa_expression *expression) {
  if (expression) expression_finish(expression);
  free(expression);
}

tensa_status expression_check(const tensa_expression *expression) {
  if (expression->has_strings) return reject_strings();
  if (expression->exhausted)
    return TENSA_REJECT("too many %s to fuse: the limits are %d tensors, %d numbers and %d steps",
                        expression->exhausted, MAX_INPUTS, MAX_CONSTANTS, MAX_STEPS);
  for (int slot = 0; slot < expression->input_count; slot++) {
    const tensa_storage *storage = expression->inputs[slot].storage;
    if (storage && storage->writes != expression->input_writes[slot])
      return TENSA_REJECT("cannot fuse a function that writes to a tensor that it also reads");
  }
  return TENSA_OK;
}

static step_id run_out_of(tensa_expression *expression, const char *resource) {
  expression->exhausted = resource;
  return 0;
}

static step_id append(tensa_expression *expression, program_step step) {
  program *code = &expression->code;
  if (code->count == MAX_STEPS) return run_out_of(expression, "steps");
  expression->has_strings |= step.dtype == TENSA_STRING;
  code->steps[code->count] = step;
  return (step_id)code->count++;
}

static step_id append_input(tensa_expression *expression, step_kind kind,
                            const tensa_tensor *tensor) {
  if (expression->input_count == MAX_INPUTS) return run_out_of(expression, "tensors");
  int slot = expression->input_count++;
  expression->inputs[slot].storage = NULL;
  tensa_share(tensor, &expression->inputs[slot]);
  expression->input_writes[slot] = tensor->storage ? tensor->storage->writes : 0;
  program_step step = {.kind = kind, .dtype = tensor->dtype, .slot = (uint8_t)slot};
  return expression->input_steps[slot] = append(expression, step);
}

step_id emit_load(tensa_expression *expression, const tensa_tensor *tensor) {
  for (int slot = 0; slot < expression->input_count; slot++)
    if (layouts_identical(&expression->inputs[slot], tensor)) return expression->input_steps[slot];
  return append_input(expression, STEP_LOAD, tensor);
}

step_id emit_positions(tensa_expression *expression, const tensa_shape *shape, uint32_t mask,
                       int64_t first) {
  tensa_shape counted = *shape;
  for (int axis = 0; axis < shape->ndim; axis++)
    if (!has_bit(mask, axis)) counted.size[axis] = 1;
  tensa_tensor positions = {.dtype = TENSA_INT64, .offset = first};
  layout_row_major(&positions, &counted);
  return append_input(expression, STEP_POSITION, &positions);
}

step_id emit_element(tensa_expression *expression, tensa_dtype dtype,
                     const element_bytes *element) {
  if (expression->constant_count == MAX_CONSTANTS) return run_out_of(expression, "numbers");
  int slot = expression->constant_count++;
  expression->constants[slot] = *element;
  return append(expression,
                (program_step){.kind = STEP_CONSTANT, .dtype = dtype, .slot = (uint8_t)slot});
}

step_id emit_scalar(tensa_expression *expression, step_id like, tensa_scalar value) {
  element_bytes element = {{0}};
  tensa_scalar_store(value, dtype_of(expression, like), &element);
  return emit_element(expression, dtype_of(expression, like), &element);
}

step_id emit_integer(tensa_expression *expression, step_id like, int64_t value) {
  return emit_scalar(expression, like, tensa_integer(value));
}

step_id emit_real(tensa_expression *expression, step_id like, double value) {
  return emit_scalar(expression, like, tensa_real(value));
}

static tensa_dtype result_dtype(tensa_form form, tensa_dtype operand) {
  switch (form) {
    case TENSA_FORM_TEST:
    case TENSA_FORM_COMPARISON: return TENSA_BOOL;
    case TENSA_FORM_SHORTENING: return TENSA_FLOAT32;
    case TENSA_FORM_PART: return tensa_dtypes[operand].part;
    case TENSA_FORM_PAIR: return operand == TENSA_FLOAT64 ? TENSA_COMPLEX128 : TENSA_COMPLEX64;
    default: return operand;
  }
}

step_id emit_op(tensa_expression *expression, tensa_op op, const step_id *arguments) {
  const tensa_op_traits *traits = &tensa_ops[op];
  program_step step = {.kind = STEP_APPLY, .slot = op, .arity = (uint8_t)traits->arity};
  for (int i = 0; i < traits->arity; i++) step.arguments[i] = arguments[i];
  step.dtype = result_dtype(traits->form, dtype_of(expression, step.arguments[traits->arity - 1]));
  return append(expression, step);
}

step_id emit_unary(tensa_expression *expression, tensa_op op, step_id a) {
  return emit_op(expression, op, (step_id[3]){a});
}

step_id emit_binary(tensa_expression *expression, tensa_op op, step_id a, step_id b) {
  return emit_op(expression, op, (step_id[3]){a, b});
}

step_id emit_where(tensa_expression *expression, step_id condition, step_id a, step_id b) {
  return emit_op(expression, TENSA_OP_WHERE, (step_id[3]){condition, a, b});
}

step_id emit_with(tensa_expression *expression, tensa_op op, step_id value, double constant) {
  return emit_binary(expression, op, value, emit_real(expression, value, constant));
}

static step_id retype(tensa_expression *expression, step_kind kind, step_id value,
                      tensa_dtype dtype) {
  if (dtype_of(expression, value) == dtype) return value;
  return append(expression,
                (program_step){.kind = kind, .dtype = dtype, .arity = 1, .arguments = {value}});
}

step_id emit_convert(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  return retype(expression, STEP_CONVERT, value, dtype);
}

step_id emit_bitcast(tensa_expression *expression, step_id value, tensa_dtype dtype) {
  return retype(expression, STEP_BITCAST, value, dtype);
}
