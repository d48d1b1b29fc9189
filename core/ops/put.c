// Writing at positions. Where one is repeated, the last write wins.
#include "backend/run.h"
#include "ops/assign.h"
#include "ops/indexed.h"
#include "tensa/along_axis.h"
#include "tensa/pick.h"
#include "tensor/layout.h"

// For each of a vector of keys, the position from 0 of the last one that equals it.
static tensa_status find_last_equals(const tensa_tensor *keys, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor sorted = {0}, order = {0}, ends = {0};
  TENSA_TRY(tensa_sort(keys, &(tensa_ordering){0}, &sorted, &order));
  TENSA_TRY(tensa_searchsorted(&sorted, keys, true, TENSA_FROM_ZERO, &ends));
  return tensa_take(&order, &ends, 1, TENSA_FROM_ONE, out);
}

// A device writes in no order, so all the writes to one element are given the last one's value.
static tensa_status settle_repeats(const tensa_tensor *target, const tensa_tensor *offsets,
                                   int axis, const tensa_tensor *values, tensa_tensor *out) {
  const tensa_shape *shape = &offsets->shape;
  tensa_device *device = tensa_device_of(target);
  TENSA_SCOPED tensa_tensor keys = {0}, last = {0}, along = {0};
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id key = emit_load(&expression, offsets);
  // Spreading the lines apart keeps their keys distinct.
  step_id line = emit_positions(&expression, shape, ~(1U << axis), 0);
  step_id span = emit_integer(&expression, key, target->shape.size[axis] * target->strides[axis]);
  key = emit_binary(&expression, TENSA_OP_ADD, key,
                    emit_binary(&expression, TENSA_OP_MULTIPLY, line, span));
  TENSA_TRY(plan_compute(&expression, key, shape, device, &keys));
  layout_row_major(&keys, &(tensa_shape){1, {tensa_element_count(shape)}});
  TENSA_TRY(find_last_equals(&keys, &last));
  layout_row_major(&last, shape);
  step_id place = emit_load(&expression, &last);
  place = emit_binary(&expression, TENSA_OP_FLOOR_DIVIDE, place,
                      emit_integer(&expression, place, last.strides[axis]));
  place = emit_binary(&expression, TENSA_OP_MODULO, place,
                      emit_integer(&expression, place, shape->size[axis]));
  TENSA_TRY(plan_compute(&expression, place, shape, device, &along));
  return tensa_take_along_axis(values, &along, axis, TENSA_FROM_ZERO, out);
}

// The values have the target's dtype and device, and the shape that the offsets pick.
static tensa_status scatter_along(const tensa_tensor *target, const tensa_tensor *offsets, int axis,
                                  const tensa_tensor *values) {
  tensa_tensor starts = *target;
  starts.shape.size[axis] = 1;
  if (tensa_element_count(&values->shape) == 0) return TENSA_OK;
  bool is_host = tensa_device_of(target)->is_host;
  TENSA_SCOPED tensa_tensor source = {0};
  if (!is_host && values->strides[axis] != 0)
    TENSA_TRY(settle_repeats(target, offsets, axis, values, &source));
  else if (values->strides[axis] < 0) // which the loop would visit backwards
    TENSA_TRY(tensa_clone(values, &source));
  else
    tensa_share(values, &source);
  return copy_indexed(&values->shape, &source, &starts, offsets,
                      is_host ? SCATTER_IN_ORDER : SCATTER);
}

static tensa_status prepare_values(const tensa_tensor *target, const tensa_shape *selection,
                                   const tensa_tensor *value, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor source = {0};
  TENSA_TRY(prepare_assignment(target, selection, value, &source));
  TENSA_TRY(tensa_to_dtype(&source, target->dtype, out));
  return tensa_broadcast_to(out, selection);
}

tensa_status tensa_put_along_axis(const tensa_tensor *target, const tensa_tensor *positions,
                                  const tensa_tensor *value, int64_t axis, tensa_origin origin) {
  int along = 0;
  tensa_tensor starts;
  tensa_shape selection;
  TENSA_SCOPED tensa_tensor offsets = {0}, values = {0};
  TENSA_TRY(tensa_resolve_axis(axis, origin, target->shape.ndim, &along));
  TENSA_TRY(line_up_positions(target, &positions->shape, along, &starts, &selection));
  for (int other = 0; other < selection.ndim; other++)
    if (other != along && selection.size[other] != target->shape.size[other])
      return TENSA_REJECT("positions of shape %s have more lines than %s",
                          tensa_shape_text(&positions->shape).text,
                          tensa_shape_text(&target->shape).text);
  TENSA_TRY(offsets_along(target, positions, along, origin, &offsets));
  TENSA_TRY(prepare_values(target, &selection, value, &values));
  return scatter_along(target, &offsets, along, &values);
}

tensa_status tensa_put(const tensa_tensor *target, const tensa_tensor *positions,
                       const tensa_tensor *value, int64_t axis, tensa_origin origin) {
  int along = 0, ndim = target->shape.ndim;
  TENSA_TRY(tensa_resolve_axis(axis, origin, ndim, &along));
  if (ndim - 1 + positions->shape.ndim > TENSA_MAX_RANK)
    return TENSA_REJECT("a tensor has at most %d axes", TENSA_MAX_RANK);
  // `taken` is the shape that tensa_take gives. The other two have the positions in one line.
  tensa_shape taken = {0}, selection = target->shape, line = target->shape;
  for (int other = 0; other < ndim; other++) {
    for (int i = 0; other == along && i < positions->shape.ndim; i++)
      taken.size[taken.ndim++] = positions->shape.size[i];
    if (other != along) taken.size[taken.ndim++] = target->shape.size[other];
    line.size[other] = 1;
  }
  line.size[along] = selection.size[along] = tensa_element_count(&positions->shape);
  TENSA_SCOPED tensa_tensor offsets = {0}, values = {0}, lined_up = {0};
  TENSA_TRY(offsets_along(target, positions, along, origin, &offsets));
  layout_row_major(&offsets, &line);
  TENSA_TRY(prepare_values(target, &taken, value, &values));
  TENSA_TRY(tensa_reshape(&values, &selection, &lined_up));
  return scatter_along(target, &offsets, along, &lined_up);
}
