#include "plan/plan.h"

#include "backend/backend.h"
#include "base/integers.h"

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

tensa_status plan_store(const tensa_expression *expression, step_id value,
                        const tensa_tensor *target) {
  TENSA_TRY(expression_check(expression));
  int64_t count = tensa_element_count(&target->shape);
  if (count == 0) return TENSA_OK;
  // Simplifying would find a flat loop too, but takes longer than the work on a small tensor.
  bool is_flat = is_run_of(target, count);
  for (int slot = 0; is_flat && slot < expression->input_count; slot++)
    is_flat = is_run_of(&expression->inputs[slot], count);
  operand_adder *add = is_flat ? loop_add_flat : loop_add;
  plan map;
  if (is_flat)
    loop_start_flat(&map.loop, count);
  else
    loop_start(&map.loop, &target->shape);
  add(&map.loop, target);
  extract(expression, value, add, &map);
  forget_dtype(&map);
  if (!is_flat) loop_simplify(&map.loop, 0);
  tensa_device *device = tensa_device_of(target);
  return device->backend->map(device, &map);
}

tensa_status plan_compute(const tensa_expression *expression, step_id value,
                          const tensa_shape *shape, tensa_device *device, tensa_tensor *out) {
  TENSA_TRY(tensa_empty(shape, dtype_of(expression, value), device, out));
  return plan_store(expression, value, out);
}

static tensa_status reduce_into(const tensa_expression *expression, step_id value,
                                const tensa_shape *shape, tensa_op combine,
                                const tensa_tensor *target) {
  plan reduction;
  loop_start(&reduction.loop, shape);
  loop_add(&reduction.loop, target);
  extract(expression, value, loop_add, &reduction);
  loop_simplify(&reduction.loop, loop_largest_input(&reduction.loop));
  tensa_device *device = tensa_device_of(target);
  return device->backend->reduce(device, &reduction, combine);
}

tensa_status plan_reduce(const tensa_expression *expression, step_id value,
                         const tensa_shape *shape, uint32_t mask, tensa_op combine,
                         tensa_device *device, tensa_tensor *out) {
  tensa_shape kept = *shape;
  for (int axis = 0; axis < shape->ndim; axis++)
    if (has_bit(mask, axis)) kept.size[axis] = 1;
  if (tensa_element_count(&kept) == tensa_element_count(shape))
    return plan_compute(expression, value, &kept, device, out);
  TENSA_TRY(expression_check(expression));
  TENSA_TRY(tensa_empty(&kept, dtype_of(expression, value), device, out));
  return reduce_into(expression, value, shape, combine, out);
}

tensa_status plan_make_partials(const plan *reduction, int64_t parts, tensa_tensor *out) {
  const loop_operand *output = &reduction->loop.operands[0];
  tensa_shape shape = {2, {parts, output->storage->bytes / tensa_dtypes[output->dtype].size}};
  return tensa_empty(&shape, output->dtype, output->storage->device, out);
}

tensa_status plan_fold_partials(const plan *reduction, tensa_op combine,
                                const tensa_tensor *partials) {
  tensa_tensor output = *partials;
  output.storage = reduction->loop.operands[0].storage;
  output.shape.size[0] = 1;
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  return reduce_into(&expression, emit_load(&expression, partials), &partials->shape, combine,
                     &output);
}
