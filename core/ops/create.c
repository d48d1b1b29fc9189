#include "tensa/create.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/run.h"
#include "base/integers.h"
#include "plan/lowering.h"
#include "tensa/copy.h"

tensa_status tensa_full(const tensa_shape *shape, tensa_scalar value, tensa_dtype dtype,
                        tensa_device *device, tensa_tensor *out) {
  TENSA_TRY(tensa_empty(shape, dtype, device, out));
  return tensa_fill(out, value);
}

tensa_status tensa_eye(int64_t size, tensa_dtype dtype, tensa_device *device, tensa_tensor *out) {
  TENSA_TRY(tensa_full(&(tensa_shape){2, {size, size}}, tensa_integer(0), dtype, device, out));
  tensa_tensor diagonal = *out;
  diagonal.shape.ndim = 1;
  diagonal.strides[0] = size + 1;
  return tensa_fill(&diagonal, tensa_integer(1));
}

// first + i * step, in the dtype `wide`.
static step_id emit_progression(tensa_expression *expression, const tensa_shape *shape,
                                tensa_dtype wide, tensa_scalar first, tensa_scalar step) {
  step_id value = emit_convert(expression, emit_positions(expression, shape, 1, 0), wide);
  if (wide != TENSA_INT64 || step.integer != 1)
    value = emit_binary(expression, TENSA_OP_MULTIPLY, value, emit_scalar(expression, value, step));
  return emit_binary(expression, TENSA_OP_ADD, value, emit_scalar(expression, value, first));
}

// (first + i * step) * scale. This is float64 arithmetic, which a device may lack, so it is done on
// the CPU.
static tensa_status float_progression(double first, double step, double scale, int64_t count,
                                      tensa_dtype dtype, tensa_tensor *out) {
  tensa_shape shape = {1, {count}};
  TENSA_TRY(tensa_check_shape(&shape));
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id value =
      emit_progression(&expression, &shape, TENSA_FLOAT64, tensa_real(first), tensa_real(step));
  if (scale != 1) value = emit_with(&expression, TENSA_OP_MULTIPLY, value, scale);
  return plan_compute(&expression, emit_cast(&expression, value, dtype), &shape, tensa_cpu(), out);
}

static double as_double(tensa_scalar value) {
  return value.kind == TENSA_KIND_FLOAT ? value.real : (double)value.integer;
}

static tensa_status count_range(tensa_scalar first, tensa_scalar last, tensa_scalar step,
                                int64_t *count) {
  if (step.kind == TENSA_KIND_FLOAT ? step.real == 0 : step.integer == 0)
    return TENSA_REJECT("the step is 0");
  double steps = floor((as_double(last) - as_double(first)) / as_double(step));
  if (isnan(steps) || steps >= 0x1p62 || isinf(as_double(step)))
    return TENSA_REJECT("cannot count from %.14g to %.14g in steps of %.14g", as_double(first),
                        as_double(last), as_double(step));
  *count = steps < 0 ? 0 : (int64_t)steps + 1;
  if (first.kind == TENSA_KIND_FLOAT || step.kind == TENSA_KIND_FLOAT || steps < 0) return TENSA_OK;
  // Integers are counted exactly, also beyond 2^53.
  __int128 end = last.integer;
  if (last.kind == TENSA_KIND_FLOAT)
    end = (__int128)(step.integer > 0 ? floor(last.real) : ceil(last.real));
  __int128 distance = end - first.integer;
  bool is_backward = distance != 0 && (distance < 0) != (step.integer < 0);
  *count = is_backward ? 0 : (int64_t)(distance / step.integer) + 1;
  return TENSA_OK;
}

static tensa_status integer_range(tensa_scalar first, tensa_scalar step, int64_t count,
                                  tensa_dtype dtype, tensa_device *device, tensa_tensor *out) {
  int64_t start = 0, stride = 0;
  TENSA_TRY(tensa_scalar_store(first, TENSA_INT64, &start));
  TENSA_TRY(tensa_scalar_store(step, TENSA_INT64, &stride));
  if (count > 0) {
    __int128 end = start + (__int128)(count - 1) * stride;
    if (end > INT64_MAX || end < INT64_MIN) return TENSA_REJECT("the range runs past 64 bits");
    element_bytes unused;
    TENSA_TRY(tensa_scalar_store(tensa_integer(start), dtype, &unused));
    TENSA_TRY(tensa_scalar_store(tensa_integer((int64_t)end), dtype, &unused));
  }
  tensa_shape shape = {1, {count}};
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id value = emit_progression(&expression, &shape, TENSA_INT64, first, step);
  return plan_compute(&expression, emit_cast(&expression, value, dtype), &shape, device, out);
}

tensa_status tensa_range(tensa_scalar first, tensa_scalar last, tensa_scalar step,
                         tensa_dtype dtype, tensa_device *device, tensa_tensor *out) {
  int64_t count = 0;
  TENSA_TRY(count_range(first, last, step, &count));
  bool is_whole = first.kind != TENSA_KIND_FLOAT && step.kind != TENSA_KIND_FLOAT;
  if (is_whole || tensa_dtypes[dtype].kind < TENSA_KIND_FLOAT)
    return integer_range(first, step, count, dtype, device, out);
  TENSA_SCOPED tensa_tensor on_host = {0};
  TENSA_TRY(float_progression(as_double(first), as_double(step), 1, count, dtype, &on_host));
  return tensa_to_device(&on_host, device, out);
}

// Far ends are halved, so that the distance between them stays finite.
static tensa_status space_floats(double first, double last, int64_t count, tensa_dtype dtype,
                                 tensa_tensor *out) {
  double scale = isinf(last - first) ? 2 : 1;
  double step = (last / scale - first / scale) / (double)larger(count - 1, 1);
  return float_progression(first / scale, step, scale, count, dtype, out);
}

// The ends are known to fit the dtype.
static __int128 as_whole(tensa_scalar end, tensa_dtype dtype) {
  if (end.kind == TENSA_KIND_FLOAT) return (__int128)end.real;
  return dtype == TENSA_UINT64 ? (__int128)(uint64_t)end.integer : end.integer;
}

static tensa_status space_integers(__int128 first, __int128 last, int64_t count, tensa_dtype dtype,
                                   tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor wide = {0};
  TENSA_TRY(tensa_empty(&(tensa_shape){1, {count}}, TENSA_INT64, tensa_cpu(), &wide));
  int64_t *values = tensa_host_data(&wide), steps = larger(count - 1, 1);
  for (int64_t i = 0; i < count; i++)
    values[i] = (int64_t)((first * (steps - i) + last * i) / steps);
  return tensa_to_dtype(&wide, dtype, out);
}

tensa_status tensa_linspace(tensa_scalar first, tensa_scalar last, int64_t count, tensa_dtype dtype,
                            tensa_device *device, tensa_tensor *out) {
  if (count < 0) return TENSA_REJECT("the count is negative: %" PRId64, count);
  if (count == 0) first = tensa_integer(0);
  if (count < 2) last = first;
  element_bytes unused;
  TENSA_TRY(tensa_scalar_store(first, dtype, &unused));
  TENSA_TRY(tensa_scalar_store(last, dtype, &unused));
  TENSA_SCOPED tensa_tensor on_host = {0};
  if (tensa_dtypes[dtype].kind == TENSA_KIND_INTEGER)
    TENSA_TRY(
        space_integers(as_whole(first, dtype), as_whole(last, dtype), count, dtype, &on_host));
  else
    TENSA_TRY(space_floats(as_double(first), as_double(last), count, dtype, &on_host));
  if (count > 0) TENSA_TRY(tensa_set(&on_host, 0, first));
  if (count > 0) TENSA_TRY(tensa_set(&on_host, count - 1, last));
  return tensa_to_device(&on_host, device, out);
}

void tensa_normalize_bools(uint8_t *bytes, size_t length) {
  for (size_t at = 0; at < length; at++) bytes[at] = bytes[at] != 0;
}

tensa_status tensa_from_bytes(const void *bytes, size_t length, tensa_dtype dtype,
                              const tensa_shape *shape, tensa_tensor *out) {
  if (dtype == TENSA_STRING) return TENSA_REJECT("strings have no fixed size in bytes");
  TENSA_TRY(tensa_check_shape(shape));
  size_t size = (size_t)tensa_dtypes[dtype].size;
  if (length % size != 0 || length / size != (size_t)tensa_element_count(shape))
    return TENSA_REJECT("got %zu bytes, but %s %s takes %.0f", length, tensa_dtypes[dtype].name,
                        tensa_shape_text(shape).text,
                        (double)tensa_element_count(shape) * (double)size);
  TENSA_TRY(tensa_empty(shape, dtype, tensa_cpu(), out));
  memcpy(tensa_host_data(out), bytes, length);
  if (dtype == TENSA_BOOL) tensa_normalize_bools(tensa_host_data(out), length);
  return TENSA_OK;
}
