// What the files that implement reductions share.
#ifndef TENSA_OPS_REDUCTION_JOB_H
#define TENSA_OPS_REDUCTION_JOB_H

#include "ops/promotion.h"
#include "plan/lowering.h"

typedef struct {
  tensa_expression *expression;
  const tensa_traced *input;
  uint32_t axes;
  tensa_shape kept; // the input's shape, with size 1 on those axes
  int64_t count;    // of the elements behind each result
} reduction_job;

static inline step_id input_as(const reduction_job *job, tensa_dtype dtype) {
  return emit_cast(job->expression, (step_id)job->input->step, working_dtype(dtype));
}

// Combines the values behind each result, which has the shape `kept`.
tensa_status fold_input(const reduction_job *job, step_id value, tensa_op combine,
                        tensa_tensor *out);

tensa_status check_has_extreme(const reduction_job *job);

// In integer_statistics.c: the mean, variance or deviation of integers, which are not empty.
tensa_status integer_statistic(const reduction_job *job, const tensa_reduction *reduction,
                               tensa_tensor *out);

// In argmax.c: the lowest position that holds the extreme. If there is a NaN, that is the extreme.
tensa_status position_of_extreme(const reduction_job *job, tensa_op combine, tensa_origin origin,
                                 tensa_tensor *out);

#endif
