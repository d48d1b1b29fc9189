// Comparing whole tensors.
#include "ops/operands.h"
#include "ops/promotion.h"
#include "ops/strings.h"
#include "plan/expression.h"
#include "plan/integers.h"
#include "tensa/copy.h"

// Traces operations one after another, and remembers the first failure.
typedef struct {
  tensa_expression *expression;
  tensa_status status;
  int count;
  tensa_traced results[24];
} chain;

static tensa_operand next_result(chain *steps) {
  return (tensa_operand){.source = TENSA_OPERAND_TRACED, .traced = &steps->results[steps->count++]};
}

static tensa_operand apply(chain *steps, tensa_op op, tensa_operand a, tensa_operand b) {
  if (steps->status == TENSA_OK)
    steps->status = tensa_trace_apply(steps->expression, op, (tensa_operand[]){a, b},
                                      &steps->results[steps->count]);
  return next_result(steps);
}

static tensa_operand apply_unary(chain *steps, tensa_op op, tensa_operand a) {
  return apply(steps, op, a, a);
}

static tensa_operand number(double value) {
  return (tensa_operand){.source = TENSA_OPERAND_SCALAR, .scalar = tensa_real(value)};
}

static tensa_operand cast(chain *steps, tensa_operand operand, tensa_dtype dtype) {
  tensa_traced input;
  if (steps->status == TENSA_OK && operand.source == TENSA_OPERAND_TRACED)
    input = *operand.traced;
  else if (steps->status == TENSA_OK)
    steps->status = tensa_trace_input(steps->expression, operand.tensor, &input);
  if (steps->status == TENSA_OK)
    steps->status =
        tensa_trace_cast(steps->expression, &input, dtype, false, &steps->results[steps->count]);
  return next_result(steps);
}

// Integers would wrap when subtracted, and narrow floats would lose the tolerance.
static tensa_operand widen(chain *steps, tensa_operand operand) {
  if (operand.source != TENSA_OPERAND_TENSOR) return operand;
  tensa_dtype dtype = operand.tensor->dtype;
  return cast(steps, operand,
              is_wide_integer(dtype) ? TENSA_FLOAT64 : working_dtype(floating_dtype(dtype)));
}

// A uint64 from 2^63 reads as a negative Lua integer, and a tensor equals its own to_table().
static tensa_operand as_read(chain *steps, tensa_operand operand, const tensa_operand *other) {
  bool wraps = operand.source == TENSA_OPERAND_TENSOR && operand.tensor->dtype == TENSA_UINT64 &&
               other->source == TENSA_OPERAND_LITERAL && other->tensor->dtype == TENSA_INT64;
  return wraps ? cast(steps, operand, TENSA_INT64) : operand;
}

static tensa_status all_true(const chain *steps, tensa_operand flags, bool *out) {
  TENSA_TRY(steps->status);
  TENSA_SCOPED tensa_tensor result = {0};
  tensa_scalar answer;
  TENSA_TRY(tensa_evaluate_reduction(steps->expression, flags.traced,
                                     &(tensa_reduction){.reducer = TENSA_ALL}, &result));
  TENSA_TRY(tensa_get(&result, result.offset, &answer));
  *out = answer.integer != 0;
  return TENSA_OK;
}

static const tensa_shape *shape_of(const tensa_operand *operand) {
  static const tensa_shape no_axes = {0};
  return operand->source == TENSA_OPERAND_SCALAR ? &no_axes : &operand->tensor->shape;
}

tensa_status tensa_equal(const tensa_operand operands[2], bool *out) {
  *out = false;
  if (!tensa_same_shape(shape_of(&operands[0]), shape_of(&operands[1]))) return TENSA_OK;
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  chain steps = {.expression = &expression};
  tensa_operand a = as_read(&steps, operands[0], &operands[1]);
  tensa_operand b = as_read(&steps, operands[1], &operands[0]);
  if (!has_string_operand(operands, 2))
    return all_true(&steps, apply(&steps, TENSA_OP_EQ, a, b), out);
  TENSA_SCOPED tensa_tensor flags = {0};
  TENSA_TRY(strings_apply(TENSA_OP_EQ, operands, &flags));
  steps.status = tensa_trace_input(&expression, &flags, steps.results);
  return all_true(&steps, next_result(&steps), out);
}

// True for two integers of one 64-bit dtype, which float64 could round to the same value.
static bool are_long_integers(const tensa_operand operands[2]) {
  tensa_dtype dtype = dtype_of_operand(operands);
  return (dtype == TENSA_INT64 || dtype == TENSA_UINT64) && dtype == dtype_of_operand(&operands[1]);
}

static tensa_operand integer_distance(chain *steps, const tensa_operand operands[2]) {
  tensa_operand high = apply(steps, TENSA_OP_MAXIMUM, operands[0], operands[1]);
  tensa_operand low = apply(steps, TENSA_OP_MINIMUM, operands[0], operands[1]);
  return cast(steps, cast(steps, apply(steps, TENSA_OP_SUBTRACT, high, low), TENSA_UINT64),
              TENSA_FLOAT64);
}

tensa_status tensa_allclose(const tensa_operand operands[2], double rtol, double atol, bool *out) {
  if (has_string_operand(operands, 2)) return reject_strings();
  if (!(rtol >= 0 && atol >= 0))
    return TENSA_REJECT("rtol and atol must not be negative: got %g and %g", rtol, atol);
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  chain steps = {.expression = &expression};
  tensa_operand a = widen(&steps, operands[0]), b = widen(&steps, operands[1]);
  bool is_exact = are_long_integers(operands);
  tensa_operand distance =
      is_exact ? integer_distance(&steps, operands)
               : apply_unary(&steps, TENSA_OP_ABS, apply(&steps, TENSA_OP_SUBTRACT, a, b));
  // Adding a typed zero gives a Lua value the distance's dtype before its size is taken.
  tensa_operand zero = apply(&steps, TENSA_OP_MINIMUM, distance, number(0));
  tensa_operand size = apply_unary(&steps, TENSA_OP_ABS, apply(&steps, TENSA_OP_ADD, zero, b));
  tensa_operand allowed = apply(&steps, TENSA_OP_ADD,
                                apply(&steps, TENSA_OP_MULTIPLY, size, number(rtol)), number(atol));
  tensa_operand near = apply(&steps, TENSA_OP_LE, distance, allowed);
  near = apply(&steps, TENSA_OP_AND, near, apply_unary(&steps, TENSA_OP_ISFINITE, distance));
  if (!is_exact) near = apply(&steps, TENSA_OP_OR, near, apply(&steps, TENSA_OP_EQ, a, b));
  return all_true(&steps, near, out);
}
