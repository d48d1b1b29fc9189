#include <stdatomic.h>

#include "backend/run.h"
#include "base/integers.h"
#include "ops/indexed.h"
#include "plan/lowering.h"
#include "tensa/copy.h"
#include "tensa/pick.h"

// Kernels cannot raise, so a position out of range is found by a reduction beforehand.
static tensa_status check_positions(tensa_expression *expression, step_id given, step_id resolved,
                                    const tensa_tensor *positions, int axis, int64_t size,
                                    tensa_origin origin) {
  if (tensa_element_count(&positions->shape) == 0) return TENSA_OK;
  step_id as_unsigned =
      emit_convert(expression, resolved, TENSA_UINT64); // a negative one becomes huge
  step_id is_outside = emit_binary(expression, TENSA_OP_GE, as_unsigned,
                                   emit_integer(expression, as_unsigned, size));
  // Measured from the first position, so that no offender at all comes out as that valid one.
  step_id distance = emit_convert(
      expression, emit_with(expression, TENSA_OP_SUBTRACT, given, origin), TENSA_UINT64);
  step_id suspect =
      emit_where(expression, is_outside, distance, emit_integer(expression, distance, 0));
  TENSA_SCOPED tensa_tensor found = {0};
  tensa_scalar farthest;
  TENSA_TRY(plan_reduce(expression, suspect, &positions->shape, UINT32_MAX, TENSA_OP_MAXIMUM,
                        tensa_device_of(positions), &found));
  TENSA_TRY(tensa_get(&found, 0, &farthest));
  int64_t position = (int64_t)((uint64_t)farthest.integer + origin), unused = 0;
  // The message counts axes from 1, even for positions from 0.
  return tensa_resolve_position(position, origin, axis + 1 - (int)origin, size, &unused);
}

static tensa_status find_offsets(const tensa_tensor *tensor, const tensa_tensor *positions,
                                 int axis, tensa_origin origin, tensa_tensor *out) {
  int64_t size = tensor->shape.size[axis];
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id given = emit_saturating_cast(&expression, emit_load(&expression, positions), TENSA_INT64);
  step_id shift = emit_where(&expression, emit_with(&expression, TENSA_OP_LT, given, 0),
                             emit_integer(&expression, given, size),
                             emit_integer(&expression, given, -(int64_t)origin));
  step_id resolved = emit_binary(&expression, TENSA_OP_ADD, given, shift);
  TENSA_TRY(check_positions(&expression, given, resolved, positions, axis, size, origin));
  step_id offset = emit_binary(&expression, TENSA_OP_MULTIPLY, resolved,
                               emit_integer(&expression, given, tensor->strides[axis]));
  return plan_compute(&expression, offset, &positions->shape, tensa_device_of(tensor), out);
}

enum { POSITIONS_PER_TASK = 1 << 17 };

typedef struct {
  const int64_t *given;
  int64_t *offsets;
  int64_t count, size, stride, origin;
  atomic_bool is_out_of_range;
} offsets_job;

static void find_some_offsets(void *context, int64_t task) {
  offsets_job *job = context;
  const int64_t *given = job->given, size = job->size, stride = job->stride, origin = job->origin;
  int64_t *offsets = job->offsets, end = smaller((task + 1) * POSITIONS_PER_TASK, job->count);
  for (int64_t i = task * POSITIONS_PER_TASK; i < end; i++) {
    int64_t resolved = given[i] + (given[i] < 0 ? size : -origin);
    if (resolved < 0 || resolved >= size) {
      job->is_out_of_range = true;
      return;
    }
    offsets[i] = resolved * stride;
  }
}

// On the host, one plain loop takes a fifth of the time of those plans. Leaves `out` without
// storage if a position is out of range.
static tensa_status find_offsets_on_host(const tensa_tensor *tensor, const tensa_tensor *positions,
                                         int axis, tensa_origin origin, tensa_tensor *out) {
  bool is_ready = positions->dtype == TENSA_INT64 && tensa_is_contiguous(positions);
  TENSA_TRY(is_ready ? tensa_empty(&positions->shape, TENSA_INT64, tensa_cpu(), out)
                     : tensa_cast(positions, TENSA_INT64, true, out));
  offsets_job job = {.given = tensa_host_data(is_ready ? positions : out),
                     .offsets = tensa_host_data(out),
                     .count = tensa_element_count(&out->shape),
                     .size = tensor->shape.size[axis],
                     .stride = tensor->strides[axis],
                     .origin = origin};
  tensa_parallel_for(divide_up(job.count, POSITIONS_PER_TASK), find_some_offsets, &job);
  if (job.is_out_of_range) tensa_release(out);
  return TENSA_OK;
}

tensa_status offsets_along(const tensa_tensor *tensor, const tensa_tensor *positions, int axis,
                           tensa_origin origin, tensa_tensor *out) {
  TENSA_TRY(check_same_device(tensa_device_of(tensor), tensa_device_of(positions)));
  if (tensa_dtypes[positions->dtype].kind != TENSA_KIND_INTEGER)
    return TENSA_REJECT("positions must be integers, not %s", tensa_dtypes[positions->dtype].name);
  if (tensa_device_of(tensor)->is_host)
    TENSA_TRY(find_offsets_on_host(tensor, positions, axis, origin, out));
  return out->storage ? TENSA_OK : find_offsets(tensor, positions, axis, origin, out);
}

tensa_status line_up_positions(const tensa_tensor *tensor, const tensa_shape *positions, int axis,
                               tensa_tensor *starts, tensa_shape *selection) {
  *starts = *tensor;
  starts->shape.size[axis] = 1;
  *selection = starts->shape;
  if (positions->ndim == tensor->shape.ndim &&
      tensa_broadcast_shapes(selection, positions) == TENSA_OK)
    return TENSA_OK;
  return TENSA_REJECT("positions of shape %s do not match %s along the other axes",
                      tensa_shape_text(positions).text, tensa_shape_text(&tensor->shape).text);
}

tensa_status tensa_take_along_axis(const tensa_tensor *tensor, const tensa_tensor *positions,
                                   int64_t axis, tensa_origin origin, tensa_tensor *out) {
  int along = 0;
  tensa_tensor starts;
  tensa_shape selection;
  TENSA_SCOPED tensa_tensor offsets = {0};
  TENSA_TRY(tensa_resolve_axis(axis, origin, tensor->shape.ndim, &along));
  TENSA_TRY(line_up_positions(tensor, &positions->shape, along, &starts, &selection));
  TENSA_TRY(offsets_along(tensor, positions, along, origin, &offsets));
  TENSA_TRY(tensa_empty(&selection, tensor->dtype, tensa_device_of(tensor), out));
  return copy_indexed(&selection, out, &starts, &offsets, GATHER);
}

tensa_status tensa_take(const tensa_tensor *tensor, const tensa_tensor *positions, int64_t axis,
                        tensa_origin origin, tensa_tensor *out) {
  int along = 0, added = positions->shape.ndim;
  TENSA_TRY(tensa_resolve_axis(axis, origin, tensor->shape.ndim, &along));
  if (tensor->shape.ndim - 1 + added > TENSA_MAX_RANK)
    return TENSA_REJECT("a tensor has at most %d axes", TENSA_MAX_RANK);
  TENSA_SCOPED tensa_tensor offsets = {0};
  TENSA_TRY(offsets_along(tensor, positions, along, origin, &offsets));

  // Lines up both operands with the result: {before..., positions..., after...}.
  tensa_tensor starts = *tensor;
  starts.shape.size[along] = 1;
  TENSA_TRY(tensa_squeeze(&starts, &(tensa_axes){TENSA_FROM_ZERO, 1, {along}}));
  for (int i = 0; i < added; i++) TENSA_TRY(tensa_expand_dims(&starts, along, TENSA_FROM_ZERO));
  for (int i = along + 1; i < tensor->shape.ndim; i++)
    TENSA_TRY(tensa_expand_dims(&offsets, -1, TENSA_FROM_ZERO));
  tensa_shape shape = starts.shape;
  TENSA_TRY(tensa_broadcast_shapes(&shape, &offsets.shape));
  TENSA_TRY(tensa_empty(&shape, tensor->dtype, tensa_device_of(tensor), out));
  return copy_indexed(&shape, out, &starts, &offsets, GATHER);
}
