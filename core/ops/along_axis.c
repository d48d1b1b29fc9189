// Running sums and products, and softmax.
#include "tensa/along_axis.h"

#include "backend/backend.h"
#include "backend/run.h"
#include "ops/promotion.h"
#include "plan/integers.h"
#include "plan/lowering.h"
#include "tensa/copy.h"
#include "tensor/layout.h"

static tensa_status scan_in_place(const tensa_tensor *values, int axis, bool multiplies) {
  if (tensa_element_count(&values->shape) == 0) return TENSA_OK;
  // Complex sums are sums of parts, and signed integers wrap like unsigned ones.
  const tensa_dtype_traits *traits = &tensa_dtypes[values->dtype];
  bool adds_parts = traits->kind == TENSA_KIND_COMPLEX && !multiplies;
  tensa_shape shape = {3, {1, values->shape.size[axis], adds_parts ? 2 : 1}};
  for (int other = 0; other < values->shape.ndim; other++)
    if (other != axis) shape.size[other < axis ? 0 : 2] *= values->shape.size[other];
  tensa_tensor lines = *values;
  if (adds_parts) lines.dtype = traits->part;
  if (traits->kind == TENSA_KIND_INTEGER) lines.dtype = TENSA_UINT64;
  layout_row_major(&lines, &shape);
  const backend_table *backend = tensa_device_of(values)->backend;
  return (multiplies ? backend->scan_products : backend->scan)(&lines);
}

static tensa_status accumulate(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                               bool multiplies, tensa_tensor *out) {
  int along = 0;
  TENSA_TRY(tensa_resolve_axis(axis, origin, tensor->shape.ndim, &along));
  TENSA_TRY(check_arithmetic(tensor->dtype));
  tensa_dtype dtype = summed_dtype(tensor->dtype);
  TENSA_SCOPED tensa_tensor sums = {0};
  TENSA_TRY(tensa_cast(tensor, working_dtype(dtype), false, &sums));
  TENSA_TRY(scan_in_place(&sums, along, multiplies));
  return tensa_to_dtype(&sums, dtype, out);
}

tensa_status tensa_cumsum(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                          tensa_tensor *out) {
  return accumulate(tensor, axis, origin, false, out);
}

tensa_status tensa_cumprod(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                           tensa_tensor *out) {
  return accumulate(tensor, axis, origin, true, out);
}

static bool has_softmax_shortcut(const tensa_tensor *tensor, int axis, tensa_dtype working) {
  int64_t length = tensor->shape.size[axis];
  return tensa_device_of(tensor)->backend->softmax && axis == tensor->shape.ndim - 1 &&
         length >= SOFTMAX_SHORTEST && length <= SOFTMAX_LONGEST_BYTES / tensa_dtypes[working].size;
}

static tensa_status softmax_of_lines(const tensa_tensor *tensor, tensa_dtype dtype,
                                     tensa_tensor *out) {
  const tensa_shape *shape = &tensor->shape;
  tensa_device *device = tensa_device_of(tensor);
  int64_t length = shape->size[shape->ndim - 1];
  const tensa_shape flat = {2, {tensa_element_count(shape) / length, length}};
  TENSA_SCOPED tensa_tensor result = {0}, lines = {0};
  if (tensor->dtype == working_dtype(dtype) && layout_view_as_lines(tensor, &flat, &lines)) {
    TENSA_TRY(tensa_empty(shape, lines.dtype, device, &result));
  } else {
    TENSA_TRY(tensa_cast(tensor, working_dtype(dtype), false, &result));
    layout_view_as_lines(&result, &flat, &lines);
  }
  TENSA_TRY(device->backend->softmax(&lines, &result));
  return tensa_to_dtype(&result, dtype, out);
}

// value - largest, as a float.
static step_id emit_difference(tensa_expression *expression, step_id value, step_id largest) {
  if (!is_wide_integer(dtype_of(expression, value)))
    return emit_binary(expression, TENSA_OP_SUBTRACT, value, largest);
  step_id distance = emit_distance(expression, value, largest);
  return emit_unary(expression, TENSA_OP_NEGATE, emit_cast(expression, distance, TENSA_FLOAT32));
}

tensa_status tensa_softmax(const tensa_tensor *tensor, int64_t axis, tensa_origin origin,
                           tensa_tensor *out) {
  const tensa_shape *shape = &tensor->shape;
  tensa_device *device = tensa_device_of(tensor);
  tensa_dtype dtype = floating_dtype(tensor->dtype);
  int along = 0;
  TENSA_TRY(tensa_resolve_axis(axis, origin, shape->ndim, &along));
  TENSA_TRY(check_ordered(dtype));
  if (tensa_element_count(shape) == 0) return tensa_empty(shape, dtype, device, out);
  bool is_wide = is_wide_integer(tensor->dtype); // and so subtracted before it is rounded
  if (!is_wide && has_softmax_shortcut(tensor, along, working_dtype(dtype)))
    return softmax_of_lines(tensor, dtype, out);

  TENSA_SCOPED tensa_tensor largest = {0}, weights = {0}, total = {0};
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id value = emit_load(&expression, tensor);
  if (!is_wide) value = emit_cast(&expression, value, working_dtype(dtype));
  TENSA_TRY(
      plan_reduce(&expression, value, shape, 1U << along, TENSA_OP_MAXIMUM, device, &largest));
  value = emit_difference(&expression, value, emit_load(&expression, &largest));
  TENSA_TRY(plan_compute(&expression, emit_unary(&expression, TENSA_OP_EXP, value), shape, device,
                         &weights));
  value = emit_load(&expression, &weights);
  TENSA_TRY(plan_reduce(&expression, value, shape, 1U << along, TENSA_OP_ADD, device, &total));
  value = emit_binary(&expression, TENSA_OP_DIVIDE, value, emit_load(&expression, &total));
  if (dtype != weights.dtype)
    return plan_compute(&expression, emit_cast(&expression, value, dtype), shape, device, out);
  tensa_share(&weights, out);
  return plan_store(&expression, value, out);
}
