// Exact comparisons of integers with numbers of any size and kind.
#include <math.h>

#include "ops/mixed.h"
#include "ops/promotion.h"

// As in `x:gt(0)` or `x:gt {1, 2, 3}`, where the floats' own dtype holds the integers.
static bool is_held_exactly(const tensa_operand *integers, const tensa_operand *floats) {
  if (!is_weak(integers) || is_weak(floats)) return false;
  int64_t largest = INT64_C(1) << tensa_dtypes[dtype_of_operand(floats)].precision;
  for (int64_t at = 0, count = count_numbers(integers); at < count; at++) {
    int64_t integer = number_at(integers, at).integer;
    if (integer < -largest || integer > largest) return false;
  }
  return true;
}

// The side of the integers, or -1 if ordinary promotion loses nothing.
static int find_integers(const tensa_operand *operands) {
  for (int side = 0; side < 2; side++) {
    const tensa_operand *other = &operands[1 - side];
    tensa_kind kind = kind_of_operand(other);
    if (kind_of_operand(&operands[side]) > TENSA_KIND_INTEGER) continue;
    if (kind == TENSA_KIND_FLOAT && is_held_exactly(&operands[side], other)) return -1;
    if (is_weak(other) ? kind <= TENSA_KIND_FLOAT : kind == TENSA_KIND_FLOAT) return side;
  }
  return -1;
}

bool is_mixed_comparison(tensa_op op, const tensa_operand *operands) {
  return tensa_ops[op].form == TENSA_FORM_COMPARISON && find_integers(operands) >= 0;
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

// The integers of `dtype` that compare with `number` as `op` asks. NE gives those that do not.
// When there are none, `low` is above `high`, and both still fit the dtype.
typedef struct {
  __int128 low, high;
} interval;

static interval find_interval(tensa_op op, tensa_scalar number, tensa_dtype dtype) {
  const interval all = {tensa_dtypes[dtype].lowest, tensa_dtypes[dtype].highest};
  const interval none = {all.high, all.low};
  if (number.kind == TENSA_KIND_FLOAT && isnan(number.real)) return none;
  __int128 below = number.integer, above = number.integer;
  if (number.kind == TENSA_KIND_FLOAT) {
    double limited = fmin(fmax(number.real, -0x1p65), 0x1p65);
    below = (__int128)floor(limited);
    above = (__int128)ceil(limited);
  }
  interval found = {op == TENSA_OP_GT ? below + 1 : above, op == TENSA_OP_LT ? above - 1 : below};
  if (op == TENSA_OP_LT || op == TENSA_OP_LE || found.low < all.low) found.low = all.low;
  if (op == TENSA_OP_GT || op == TENSA_OP_GE || found.high > all.high) found.high = all.high;
  return found.low > found.high ? none : found;
}

// A single test is enough for one number.
static step_id compare_with_scalar(tensa_expression *expression, tensa_op op, step_id value,
                                   tensa_scalar number) {
  interval passing = find_interval(op, number, dtype_of(expression, value));
  if (passing.low > passing.high) // no value is below the lowest
    return emit_binary(expression, op == TENSA_OP_NE ? TENSA_OP_GE : TENSA_OP_LT, value,
                       emit_integer(expression, value, (int64_t)passing.high));
  tensa_op test = op == TENSA_OP_LT ? TENSA_OP_LE : op == TENSA_OP_GT ? TENSA_OP_GE : op;
  int64_t end = (int64_t)(test == TENSA_OP_LE ? passing.high : passing.low);
  return emit_binary(expression, test, value, emit_integer(expression, value, end));
}

static tensa_status compare_with_table(tensa_expression *expression, tensa_op op, step_id value,
                                       const tensa_operand *table, tensa_device *device,
                                       step_id *out) {
  tensa_dtype dtype = dtype_of(expression, value);
  step_id tests[2];
  for (int is_high = 0; is_high < 2; is_high++) {
    TENSA_SCOPED tensa_tensor ends = {0};
    TENSA_TRY(tensa_empty(&table->tensor->shape, TENSA_INT64, tensa_cpu(), &ends));
    int64_t *end = tensa_host_data(&ends);
    for (int64_t index = 0, count = count_numbers(table); index < count; index++) {
      interval passing = find_interval(op, number_at(table, index), dtype);
      end[index] = (int64_t)(is_high ? passing.high : passing.low);
    }
    const tensa_operand bound = {.source = TENSA_OPERAND_LITERAL, .tensor = &ends};
    step_id limit = 0;
    TENSA_TRY(emit_operand(expression, &bound, dtype, device, &limit));
    tests[is_high] = emit_binary(expression, is_high ? TENSA_OP_LE : TENSA_OP_GE, value, limit);
  }
  *out = emit_binary(expression, TENSA_OP_AND, tests[0], tests[1]);
  if (op == TENSA_OP_NE) *out = emit_with(expression, TENSA_OP_XOR, *out, 1);
  return TENSA_OK;
}

// Rounding keeps order, so the floats decide unless they tie. Then `real` is whole, and the
// integers do. The highest integers would round to a float that their dtype cannot hold.
static step_id compare_with_floats(tensa_expression *expression, tensa_op op, step_id value,
                                   step_id real) {
  tensa_dtype whole = dtype_of(expression, value), floating = dtype_of(expression, real);
  int bits = tensa_dtypes[whole].precision, kept = tensa_dtypes[floating].precision;
  step_id rounded = emit_cast(expression, value, floating);
  if (bits <= kept) return emit_binary(expression, op, rounded, real);
  rounded = emit_with(expression, TENSA_OP_MINIMUM, rounded, ldexp(1 - ldexp(1, -kept), bits));
  step_id ties = emit_binary(expression, TENSA_OP_EQ, rounded, real);
  step_id as_integers = emit_binary(expression, op, value, emit_cast(expression, real, whole));
  return emit_where(expression, ties, as_integers, emit_binary(expression, op, rounded, real));
}

tensa_status emit_mixed_comparison(tensa_expression *expression, tensa_op op,
                                   const tensa_operand *operands, tensa_device *device,
                                   step_id *out) {
  int side = find_integers(operands);
  const tensa_operand *integers = &operands[side], *other = &operands[1 - side];
  if (side == 1) op = mirrored(op);
  step_id value = 0, real = 0;
  TENSA_TRY(emit_operand(expression, integers, dtype_of_operand(integers), device, &value));
  if (other->source == TENSA_OPERAND_LITERAL)
    return compare_with_table(expression, op, value, other, device, out);
  if (other->source == TENSA_OPERAND_SCALAR) {
    *out = compare_with_scalar(expression, op, value, other->scalar);
    return TENSA_OK;
  }
  TENSA_TRY(check_arithmetic(dtype_of_operand(other)));
  TENSA_TRY(emit_operand(expression, other, dtype_of_operand(other), device, &real));
  *out = compare_with_floats(expression, op, value, real);
  return TENSA_OK;
}
