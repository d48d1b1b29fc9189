// argmax and argmin: by the backend's search where it has one, and otherwise by two folds.
#include "backend/backend.h"
#include "base/integers.h"
#include "ops/reduction_job.h"
#include "tensa/copy.h"
#include "tensor/layout.h"

enum {
  FEWEST_LINES_SIDE_BY_SIDE = 16, // to fill a few vectors
  MOST_REPEATED_ELEMENTS = 1 << 22,
};

// The tensor that `value` reads as it is or converts, or NULL if it does more.
static const tensa_tensor *plain_input(const reduction_job *job, step_id value) {
  const program_step *steps = job->expression->code.steps, *step = &steps[value];
  if (step->kind == STEP_CONVERT) step = &steps[step->arguments[0]];
  if (step->kind != STEP_LOAD) return NULL;
  const tensa_tensor *input = &job->expression->inputs[step->slot];
  return input->dtype == job->input->dtype ? input : NULL;
}

// The shape {sheets, length, lines} for a search along one axis that has many lines side by side.
static bool find_sheets(const reduction_job *job, tensa_shape *sheets) {
  if (__builtin_popcount(job->axes) != 1) return false;
  *sheets = (tensa_shape){3, {1, job->count, 1}};
  for (int axis = 0; axis < job->kept.ndim; axis++)
    sheets->size[job->axes >> axis ? 0 : 2] *= job->kept.size[axis];
  return sheets->size[2] >= FEWEST_LINES_SIDE_BY_SIDE && job->count <= INT32_MAX;
}

// Gives `value` in a layout that find_extremes takes, or leaves `out` without storage. Searching
// even a copy beats two reductions, but broadcasting could make that copy far too large.
static tensa_status arrange_for_search(const reduction_job *job, step_id value, tensa_tensor *out) {
  const tensa_tensor *input = plain_input(job, value);
  tensa_shape lines = {2, {tensa_element_count(&job->kept), job->count}}, sheets;
  if (!input || lines.size[0] == 0) return TENSA_OK;
  tensa_axes order;
  order.origin = TENSA_FROM_ZERO;
  order.count = 0;
  for (int is_folded = 0; is_folded < 2; is_folded++)
    for (int axis = 0; axis < job->kept.ndim; axis++)
      if (has_bit(job->axes, axis) == is_folded) order.at[order.count++] = axis;
  tensa_tensor permuted = *input;
  TENSA_TRY(tensa_permute(&permuted, &order));

  tensa_dtype dtype = dtype_of(job->expression, value);
  bool has_sheets = find_sheets(job, &sheets);
  if (input->dtype == dtype && (layout_view_as_lines(&permuted, &lines, out) ||
                                (has_sheets && layout_view_as_lines(input, &sheets, out))))
    return TENSA_OK;
  if (lines.size[0] * job->count > larger(input->storage->bytes, MOST_REPEATED_ELEMENTS))
    return TENSA_OK;
  // The copy keeps whichever order is nearer to the input's.
  has_sheets = has_sheets && magnitude(permuted.strides[order.count - 1]) != 1;
  TENSA_TRY(tensa_cast(has_sheets ? input : &permuted, dtype, false, out));
  layout_row_major(out, has_sheets ? &sheets : &lines);
  return TENSA_OK;
}

tensa_status position_of_extreme(const reduction_job *job, tensa_op combine, tensa_origin origin,
                                 tensa_tensor *out) {
  TENSA_TRY(check_has_extreme(job));
  tensa_expression *expression = job->expression;
  step_id value = input_as(job, job->input->dtype);
  const backend_table *backend = job->input->device->backend;
  TENSA_SCOPED tensa_tensor lines = {0};
  TENSA_TRY(expression_check(expression));
  if (backend->find_extremes) TENSA_TRY(arrange_for_search(job, value, &lines));
  if (lines.storage) {
    TENSA_TRY(tensa_empty(&job->kept, TENSA_INT64, job->input->device, out));
    return backend->find_extremes(&lines, combine == TENSA_OP_MAXIMUM, origin, out);
  }
  TENSA_SCOPED tensa_tensor best = {0};
  TENSA_TRY(fold_input(job, value, combine, &best));
  step_id is_best = emit_binary(expression, TENSA_OP_EQ, value, emit_load(expression, &best));
  if (tensa_dtypes[best.dtype].kind == TENSA_KIND_FLOAT)
    is_best = emit_binary(expression, TENSA_OP_OR, is_best,
                          emit_unary(expression, TENSA_OP_ISNAN, value));
  step_id position = emit_positions(expression, &job->input->shape, job->axes, origin);
  step_id candidate =
      emit_where(expression, is_best, position, emit_integer(expression, position, INT64_MAX));
  return fold_input(job, candidate, TENSA_OP_MINIMUM, out);
}
