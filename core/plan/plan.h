// A plan is a program and the loop to run it over: all that a backend needs to know.
#ifndef TENSA_PLAN_PLAN_H
#define TENSA_PLAN_PLAN_H

#include "plan/expression.h"
#include "plan/loop.h"

// The last step is the result. Input N is the loop's operand N + 1.
typedef struct {
  program code;
  int constant_count;
  element_bytes constants[MAX_CONSTANTS];
  strided_loop loop;
} plan;

// Stores `value`, broadcast, into every element of `target`, which is not empty.
void plan_map(const tensa_expression *expression, step_id value, const tensa_tensor *target,
              plan *out);

// Folds `value`, broadcast to `shape`, along the axes where `target` has size 1.
void plan_reduction(const tensa_expression *expression, step_id value, const tensa_shape *shape,
                    const tensa_tensor *target, plan *out);

#endif
