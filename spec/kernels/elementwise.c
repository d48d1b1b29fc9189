// Elementwise operations on real dtypes, one at a time and fused.
#include <math.h>

#include "families.h"

enum { MOST_OPERANDS = 3, MOST_FUSED_STEPS = 4 };

static const tensa_op shared_ops[] = {
    TENSA_OP_ADD,     TENSA_OP_SUBTRACT, TENSA_OP_MULTIPLY, TENSA_OP_NEGATE, TENSA_OP_ABS,
    TENSA_OP_MINIMUM, TENSA_OP_MAXIMUM,  TENSA_OP_CLAMP,    TENSA_OP_WHERE,  TENSA_OP_EQ,
    TENSA_OP_NE,      TENSA_OP_LT,       TENSA_OP_LE,       TENSA_OP_GT,     TENSA_OP_GE};
static const tensa_op integer_ops[] = {TENSA_OP_AND,        TENSA_OP_OR,           TENSA_OP_XOR,
                                       TENSA_OP_NOT,        TENSA_OP_FLOOR_DIVIDE, TENSA_OP_MODULO,
                                       TENSA_OP_SHIFT_LEFT, TENSA_OP_SHIFT_RIGHT};
static const tensa_op float_ops[] = {TENSA_OP_DIVIDE, TENSA_OP_DIVIDE, TENSA_OP_SQRT,
                                     TENSA_OP_FLOOR,  TENSA_OP_CEIL,   TENSA_OP_TRUNC,
                                     TENSA_OP_ROUND,  TENSA_OP_ISNAN};
static const tensa_op transcendental_ops[] = {TENSA_OP_EXP, TENSA_OP_LOG,  TENSA_OP_SIN,
                                              TENSA_OP_COS, TENSA_OP_TANH, TENSA_OP_SIGMOID};

static __int128 floor_quotient(__int128 a, __int128 b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static uint64_t integer_result(tensa_op op, __int128 a, __int128 b) {
  bool shifts_all_out = b < 0 || b >= 64;
  switch (op) {
    case TENSA_OP_ADD: return a + b;
    case TENSA_OP_SUBTRACT: return a - b;
    case TENSA_OP_MULTIPLY: return (uint64_t)a * (uint64_t)b;
    case TENSA_OP_NEGATE: return -a;
    case TENSA_OP_ABS: return a < 0 ? -a : a;
    case TENSA_OP_AND: return a & b;
    case TENSA_OP_OR: return a | b;
    case TENSA_OP_XOR: return a ^ b;
    case TENSA_OP_NOT: return ~a;
    case TENSA_OP_FLOOR_DIVIDE: return b == 0 ? 0 : floor_quotient(a, b);
    case TENSA_OP_MODULO: return b == 0 ? 0 : a - b * floor_quotient(a, b);
    case TENSA_OP_SHIFT_LEFT: return shifts_all_out ? 0 : (uint64_t)a << b;
    case TENSA_OP_SHIFT_RIGHT: return a >> (shifts_all_out ? 64 : b);
    default: fail("no integer reference for %s", tensa_ops[op].formula);
  }
}

// A double is so much wider than a float that rounding through it is the same as rounding once.
static double float_result(tensa_op op, double a, double b) {
  switch (op) {
    case TENSA_OP_ADD: return a + b;
    case TENSA_OP_SUBTRACT: return a - b;
    case TENSA_OP_MULTIPLY: return a * b;
    case TENSA_OP_DIVIDE: return a / b;
    case TENSA_OP_NEGATE: return -a;
    case TENSA_OP_ABS: return fabs(a);
    case TENSA_OP_SQRT: return sqrt(a);
    case TENSA_OP_FLOOR: return floor(a);
    case TENSA_OP_CEIL: return ceil(a);
    case TENSA_OP_TRUNC: return trunc(a);
    case TENSA_OP_ROUND: return nearbyint(a);
    case TENSA_OP_EXP: return exp(a);
    case TENSA_OP_LOG: return log(a);
    case TENSA_OP_SIN: return sin(a);
    case TENSA_OP_COS: return cos(a);
    case TENSA_OP_TANH: return tanh(a);
    case TENSA_OP_SIGMOID: return 1 / (1 + exp(-a));
    default: fail("no float reference for %s", tensa_ops[op].formula);
  }
}

static number lesser(number a, number b) { return isnan(a.real) || a.real < b.real ? a : b; }
static number greater(number a, number b) { return isnan(a.real) || a.real > b.real ? a : b; }

static number result_of(tensa_op op, tensa_dtype dtype, const number *in) {
  long double a = in[0].real, b = in[1].real;
  switch (op) {
    case TENSA_OP_MINIMUM: return lesser(in[0], in[1]);
    case TENSA_OP_MAXIMUM: return greater(in[0], in[1]);
    case TENSA_OP_CLAMP: return lesser(greater(in[0], in[1]), in[2]);
    case TENSA_OP_WHERE: return a != 0 ? in[1] : in[2];
    case TENSA_OP_EQ: return real_number(a == b);
    case TENSA_OP_NE: return real_number(a != b);
    case TENSA_OP_LT: return real_number(a < b);
    case TENSA_OP_LE: return real_number(a <= b);
    case TENSA_OP_GT: return real_number(a > b);
    case TENSA_OP_GE: return real_number(a >= b);
    case TENSA_OP_ISNAN: return real_number(isnan(a));
    default: break;
  }
  if (kind_of(dtype) == TENSA_KIND_INTEGER)
    return wrapping_number(integer_result(op, (__int128)a, (__int128)b));
  double result = float_result(op, (double)a, (double)b);
  return real_number(dtype == TENSA_FLOAT64 ? result : (float)result);
}

// Half of the operands that have no axes go in as numbers, if they are small enough for Lua.
static tensa_operand operand_for(const tensa_tensor *view) {
  if (view->shape.ndim > 0 || view->dtype == TENSA_BOOL || one_in(2))
    return tensa_tensor_operand(view);
  number value = number_at(view, 0);
  if (value.is_integer && value.real > INT64_MAX) return tensa_tensor_operand(view);
  note("as a number: %.20Lg\n", value.real);
  return (tensa_operand){.source = TENSA_OPERAND_SCALAR,
                         .scalar = value.is_integer ? tensa_integer((int64_t)value.real)
                                                    : tensa_real((double)value.real)};
}

static tensa_op any_exact_op(tensa_dtype dtype) {
  if (!one_in(3)) return ONE_OF(shared_ops);
  return kind_of(dtype) == TENSA_KIND_FLOAT ? ONE_OF(float_ops) : ONE_OF(integer_ops);
}

void check_elementwise(int64_t budget) {
  tensa_shape shape = any_shape(budget);
  tensa_dtype dtype = any_real_dtype();
  bool is_approximate = kind_of(dtype) == TENSA_KIND_FLOAT && one_in(6);
  tensa_op op = is_approximate ? ONE_OF(transcendental_ops) : any_exact_op(dtype);
  value_style style = is_approximate ? MODERATE_VALUES : ANY_VALUES;
  note("%s\n", tensa_ops[op].formula);

  tensa_tensor views[MOST_OPERANDS] = {0};
  tensa_operand operands[MOST_OPERANDS];
  int arity = tensa_ops[op].arity, first_value = op == TENSA_OP_WHERE;
  int full = (int)between(first_value, arity - 1);
  for (int i = 0; i < arity; i++) {
    views[i] = i == full ? any_view(&shape, dtype, style, NULL)
                         : any_operand(&shape, i < first_value ? TENSA_BOOL : dtype, style);
    note_view("operand", &views[i]);
    operands[i] = i == full ? tensa_tensor_operand(&views[i]) : operand_for(&views[i]);
  }
  TENSA_SCOPED tensa_tensor result = {0};
  require(tensa_apply(op, operands, &result));
  tensa_form form = tensa_ops[op].form;
  expect_form(&result, &shape,
              form == TENSA_FORM_COMPARISON || form == TENSA_FORM_TEST ? TENSA_BOOL : dtype);

  for (int i = 0; i < arity; i++) views[i] = broadcast(&views[i], &shape);
  bool picks_either_zero = op == TENSA_OP_MINIMUM || op == TENSA_OP_MAXIMUM || op == TENSA_OP_CLAMP;
  for (int64_t position = 0, count = count_of(&result); position < count; position++) {
    number in[MOST_OPERANDS] = {0};
    for (int i = 0; i < arity; i++) in[i] = number_at(&views[i], position);
    number wanted = result_of(op, dtype, in);
    if (is_approximate || (picks_either_zero && wanted.real == 0))
      expect_near(&result, position, wanted.real, 4 * epsilon_of(dtype) * fabsl(wanted.real));
    else
      expect_exactly(&result, position, wanted);
  }
  for (int i = 0; i < arity; i++) tensa_release(&views[i]);
}

// Adds `value = value op operand` to the trace, and does the same to `wanted` at once.
static void fuse_step(tensa_expression *expression, tensa_traced *value,
                      const tensa_tensor *wanted) {
  static const tensa_op ops[] = {TENSA_OP_ADD, TENSA_OP_SUBTRACT, TENSA_OP_MULTIPLY,
                                 TENSA_OP_DIVIDE};
  tensa_op op = ONE_OF(ops);
  TENSA_SCOPED tensa_tensor own = any_operand(&wanted->shape, wanted->dtype, MODERATE_VALUES);
  note_view(tensa_ops[op].formula, &own);
  tensa_traced before = *value;
  tensa_operand operands[] = {{.source = TENSA_OPERAND_TRACED, .traced = &before},
                              operand_for(&own)};
  require(tensa_trace_apply(expression, op, operands, value));

  tensa_tensor operand = broadcast(&own, &wanted->shape);
  for (int64_t i = 0, count = count_of(wanted); i < count; i++) {
    number in[MOST_OPERANDS] = {number_at(wanted, i), number_at(&operand, i)};
    encode(result_of(op, wanted->dtype, in), wanted->dtype, false, address_at(wanted, i));
  }
}

// The pattern of normalising an image: a cast to a float, some arithmetic, and perhaps a cast.
void check_fused(int64_t budget) {
  static const tensa_dtype floats[] = {TENSA_FLOAT32, TENSA_FLOAT32, TENSA_FLOAT32, TENSA_FLOAT64,
                                       TENSA_FLOAT16};
  tensa_shape shape = any_shape(budget);
  tensa_dtype from = one_in(2) ? TENSA_UINT8 : any_real_dtype(), working = ONE_OF(floats);
  tensa_dtype to = one_in(2) ? working : any_real_dtype();
  TENSA_SCOPED tensa_tensor source = any_view(&shape, from, MODERATE_VALUES, NULL), result = {0};
  TENSA_SCOPED tensa_tensor computed = naive_cast(&source, working, false);
  note_view("source", &source);
  note("through %s to %s\n", tensa_dtypes[working].name, tensa_dtypes[to].name);

  tensa_expression *expression = NULL;
  tensa_traced input, value, output;
  require(tensa_expression_create(&expression));
  require(tensa_trace_input(expression, &source, &input));
  require(tensa_trace_cast(expression, &input, working, false, &value));
  for (int64_t steps = between(1, MOST_FUSED_STEPS); steps > 0; steps--)
    fuse_step(expression, &value, &computed);
  require(tensa_trace_cast(expression, &value, to, false, &output));
  require(tensa_evaluate(expression, &output, &result));
  tensa_expression_destroy(expression);

  TENSA_SCOPED tensa_tensor wanted = naive_cast(&computed, to, false);
  expect_same(&result, &wanted);
}
