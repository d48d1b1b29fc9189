// Sorting real numbers and strings: by the backend's own sort, or by finding their order first.
#include <inttypes.h>

#include "backend/run.h"
#include "ops/indexed.h"
#include "ops/promotion.h"
#include "plan/lowering.h"
#include "tensa/along_axis.h"
#include "tensa/copy.h"
#include "tensor/layout.h"

// A float's magnitude bits order like its magnitude. Both zeros get the key 0.
static step_id float_key(tensa_expression *expression, step_id value) {
  bool is_double = dtype_of(expression, value) == TENSA_FLOAT64;
  int64_t highest = is_double ? INT64_MAX : INT32_MAX;
  step_id bits = emit_bitcast(expression, value, is_double ? TENSA_INT64 : TENSA_INT32);
  step_id top = emit_integer(expression, bits, highest);
  step_id size = emit_binary(expression, TENSA_OP_AND, bits, top);
  step_id key = emit_where(expression, emit_with(expression, TENSA_OP_LT, bits, 0),
                           emit_unary(expression, TENSA_OP_NEGATE, size), size);
  return emit_where(expression, emit_unary(expression, TENSA_OP_ISNAN, value), top, key);
}

static step_id sort_key(tensa_expression *expression, const tensa_tensor *tensor, bool descending) {
  step_id key = emit_cast(expression, emit_load(expression, tensor), working_dtype(tensor->dtype));
  if (tensa_dtypes[tensor->dtype].kind == TENSA_KIND_FLOAT) key = float_key(expression, key);
  int64_t flipped = tensa_dtypes[dtype_of(expression, key)].lowest < 0 ? INT64_MIN : 0;
  key = emit_convert(expression, key, TENSA_UINT64);
  return emit_binary(expression, TENSA_OP_XOR, key,
                     emit_integer(expression, key, descending ? ~flipped : flipped));
}

// Moves the axis last, and returns the shape of a result that keeps `kept` of it.
static tensa_shape turn_into_lines(tensa_tensor *view, int axis, int64_t kept) {
  tensa_move_axis(view, axis, view->shape.ndim - 1);
  tensa_shape shape = view->shape;
  shape.size[shape.ndim - 1] = kept;
  return shape;
}

// Positions from 0, in the tensor's shape but with `kept` along the axis. Not row-major.
static tensa_status find_order(const tensa_tensor *tensor, int axis, int64_t kept, bool descending,
                               tensa_tensor *out) {
  tensa_device *device = tensa_device_of(tensor);
  int last = tensor->shape.ndim - 1;
  tensa_tensor lines = *tensor;
  tensa_shape shape = turn_into_lines(&lines, axis, kept);
  TENSA_TRY(tensa_empty(&shape, TENSA_INT64, device, out));
  tensa_tensor positions = *out;
  tensa_move_axis(out, last, axis);
  if (tensa_element_count(&shape) == 0) return TENSA_OK;
  if (lines.dtype == TENSA_STRING) return strings_argsort(&lines, descending, &positions);

  TENSA_SCOPED tensa_tensor keys = {0};
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  TENSA_TRY(plan_compute(&expression, sort_key(&expression, &lines, descending), &lines.shape,
                         device, &keys));
  int64_t line_count = tensa_element_count(&shape) / kept;
  layout_row_major(&keys, &(tensa_shape){2, {line_count, lines.shape.size[last]}});
  layout_row_major(&positions, &(tensa_shape){2, {line_count, kept}});
  return device->backend->argsort(&keys, &positions);
}

static tensa_status combine_with(const tensa_tensor *order, tensa_op op, int64_t number,
                                 tensa_tensor *out) {
  tensa_operand operands[] = {tensa_tensor_operand(order),
                              {.source = TENSA_OPERAND_SCALAR, .scalar = tensa_integer(number)}};
  return tensa_apply(op, operands, out);
}

// Gives a result for lines the axes of the tensor that they came from, in row-major order.
static tensa_status move_lines_back(tensa_tensor *lines, int axis, tensa_tensor *out) {
  tensa_move_axis(lines, lines->shape.ndim - 1, axis);
  return tensa_contiguous(lines, out);
}

static tensa_status sort_directly(const tensa_tensor *tensor, int axis, int64_t kept,
                                  const tensa_ordering *ordering, tensa_tensor *values,
                                  tensa_tensor *positions) {
  tensa_device *device = tensa_device_of(tensor);
  int last = tensor->shape.ndim - 1;
  tensa_tensor moved = *tensor;
  tensa_shape shape = turn_into_lines(&moved, axis, kept);
  bool needs_order = positions || !values || kept < moved.shape.size[last];
  TENSA_SCOPED tensa_tensor lines = {0}, sorted = {0}, order = {0};
  if (values) TENSA_TRY(tensa_empty(&shape, tensor->dtype, device, &sorted));
  if (needs_order) TENSA_TRY(tensa_empty(&shape, TENSA_INT64, device, &order));
  if (tensa_element_count(&shape) > 0) {
    TENSA_TRY(tensa_contiguous(&moved, &lines));
    TENSA_TRY(device->backend->sort(&lines, ordering->descending, ordering->origin,
                                    values ? &sorted : NULL, needs_order ? &order : NULL));
    tensa_release(&lines);
  }
  if (values) TENSA_TRY(move_lines_back(&sorted, axis, values));
  return positions ? move_lines_back(&order, axis, positions) : TENSA_OK;
}

tensa_status tensa_sort(const tensa_tensor *tensor, const tensa_ordering *ordering,
                        tensa_tensor *values, tensa_tensor *positions) {
  int axis = 0;
  TENSA_TRY(tensa_resolve_axis(ordering->axis, ordering->origin, tensor->shape.ndim, &axis));
  bool is_string = tensor->dtype == TENSA_STRING;
  if (!is_string) TENSA_TRY(check_ordered(tensor->dtype));
  int64_t length = tensor->shape.size[axis], kept = ordering->partial ? ordering->keep : length;
  if (kept < 0 || kept > length)
    return TENSA_REJECT("k is %" PRId64 ", but axis %d has size %" PRId64, kept,
                        axis + (int)ordering->origin, length);
  if (tensa_device_of(tensor)->backend->sort && !is_string)
    return sort_directly(tensor, axis, kept, ordering, values, positions);

  TENSA_SCOPED tensa_tensor order = {0}, offsets = {0};
  TENSA_TRY(find_order(tensor, axis, kept, ordering->descending, &order));
  if (positions) TENSA_TRY(combine_with(&order, TENSA_OP_ADD, ordering->origin, positions));
  if (!values) return TENSA_OK;
  TENSA_TRY(combine_with(&order, TENSA_OP_MULTIPLY, tensor->strides[axis], &offsets));
  TENSA_TRY(tensa_empty(&order.shape, tensor->dtype, tensa_device_of(tensor), values));
  tensa_tensor line_starts = *tensor;
  line_starts.shape.size[axis] = 1;
  return copy_indexed(&order.shape, values, &line_starts, &offsets, GATHER);
}

// What the backend's `search` takes in place of the tensor.
static tensa_status searchable(const tensa_tensor *tensor, tensa_tensor *out) {
  const tensa_dtype_traits *traits = &tensa_dtypes[tensor->dtype];
  tensa_device *device = tensa_device_of(tensor);
  if (device->is_host && traits->size >= 4) return tensa_contiguous(tensor, out);
  if (device->is_host)
    return tensa_cast(tensor, traits->kind == TENSA_KIND_FLOAT ? TENSA_FLOAT32 : TENSA_INT32, false,
                      out);
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  return plan_compute(&expression, sort_key(&expression, tensor, false), &tensor->shape, device,
                      out);
}

tensa_status tensa_searchsorted(const tensa_tensor *sorted, const tensa_tensor *values, bool right,
                                tensa_origin origin, tensa_tensor *out) {
  tensa_device *device = tensa_device_of(sorted);
  TENSA_TRY(check_same_device(device, tensa_device_of(values)));
  TENSA_TRY(check_ordered(sorted->dtype));
  if (sorted->shape.ndim != 1 || values->dtype != sorted->dtype)
    return TENSA_REJECT("the sorted values must be a vector of %s, got %s %s",
                        tensa_dtypes[values->dtype].name, tensa_dtypes[sorted->dtype].name,
                        tensa_shape_text(&sorted->shape).text);
  TENSA_TRY(tensa_empty(&values->shape, TENSA_INT64, device, out));
  if (sorted->shape.size[0] == 0 || tensa_element_count(&values->shape) == 0)
    return tensa_fill(out, tensa_integer(origin));
  TENSA_SCOPED tensa_tensor sorted_keys = {0}, keys = {0};
  TENSA_TRY(searchable(sorted, &sorted_keys));
  TENSA_TRY(searchable(values, &keys));
  return device->backend->search(&sorted_keys, &keys, right, origin, out);
}
