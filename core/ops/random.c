// Distributions, as programs over the stream of core/formulas/random.inc.
#include "tensa/random.h"

#include <inttypes.h>
#include <math.h>

#include "backend/run.h"
#include "ops/promotion.h"
#include "plan/lowering.h"
#include "tensa/along_axis.h"

typedef struct {
  tensa_expression expression;
  tensa_generator *generator;
  const tensa_shape *shape;
  uint64_t drawn;
} sample;

static tensa_status sample_start(sample *draw, tensa_generator *generator,
                                 const tensa_shape *shape) {
  expression_start(&draw->expression);
  draw->generator = generator;
  draw->shape = shape;
  draw->drawn = generator->drawn;
  return tensa_check_shape(shape);
}

// The stream's next number for every element, in row-major order.
static step_id draw_below(sample *draw, uint64_t span) {
  tensa_expression *expression = &draw->expression;
  step_id counter = emit_convert(expression, emit_positions(expression, draw->shape, UINT32_MAX, 0),
                                 TENSA_UINT64);
  counter = emit_binary(expression, TENSA_OP_ADD, counter,
                        emit_integer(expression, counter, (int64_t)draw->drawn));
  draw->drawn += (uint64_t)tensa_element_count(draw->shape);
  step_id seed = emit_integer(expression, counter, (int64_t)draw->generator->seed);
  return emit_op(expression, TENSA_OP_RANDOM,
                 (step_id[]){counter, seed, emit_integer(expression, counter, (int64_t)span)});
}

// Multiples of 2^-bits in [0, 1).
static step_id draw_fraction(sample *draw, int bits, tensa_dtype dtype) {
  step_id whole =
      emit_convert(&draw->expression, draw_below(draw, UINT64_C(1) << bits), TENSA_INT64);
  return emit_with(&draw->expression, TENSA_OP_MULTIPLY,
                   emit_convert(&draw->expression, whole, dtype), ldexp(1, -bits));
}

// The expression reads no tensor, so it holds nothing that needs releasing.
static tensa_status sample_finish(sample *draw, step_id value, tensa_dtype dtype,
                                  tensa_device *device, tensa_tensor *out) {
  TENSA_TRY(plan_compute(&draw->expression, emit_cast(&draw->expression, value, dtype), draw->shape,
                         device, out));
  draw->generator->drawn = draw->drawn;
  return TENSA_OK;
}

static tensa_status check_float(tensa_dtype dtype) {
  if (tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT) return check_arithmetic(dtype);
  return TENSA_REJECT("the dtype must be a float, not %s", tensa_dtypes[dtype].name);
}

tensa_status tensa_random_uniform(tensa_generator *generator, const tensa_shape *shape,
                                  tensa_dtype dtype, tensa_device *device, tensa_tensor *out) {
  sample draw;
  TENSA_TRY(check_float(dtype));
  TENSA_TRY(sample_start(&draw, generator, shape));
  return sample_finish(&draw,
                       draw_fraction(&draw, tensa_dtypes[dtype].precision, working_dtype(dtype)),
                       dtype, device, out);
}

// Box and Muller's method. The radius takes 62 bits even in float32, so that the tails are whole.
tensa_status tensa_random_normal(tensa_generator *generator, const tensa_shape *shape,
                                 tensa_dtype dtype, tensa_device *device, tensa_tensor *out) {
  sample draw;
  TENSA_TRY(check_float(dtype));
  TENSA_TRY(sample_start(&draw, generator, shape));
  tensa_expression *expression = &draw.expression;
  tensa_dtype working = working_dtype(dtype);
  step_id positive =
      emit_with(expression, TENSA_OP_ADD, draw_fraction(&draw, 62, working), 0x1p-63);
  step_id square =
      emit_with(expression, TENSA_OP_MULTIPLY, emit_unary(expression, TENSA_OP_LOG, positive), -2);
  step_id angle =
      emit_with(expression, TENSA_OP_MULTIPLY, draw_fraction(&draw, 62, working), 2 * M_PI);
  step_id radius = emit_unary(expression, TENSA_OP_SQRT, square);
  return sample_finish(&draw,
                       emit_binary(expression, TENSA_OP_MULTIPLY, radius,
                                   emit_unary(expression, TENSA_OP_COS, angle)),
                       dtype, device, out);
}

tensa_status tensa_random_integers(tensa_generator *generator, int64_t low, int64_t high,
                                   const tensa_shape *shape, tensa_dtype dtype,
                                   tensa_device *device, tensa_tensor *out) {
  element_bytes unused;
  sample draw;
  if (low > high) return TENSA_REJECT("low, %" PRId64 ", is above high, %" PRId64, low, high);
  TENSA_TRY(tensa_scalar_store(tensa_integer(low), dtype, &unused));
  TENSA_TRY(tensa_scalar_store(tensa_integer(high), dtype, &unused));
  TENSA_TRY(sample_start(&draw, generator, shape));
  tensa_expression *expression = &draw.expression;
  step_id offset =
      emit_convert(expression, draw_below(&draw, (uint64_t)high - (uint64_t)low + 1), TENSA_INT64);
  return sample_finish(
      &draw, emit_binary(expression, TENSA_OP_ADD, offset, emit_integer(expression, offset, low)),
      dtype, device, out);
}

// The order of random 64-bit keys.
tensa_status tensa_random_permutation(tensa_generator *generator, int64_t count,
                                      tensa_origin origin, tensa_device *device,
                                      tensa_tensor *out) {
  tensa_generator advanced = *generator;
  tensa_shape shape = {1, {count}};
  TENSA_SCOPED tensa_tensor keys = {0};
  sample draw;
  TENSA_TRY(sample_start(&draw, &advanced, &shape));
  TENSA_TRY(sample_finish(&draw, draw_below(&draw, 0), TENSA_UINT64, device, &keys));
  TENSA_TRY(tensa_sort(&keys, &(tensa_ordering){.axis = -1, .origin = origin}, NULL, out));
  *generator = advanced;
  return TENSA_OK;
}
