// Steps that work on integers from their exact values, on any device.
#ifndef TENSA_PLAN_INTEGERS_H
#define TENSA_PLAN_INTEGERS_H

#include "plan/expression.h"

// An integer dtype that has values which float32 cannot hold.
static inline bool is_wide_integer(tensa_dtype dtype) {
  return tensa_dtypes[dtype].kind == TENSA_KIND_INTEGER && tensa_dtypes[dtype].size >= 4;
}

// Integers, or the bits of a float64 as a uint64. `dtype` says which.
typedef struct {
  step_id bits;
  tensa_dtype dtype;
} wide_operand;

// The step of formulas/wide.inc that does `op`, or `op` itself if there is none.
tensa_op wide_step_for(tensa_op op);

// `a` op `b` as a float32, where at least one is an integer.
step_id emit_wide(tensa_expression *expression, tensa_op op, wide_operand a, wide_operand b);

// |a - b| in the unsigned dtype of their size, where it cannot overflow.
step_id emit_distance(tensa_expression *expression, step_id a, step_id b);

#endif
