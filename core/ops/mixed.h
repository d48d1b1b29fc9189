// Where integers meet numbers that their dtype cannot hold, promotion would round or wrap one of
// the two. These are the operations that avoid it.
#ifndef TENSA_OPS_MIXED_H
#define TENSA_OPS_MIXED_H

#include "ops/operands.h"

// In mixed_comparison.c: integers against Lua numbers, tables or a float tensor.
bool is_mixed_comparison(tensa_op op, const tensa_operand *operands);
tensa_status emit_mixed_comparison(tensa_expression *expression, tensa_op op,
                                   const tensa_operand *operands, tensa_device *device,
                                   step_id *out);

// The rest is in mixed_arithmetic.c.

// Wide integers and a Lua number or table, where the result is a float32.
bool is_wide_arithmetic(tensa_op op, const tensa_operand *operands);
tensa_status emit_wide_arithmetic(tensa_expression *expression, tensa_op op,
                                  const tensa_operand *operands, tensa_device *device,
                                  step_id *out);

// True for a function of wide integers that would magnify the rounding of its operands to float32.
bool needs_float64(tensa_op op, const tensa_operand *operands);

// True for a weak bound of a minimum, maximum or clamp that has an infinity on its open side, and
// is otherwise whole. It leaves integers as they are.
bool is_open_bound(tensa_op op, const tensa_operand *operands, int index);

// How weak operand `index` of `op` becomes an element.
number_adopter *adopter_for(tensa_op op, int index);

#endif
