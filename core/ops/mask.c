// Selecting and assigning through a bool mask.
#include "backend/run.h"
#include "ops/assign.h"
#include "ops/indexed.h"
#include "tensa/pick.h"
#include "tensor/layout.h"

// The row-major positions, from 0, of the non-zero elements.
static tensa_status find_true(const tensa_tensor *tensor, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor flags = {0}, count = {0};
  tensa_scalar found;
  if (tensor->dtype == TENSA_STRING) return reject_strings();
  TENSA_TRY(tensa_cast(tensor, TENSA_BOOL, false, &flags));
  layout_row_major(&flags, &(tensa_shape){1, {tensa_element_count(&tensor->shape)}});
  TENSA_TRY(tensa_reduce(&flags, &(tensa_reduction){.reducer = TENSA_SUM}, &count));
  TENSA_TRY(tensa_get(&count, 0, &found));
  tensa_device *device = tensa_device_of(tensor);
  TENSA_TRY(tensa_empty(&(tensa_shape){1, {found.integer}}, TENSA_INT64, device, out));
  return found.integer == 0 ? TENSA_OK : device->backend->find_true(&flags, out);
}

static step_id emit_with_integer(tensa_expression *expression, tensa_op op, step_id value,
                                 int64_t number) {
  return emit_binary(expression, op, value, emit_integer(expression, value, number));
}

// One coordinate of a row-major position.
static step_id emit_coordinate(tensa_expression *expression, step_id position,
                               const tensa_shape *shape, int axis) {
  int64_t inner = 1;
  for (int later = axis + 1; later < shape->ndim; later++) inner *= shape->size[later];
  if (axis + 1 < shape->ndim)
    position = emit_with_integer(expression, TENSA_OP_FLOOR_DIVIDE, position, inner);
  return axis == 0 ? position
                   : emit_with_integer(expression, TENSA_OP_MODULO, position, shape->size[axis]);
}

tensa_status tensa_nonzero(const tensa_tensor *tensor, tensa_origin origin, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor positions = {0};
  TENSA_TRY(find_true(tensor, &positions));
  tensa_shape shape = {2, {positions.shape.size[0], tensor->shape.ndim}};
  TENSA_TRY(tensa_empty(&shape, TENSA_INT64, tensa_device_of(tensor), out));
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  for (int axis = 0; axis < tensor->shape.ndim; axis++) {
    tensa_tensor column = *out;
    column.offset = axis;
    column.shape.ndim = 1;
    step_id coordinate =
        emit_coordinate(&expression, emit_load(&expression, &positions), &tensor->shape, axis);
    TENSA_TRY(plan_store(
        &expression, emit_with_integer(&expression, TENSA_OP_ADD, coordinate, origin), &column));
  }
  return TENSA_OK;
}

// Turns row-major positions among the leading axes into offsets, in place.
static tensa_status positions_to_offsets(const tensa_tensor *positions, const tensa_tensor *tensor,
                                         int leading) {
  tensa_tensor covered = *tensor;
  covered.shape.ndim = leading;
  layout_reshape(&covered,
                 &(tensa_shape){1, {tensa_element_count(&covered.shape)}}); // spares the divisions
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id position = emit_load(&expression, positions), offset = 0;
  for (int axis = 0; axis < covered.shape.ndim; axis++) {
    step_id coordinate = emit_coordinate(&expression, position, &covered.shape, axis);
    step_id term =
        emit_with_integer(&expression, TENSA_OP_MULTIPLY, coordinate, covered.strides[axis]);
    offset = axis == 0 ? term : emit_binary(&expression, TENSA_OP_ADD, offset, term);
  }
  return plan_store(&expression, offset, positions);
}

// The selection has shape {count, trailing axes...}; `starts` and `offsets` broadcast to it.
static tensa_status locate(const tensa_tensor *tensor, const tensa_tensor *mask,
                           tensa_shape *selection, tensa_tensor *starts, tensa_tensor *offsets) {
  int leading = mask->shape.ndim, trailing = tensor->shape.ndim - leading;
  tensa_shape covered = tensor->shape;
  covered.ndim = leading;
  if (mask->dtype != TENSA_BOOL)
    return TENSA_REJECT("a mask must be bool, not %s", tensa_dtypes[mask->dtype].name);
  if (trailing < 0 || !tensa_same_shape(&covered, &mask->shape))
    return TENSA_REJECT("a mask of shape %s does not match the leading axes of %s",
                        tensa_shape_text(&mask->shape).text, tensa_shape_text(&tensor->shape).text);
  TENSA_TRY(find_true(mask, offsets));
  TENSA_TRY(positions_to_offsets(offsets, tensor, leading));
  *starts = *tensor;
  starts->shape.ndim = trailing;
  for (int axis = 0; axis < trailing; axis++) {
    starts->shape.size[axis] = tensor->shape.size[leading + axis];
    starts->strides[axis] = tensor->strides[leading + axis];
    TENSA_TRY(tensa_expand_dims(offsets, -1, TENSA_FROM_ZERO));
  }
  *selection = starts->shape;
  return tensa_broadcast_shapes(selection, &offsets->shape);
}

tensa_status tensa_mask_select(const tensa_tensor *tensor, const tensa_tensor *mask,
                               tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor offsets = {0};
  tensa_tensor starts;
  tensa_shape selection;
  TENSA_TRY(check_same_device(tensa_device_of(tensor), tensa_device_of(mask)));
  TENSA_TRY(locate(tensor, mask, &selection, &starts, &offsets));
  TENSA_TRY(tensa_empty(&selection, tensor->dtype, tensa_device_of(tensor), out));
  return copy_indexed(&selection, out, &starts, &offsets, GATHER);
}

tensa_status tensa_mask_assign(const tensa_tensor *target, const tensa_tensor *mask,
                               const tensa_tensor *value) {
  TENSA_SCOPED tensa_tensor local_mask = {0}, offsets = {0}, source = {0}, converted = {0};
  tensa_tensor starts;
  tensa_shape selection;
  TENSA_TRY(tensa_to_device(mask, tensa_device_of(target), &local_mask));
  TENSA_TRY(locate(target, &local_mask, &selection, &starts, &offsets));
  TENSA_TRY(prepare_assignment(target, &selection, value, &source));
  TENSA_TRY(tensa_to_dtype(&source, target->dtype, &converted));
  return copy_indexed(&selection, &converted, &starts, &offsets, SCATTER);
}
