// Planning an expression, and handing the plan to its device.
#ifndef TENSA_BACKEND_RUN_H
#define TENSA_BACKEND_RUN_H

#include "plan/plan.h"

// Stores `value`, broadcast, into every element of `target`. The inputs are on the target's
// device, and either do not overlap it or are identical to it.
tensa_status plan_store(const tensa_expression *expression, step_id value,
                        const tensa_tensor *target);

// The same, into a new tensor.
tensa_status plan_compute(const tensa_expression *expression, step_id value,
                          const tensa_shape *shape, tensa_device *device, tensa_tensor *out);

// Folds `value`, broadcast to `shape`, along the axes in `mask`; they keep size 1 in `out`.
// `combine` is ADD, MULTIPLY, MINIMUM or MAXIMUM, or FMIN or FMAX of floats. No folded axis is
// empty.
tensa_status plan_reduce(const tensa_expression *expression, step_id value,
                         const tensa_shape *shape, uint32_t mask, tensa_op combine,
                         tensa_device *device, tensa_tensor *out);

// For backends that split a reduction: room for `parts` partial results, one after another, each
// laid out like the output; then folding them into that output.
tensa_status plan_make_partials(const plan *reduction, int64_t parts, tensa_tensor *out);
tensa_status plan_fold_partials(const plan *reduction, tensa_op combine,
                                const tensa_tensor *partials);

#endif
