#include "ops/reduction_job.h"

#include "backend/run.h"
#include "tensa/create.h"

tensa_status fold_input(const reduction_job *job, step_id value, tensa_op combine,
                        tensa_tensor *out) {
  const tensa_traced *input = job->input;
  if (job->count > 0)
    return plan_reduce(job->expression, value, &input->shape, job->axes, combine, input->device,
                       out);
  // Empty minima and maxima only get this far as all() and any().
  bool is_one = combine == TENSA_OP_MULTIPLY || combine == TENSA_OP_MINIMUM;
  return tensa_full(&job->kept, tensa_integer(is_one), dtype_of(job->expression, value),
                    input->device, out);
}

tensa_status check_has_extreme(const reduction_job *job) {
  if (job->count > 0) return check_ordered(job->input->dtype);
  return TENSA_REJECT("there are no elements to choose from in shape %s",
                      tensa_shape_text(&job->input->shape).text);
}
