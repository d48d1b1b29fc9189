// The mean and the variance of integers, from their exact values and with no float64 on the device.
// A sum that could overflow is taken in limbs: groups of bits that are narrow enough not to.
#include <math.h>

#include "backend/run.h"
#include "base/integers.h"
#include "ops/reduction_job.h"
#include "plan/integers.h"
#include "tensa/copy.h"

// The mean is whole + rest / count, where `whole` is the nearest integer. Both are int64, except
// that uint64 input gives a uint64 `whole`.
typedef struct {
  tensa_tensor whole, rest;
} exact_mean;

static void release_mean(exact_mean *mean) {
  tensa_release(&mean->whole);
  tensa_release(&mean->rest);
}

#define SCOPED_MEAN __attribute__((cleanup(release_mean)))

static step_id with_integer(tensa_expression *expression, tensa_op op, step_id value,
                            int64_t constant) {
  return emit_binary(expression, op, value, emit_integer(expression, value, constant));
}

// How many bits a term may have, for a sum of the job's terms to stay below 2^62.
static int bits_per_term(const reduction_job *job) {
  return (int)larger(62 - bit_length((uint64_t)job->count), 2);
}

// `width` bits from bit `first` on. The last limb of `bits` keeps the sign.
static step_id emit_limb(tensa_expression *expression, step_id value, int first, int width,
                         int bits) {
  if (first > 0) value = with_integer(expression, TENSA_OP_SHIFT_RIGHT, value, first);
  if (first + width >= bits) return value;
  return with_integer(expression, TENSA_OP_AND, value, (INT64_C(1) << width) - 1);
}

// One step of a long division by the count: brings down the sum of the next limb. The last step
// rounds to nearest. `mean` is empty before the first.
static tensa_status divide_limb(const reduction_job *job, const tensa_tensor *sum, int width,
                                bool is_last, exact_mean *mean) {
  SCOPED_EXPRESSION tensa_expression expression;
  tensa_expression *e = &expression;
  expression_start(e);
  bool is_first = !mean->rest.storage;
  step_id total = emit_load(e, sum);
  if (!is_first)
    total = emit_binary(e, TENSA_OP_ADD, total,
                        with_integer(e, TENSA_OP_SHIFT_LEFT, emit_load(e, &mean->rest), width));
  step_id raised = with_integer(e, TENSA_OP_ADD, total, is_last ? job->count / 2 : 0);
  step_id whole = with_integer(e, TENSA_OP_FLOOR_DIVIDE, raised, job->count);
  step_id rest = emit_binary(e, TENSA_OP_SUBTRACT, total,
                             with_integer(e, TENSA_OP_MULTIPLY, whole, job->count));
  if (!is_first)
    whole = emit_binary(e, TENSA_OP_ADD, whole,
                        with_integer(e, TENSA_OP_SHIFT_LEFT, emit_load(e, &mean->whole), width));
  TENSA_TRY(plan_compute(e, whole, &job->kept, job->input->device, &mean->whole));
  return plan_compute(e, rest, &job->kept, job->input->device, &mean->rest);
}

static tensa_status find_mean(const reduction_job *job, exact_mean *mean) {
  int bits = 8 * tensa_dtypes[job->input->dtype].size, width = bits_per_term(job);
  for (int first = (bits - 1) / width * width; first >= 0; first -= width) {
    step_id limb = emit_limb(job->expression, (step_id)job->input->step, first, width, bits);
    TENSA_SCOPED tensa_tensor sum = {0};
    TENSA_TRY(fold_input(job, emit_cast(job->expression, limb, TENSA_INT64), TENSA_OP_ADD, &sum));
    TENSA_TRY(divide_limb(job, &sum, width, first == 0, mean));
  }
  mean->whole.dtype = summed_dtype(job->input->dtype);
  return TENSA_OK;
}

static step_id emit_deviation(const reduction_job *job, const exact_mean *mean) {
  tensa_dtype dtype = tensa_dtypes[job->input->dtype].computed;
  step_id value = input_as(job, dtype), centre = emit_load(job->expression, &mean->whole);
  return emit_distance(job->expression, value, emit_cast(job->expression, centre, dtype));
}

// Results that are tensors

// Where the sum is too large for an int64, the rest is below a float32's last bit.
static tensa_status mean_as_tensor(const reduction_job *job, const exact_mean *mean,
                                   tensa_tensor *out) {
  SCOPED_EXPRESSION tensa_expression expression;
  tensa_expression *e = &expression;
  expression_start(e);
  step_id whole = emit_load(e, &mean->whole), rounded = emit_cast(e, whole, TENSA_FLOAT32);
  step_id sum = with_integer(e, TENSA_OP_MULTIPLY, emit_cast(e, whole, TENSA_INT64), job->count);
  sum = emit_binary(e, TENSA_OP_ADD, sum, emit_load(e, &mean->rest));
  step_id exact = emit_wide(e, TENSA_OP_DIVIDE, (wide_operand){sum, TENSA_INT64},
                            (wide_operand){emit_integer(e, sum, job->count), TENSA_INT64});
  step_id fits =
      emit_with(e, TENSA_OP_LT, emit_unary(e, TENSA_OP_ABS, rounded), ldexp(1, bits_per_term(job)));
  return plan_compute(e, emit_where(e, fits, exact, rounded), &job->kept, job->input->device, out);
}

// The squares are taken around `whole`, which adds rest^2 / count to their sum: at most half of it.
static tensa_status spread_as_tensor(const reduction_job *job, const exact_mean *mean,
                                     const tensa_reduction *reduction, tensa_tensor *out) {
  const double scale = 0x1p-32; // keeps squares of 64 bits in range
  tensa_expression *e = job->expression;
  step_id size = emit_cast(e, emit_deviation(job, mean), TENSA_FLOAT32);
  size = emit_with(e, TENSA_OP_MULTIPLY, size, scale);
  TENSA_SCOPED tensa_tensor squares = {0};
  TENSA_TRY(fold_input(job, emit_binary(e, TENSA_OP_MULTIPLY, size, size), TENSA_OP_ADD, &squares));

  SCOPED_EXPRESSION tensa_expression finish;
  expression_start(e = &finish);
  step_id rest = emit_cast(e, emit_load(e, &mean->rest), TENSA_FLOAT32);
  step_id excess = emit_with(e, TENSA_OP_MULTIPLY, emit_binary(e, TENSA_OP_MULTIPLY, rest, rest),
                             scale * scale / (double)job->count);
  step_id result = emit_binary(e, TENSA_OP_SUBTRACT, emit_load(e, &squares), excess);
  result = emit_with(e, TENSA_OP_DIVIDE, result, (double)larger(job->count - reduction->ddof, 0));
  bool takes_root = reduction->reducer == TENSA_STD;
  if (takes_root) result = emit_unary(e, TENSA_OP_SQRT, result);
  result = emit_with(e, TENSA_OP_MULTIPLY, result, takes_root ? 1 / scale : 1 / (scale * scale));
  return plan_compute(e, result, &job->kept, job->input->device, out);
}

// Results that are single numbers, which the host finishes

static tensa_status read_integer(const tensa_tensor *single, __int128 *out) {
  tensa_scalar value;
  TENSA_TRY(tensa_get(single, single->offset, &value));
  *out = single->dtype == TENSA_UINT64 ? (__int128)(uint64_t)value.integer : value.integer;
  return TENSA_OK;
}

static tensa_status fold_to_integer(const reduction_job *job, step_id value, tensa_op combine,
                                    __int128 *out) {
  TENSA_SCOPED tensa_tensor folded = {0};
  TENSA_TRY(fold_input(job, value, combine, &folded));
  return read_integer(&folded, out);
}

// Multiplies limb by limb, as on paper. Most data lie close enough together for a single limb.
static tensa_status sum_squares(const reduction_job *job, step_id size, double *out) {
  tensa_expression *e = job->expression;
  __int128 largest = tensa_dtypes[job->input->dtype].highest, sum = 0;
  bool is_wide = is_wide_integer(job->input->dtype);
  if (is_wide) TENSA_TRY(fold_to_integer(job, size, TENSA_OP_MAXIMUM, &largest));
  int bits = is_wide ? bit_length((uint64_t)largest) : 8 * tensa_dtypes[job->input->dtype].size;
  int width = bits_per_term(job) / 2;
  size = emit_cast(e, size, is_wide ? TENSA_UINT64 : TENSA_UINT32);
  *out = 0;
  for (int first = 0; first < bits; first += width) {
    step_id limb = emit_limb(e, size, first, width, bits);
    for (int second = 0; second <= first; second += width) {
      step_id other = second == first ? limb : emit_limb(e, size, second, width, bits);
      step_id product = emit_cast(e, emit_binary(e, TENSA_OP_MULTIPLY, limb, other), TENSA_UINT64);
      TENSA_TRY(fold_to_integer(job, product, TENSA_OP_ADD, &sum));
      *out += ldexp((double)sum, first + second + (second != first));
    }
  }
  return TENSA_OK;
}

static tensa_status as_number(const reduction_job *job, const exact_mean *mean,
                              const tensa_reduction *reduction, double *out) {
  __int128 whole = 0, rest = 0;
  double count = (double)job->count, squares = 0;
  TENSA_TRY(read_integer(&mean->whole, &whole));
  TENSA_TRY(read_integer(&mean->rest, &rest));
  __int128 sum = whole * job->count + rest;
  *out = sum == (__int128)(double)sum ? (double)sum / count : (double)whole + (double)rest / count;
  if (reduction->reducer == TENSA_MEAN) return TENSA_OK;
  TENSA_TRY(sum_squares(job, emit_deviation(job, mean), &squares));
  *out =
      (squares - (double)(rest * rest) / count) / (double)larger(job->count - reduction->ddof, 0);
  if (reduction->reducer == TENSA_STD) *out = sqrt(*out);
  return TENSA_OK;
}

tensa_status integer_statistic(const reduction_job *job, const tensa_reduction *reduction,
                               tensa_tensor *out) {
  SCOPED_MEAN exact_mean mean = {0};
  TENSA_TRY(find_mean(job, &mean));
  if (!reduction->is_number)
    return reduction->reducer == TENSA_MEAN ? mean_as_tensor(job, &mean, out)
                                            : spread_as_tensor(job, &mean, reduction, out);
  TENSA_TRY(tensa_empty(&job->kept, TENSA_FLOAT64, tensa_cpu(), out));
  return as_number(job, &mean, reduction, tensa_host_data(out));
}
