#include "plan/plan.h"

typedef void operand_adder(strided_loop *loop, const tensa_tensor *tensor);

// Copies the steps that `value` depends on, and gathers their inputs and constants.
static void extract(const tensa_expression *expression, step_id value, operand_adder *add,
                    plan *out) {
  const program_step *steps = expression->code.steps;
  bool needed[MAX_STEPS];
  step_id renumbered[MAX_STEPS];
  for (int at = 0; at <= value; at++) needed[at] = at == value;
  for (int at = value; at >= 0; at--)
    for (int i = 0; needed[at] && i < steps[at].arity; i++) needed[steps[at].arguments[i]] = true;

  out->code.count = 0;
  out->constant_count = 0;
  for (int at = 0; at <= value; at++) {
    if (!needed[at]) continue;
    program_step step = steps[at];
    for (int i = 0; i < step.arity; i++) step.arguments[i] = renumbered[step.arguments[i]];
    if (step.kind == STEP_CONSTANT) {
      out->constants[out->constant_count] = expression->constants[step.slot];
      step.slot = (uint8_t)out->constant_count++;
    } else if (step.kind == STEP_LOAD || step.kind == STEP_POSITION) {
      add(&out->loop, &expression->inputs[step.slot]);
      step.slot = (uint8_t)(out->loop.count - 2);
    }
    renumbered[at] = (step_id)out->code.count;
    out->code.steps[out->code.count++] = step;
  }
}

// A copy or a fill only moves bits, so one kernel serves every dtype of a size.
static void forget_dtype(plan *move) {
  if (move->code.count > 1 || move->code.steps[0].kind == STEP_POSITION) return;
  tensa_dtype dtype = bits_dtype(step_dtype(&move->code, 0));
  move->code.steps[0].dtype = dtype;
  for (int i = 0; i < move->loop.count; i++) move->loop.operands[i].dtype = dtype;
}

// True if the tensor is row-major, with `count` elements.
static bool is_run_of(const tensa_tensor *tensor, int64_t count) {
  int64_t run = 1;
  for (int axis = tensor->shape.ndim - 1; axis >= 0; run *= tensor->shape.size[axis--])
    if (tensor->strides[axis] != run && tensor->shape.size[axis] != 1) return false;
  return run == count;
}

void plan_map(const tensa_expression *expression, step_id value, const tensa_tensor *target,
              plan *out) {
  int64_t count = tensa_element_count(&target->shape);
  // Simplifying would find a flat loop too, but takes longer than the work on a small tensor.
  bool is_flat = is_run_of(target, count);
  for (int slot = 0; is_flat && slot < expression->input_count; slot++)
    is_flat = is_run_of(&expression->inputs[slot], count);
  operand_adder *add = is_flat ? loop_add_flat : loop_add;
  if (is_flat)
    loop_start_flat(&out->loop, count);
  else
    loop_start(&out->loop, &target->shape);
  add(&out->loop, target);
  extract(expression, value, add, out);
  forget_dtype(out);
  if (!is_flat) loop_simplify(&out->loop, 0);
}

void plan_reduction(const tensa_expression *expression, step_id value, const tensa_shape *shape,
                    const tensa_tensor *target, plan *out) {
  loop_start(&out->loop, shape);
  loop_add(&out->loop, target);
  extract(expression, value, loop_add, out);
  loop_simplify(&out->loop, loop_largest_input(&out->loop));
}
