// Builds programs. Each emit_ function appends steps and returns the one that holds its result.
// None of them fails: running out of room is remembered, and reported when the expression runs.
#ifndef TENSA_PLAN_EXPRESSION_H
#define TENSA_PLAN_EXPRESSION_H

#include "plan/program.h"
#include "tensa/arithmetic.h"

struct tensa_expression {
  program code;
  int input_count, constant_count;
  const char *exhausted; // what ran out, or NULL
  bool has_strings;      // which no kernel takes
  tensa_tensor inputs[MAX_INPUTS];
  uint64_t input_writes[MAX_INPUTS];
  step_id input_steps[MAX_INPUTS];
  element_bytes constants[MAX_CONSTANTS];
};

void expression_start(tensa_expression *expression);
void expression_finish(tensa_expression *expression);

// For a local expression, which must be started before anything can return.
#define SCOPED_EXPRESSION __attribute__((cleanup(expression_finish)))

// Fails if the expression ran out of room or met strings, or if an input has been written to since
// it was read.
tensa_status expression_check(const tensa_expression *expression);

static inline tensa_dtype dtype_of(const tensa_expression *expression, step_id value) {
  return step_dtype(&expression->code, value);
}

step_id emit_load(tensa_expression *expression, const tensa_tensor *tensor);

// Counts from `first`, in row-major order, over the axes of `shape` that are in `mask`.
step_id emit_positions(tensa_expression *expression, const tensa_shape *shape, uint32_t mask,
                       int64_t first);

step_id emit_element(tensa_expression *expression, tensa_dtype dtype, const element_bytes *element);

// Constants of the same dtype as `like`, which must be able to hold them.
step_id emit_scalar(tensa_expression *expression, step_id like, tensa_scalar value);
step_id emit_integer(tensa_expression *expression, step_id like, int64_t value);
step_id emit_real(tensa_expression *expression, step_id like, double value);

// One step each. The operands must already have a dtype that the operation has a formula for.
step_id emit_op(tensa_expression *expression, tensa_op op, const step_id *arguments);
step_id emit_unary(tensa_expression *expression, tensa_op op, step_id a);
step_id emit_binary(tensa_expression *expression, tensa_op op, step_id a, step_id b);
step_id emit_where(tensa_expression *expression, step_id condition, step_id a, step_id b);
step_id emit_convert(tensa_expression *expression, step_id value, tensa_dtype dtype);
step_id emit_bitcast(tensa_expression *expression, step_id value, tensa_dtype dtype);

// `value` op a constant, which must fit its dtype.
step_id emit_with(tensa_expression *expression, tensa_op op, step_id value, double constant);

#endif
