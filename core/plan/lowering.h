// Turns any cast, and any operation on any dtype, into the few steps that backends implement.
#ifndef TENSA_PLAN_LOWERING_H
#define TENSA_PLAN_LOWERING_H

#include "plan/expression.h"

step_id emit_cast(tensa_expression *expression, step_id value, tensa_dtype dtype);
step_id emit_saturating_cast(tensa_expression *expression, step_id value, tensa_dtype dtype);

step_id emit_hypot(tensa_expression *expression, step_id a, step_id b);

// The neighbour in the float `dtype`, which may be narrower than the operands.
step_id emit_next_after(tensa_expression *expression, step_id from, step_id toward,
                        tensa_dtype dtype);

// The operands share one dtype, which is not a narrow float. False if `op` has no meaning for it.
bool lower_op(tensa_expression *expression, tensa_op op, const step_id *arguments, step_id *out);
bool lower_complex_op(tensa_expression *expression, tensa_op op, const step_id *arguments,
                      step_id *out);

#endif
