#include "backend/run.h"

#include "backend/backend.h"
#include "base/integers.h"

tensa_status plan_store(const tensa_expression *expression, step_id value,
                        const tensa_tensor *target) {
  TENSA_TRY(expression_check(expression));
  if (tensa_element_count(&target->shape) == 0) return TENSA_OK;
  plan map;
  plan_map(expression, value, target, &map);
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
  plan_reduction(expression, value, shape, target, &reduction);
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
