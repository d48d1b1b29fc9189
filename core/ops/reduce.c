// The reductions, in terms of a few folds: sums, products and extremes.
#include <inttypes.h>

#include "backend/backend.h"
#include "backend/run.h"
#include "base/integers.h"
#include "ops/reduction_job.h"
#include "plan/integers.h"
#include "tensa/copy.h"

static tensa_status fold_as(const reduction_job *job, tensa_dtype dtype, tensa_op combine,
                            tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor folded = {0};
  TENSA_TRY(fold_input(job, input_as(job, dtype), combine, &folded));
  return tensa_to_dtype(&folded, dtype, out);
}

// The sum of `value` over `divisor`, or the root of that, rounded to `dtype`.
static tensa_status average(const reduction_job *job, step_id value, int64_t divisor,
                            bool takes_root, tensa_dtype dtype, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor sum = {0};
  TENSA_TRY(fold_input(job, value, TENSA_OP_ADD, &sum));
  SCOPED_EXPRESSION tensa_expression finish;
  expression_start(&finish);
  step_id total = emit_cast(&finish, emit_load(&finish, &sum), floating_dtype(sum.dtype)),
          result = 0;
  lower_op(&finish, TENSA_OP_DIVIDE, (step_id[3]){total, emit_integer(&finish, total, divisor)},
           &result);
  if (takes_root) result = emit_unary(&finish, TENSA_OP_SQRT, result);
  return plan_compute(&finish, emit_cast(&finish, result, dtype), &job->kept, job->input->device,
                      out);
}

// Narrow integers are summed as integers, which is exact, and faster.
static tensa_status mean(const reduction_job *job, tensa_dtype dtype, tensa_tensor *out) {
  const tensa_dtype_traits *input = &tensa_dtypes[job->input->dtype];
  bool is_small =
      input->kind < TENSA_KIND_FLOAT && input->size <= 2 && job->count < INT64_MAX >> 16;
  return average(job, input_as(job, is_small ? TENSA_INT64 : dtype), job->count, false, dtype, out);
}

// Two passes, because the sum of squares minus the square of the sum cancels.
static tensa_status variance(const reduction_job *job, tensa_dtype dtype, int64_t ddof,
                             bool takes_root, tensa_tensor *out) {
  tensa_expression *expression = job->expression;
  step_id value = input_as(job, dtype);
  TENSA_SCOPED tensa_tensor centre = {0};
  TENSA_TRY(mean(job, working_dtype(dtype), &centre));
  step_id deviation =
              emit_binary(expression, TENSA_OP_SUBTRACT, value, emit_load(expression, &centre)),
          conjugate = 0;
  lower_op(expression, TENSA_OP_CONJ, (step_id[3]){deviation}, &conjugate);
  tensa_dtype part = tensa_dtypes[dtype].part;
  step_id square =
      emit_cast(expression, emit_binary(expression, TENSA_OP_MULTIPLY, deviation, conjugate),
                working_dtype(part));
  return average(job, square, larger(job->count - ddof, 0), takes_root, part, out);
}

static tensa_status extreme(const reduction_job *job, tensa_op combine, tensa_tensor *out) {
  TENSA_TRY(check_has_extreme(job));
  return fold_as(job, job->input->dtype, combine, out);
}

// float32 would round wide integers, and is less precise than a Lua number.
static bool needs_exact_values(const reduction_job *job, const tensa_reduction *reduction) {
  tensa_reducer reducer = reduction->reducer;
  tensa_dtype dtype = job->input->dtype;
  if (reducer != TENSA_MEAN && reducer != TENSA_VAR && reducer != TENSA_STD) return false;
  return tensa_element_count(&job->input->shape) > 0 &&
         (reduction->is_number ? tensa_dtypes[dtype].kind <= TENSA_KIND_INTEGER
                               : is_wide_integer(dtype));
}

// A number is not rounded to a narrow float, in which even a count can overflow.
static tensa_dtype result_basis(const reduction_job *job, const tensa_reduction *reduction) {
  tensa_dtype dtype = job->input->dtype;
  return reduction->is_number ? working_dtype(dtype) : dtype;
}

static tensa_status run_reducer(const reduction_job *job, const tensa_reduction *reduction,
                                tensa_tensor *out) {
  if (reduction->ddof < 0)
    return TENSA_REJECT("ddof must not be negative, got %" PRId64, reduction->ddof);
  if (needs_exact_values(job, reduction)) return integer_statistic(job, reduction, out);
  tensa_dtype dtype = result_basis(job, reduction), floating = floating_dtype(dtype);
  bool is_float = tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT;
  switch (reduction->reducer) {
    case TENSA_SUM: return fold_as(job, summed_dtype(dtype), TENSA_OP_ADD, out);
    case TENSA_PROD: return fold_as(job, summed_dtype(dtype), TENSA_OP_MULTIPLY, out);
    case TENSA_MEAN: return mean(job, floating, out);
    case TENSA_VAR: return variance(job, floating, reduction->ddof, false, out);
    case TENSA_STD: return variance(job, floating, reduction->ddof, true, out);
    case TENSA_MIN: return extreme(job, TENSA_OP_MINIMUM, out);
    case TENSA_MAX: return extreme(job, TENSA_OP_MAXIMUM, out);
    case TENSA_NANMIN: return extreme(job, is_float ? TENSA_OP_FMIN : TENSA_OP_MINIMUM, out);
    case TENSA_NANMAX: return extreme(job, is_float ? TENSA_OP_FMAX : TENSA_OP_MAXIMUM, out);
    case TENSA_ANY: return fold_as(job, TENSA_BOOL, TENSA_OP_MAXIMUM, out);
    case TENSA_ALL: return fold_as(job, TENSA_BOOL, TENSA_OP_MINIMUM, out);
    case TENSA_ARGMIN: return position_of_extreme(job, TENSA_OP_MINIMUM, reduction->origin, out);
    default: return position_of_extreme(job, TENSA_OP_MAXIMUM, reduction->origin, out);
  }
}

// Narrows the kept axes along which a plain input only repeats. Returns false if there are none.
static bool drop_repeats(const reduction_job *job, tensa_tensor *out) {
  const program_step *step = &job->expression->code.steps[job->input->step];
  if (step->kind != STEP_LOAD || tensa_element_count(&job->input->shape) == 0) return false;
  const tensa_tensor *input = &job->expression->inputs[step->slot];
  bool repeats = false;
  for (int axis = 0; axis < job->kept.ndim; axis++) {
    if (job->kept.size[axis] == 1 || input->strides[axis] != 0) continue;
    if (!repeats) *out = *input;
    out->shape.size[axis] = 1;
    repeats = true;
  }
  return repeats;
}

static tensa_status reduce_and_repeat(const reduction_job *job, const tensa_tensor *distinct,
                                      const tensa_reduction *reduction, tensa_tensor *out) {
  TENSA_TRY(expression_check(job->expression));
  TENSA_SCOPED tensa_tensor results = {0};
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  tensa_traced value;
  TENSA_TRY(tensa_trace_input(&expression, distinct, &value));
  reduction_job narrowed = {&expression, &value, job->axes, job->kept, job->count};
  for (int axis = 0; axis < job->kept.ndim; axis++)
    narrowed.kept.size[axis] = smaller(job->kept.size[axis], distinct->shape.size[axis]);
  TENSA_TRY(run_reducer(&narrowed, reduction, &results));
  TENSA_TRY(tensa_broadcast_to(&results, &job->kept));
  return tensa_clone(&results, out);
}

tensa_status tensa_evaluate_reduction(tensa_expression *expression, const tensa_traced *value,
                                      const tensa_reduction *reduction, tensa_tensor *out) {
  reduction_job job = {.expression = expression, .input = value, .kept = value->shape, .count = 1};
  TENSA_TRY(check_arithmetic(value->dtype));
  TENSA_TRY(tensa_resolve_axes(reduction->axes, value->shape.ndim, &job.axes));
  for (int axis = 0; axis < value->shape.ndim; axis++) {
    if (!has_bit(job.axes, axis)) continue;
    job.count *= value->shape.size[axis];
    job.kept.size[axis] = 1;
  }
  tensa_tensor distinct;
  TENSA_TRY(drop_repeats(&job, &distinct) ? reduce_and_repeat(&job, &distinct, reduction, out)
                                          : run_reducer(&job, reduction, out));
  return reduction->keepdims ? TENSA_OK : tensa_squeeze(out, reduction->axes);
}

tensa_status tensa_reduce(const tensa_tensor *tensor, const tensa_reduction *reduction,
                          tensa_tensor *out) {
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  tensa_traced value;
  TENSA_TRY(tensa_trace_input(&expression, tensor, &value));
  return tensa_evaluate_reduction(&expression, &value, reduction, out);
}
