#include "ops/operands.h"

#include "ops/promotion.h"
#include "tensa/copy.h"

int64_t count_numbers(const tensa_operand *weak) {
  return weak->source == TENSA_OPERAND_SCALAR ? 1 : tensa_element_count(&weak->tensor->shape);
}

static char *element_at(const tensa_tensor *literal, int64_t index) {
  return (char *)tensa_host_data(literal) + index * tensa_dtypes[literal->dtype].size;
}

tensa_scalar number_at(const tensa_operand *weak, int64_t index) {
  if (weak->source == TENSA_OPERAND_SCALAR) return weak->scalar;
  return tensa_scalar_load(weak->tensor->dtype, element_at(weak->tensor, index));
}

tensa_status emit_weak(tensa_expression *expression, const tensa_operand *weak,
                       number_adopter *adopt, tensa_dtype dtype, tensa_device *device,
                       step_id *out) {
  if (weak->source == TENSA_OPERAND_SCALAR) {
    element_bytes element = {{0}};
    TENSA_TRY(adopt(weak->scalar, dtype, &element));
    *out = emit_element(expression, dtype, &element);
    return TENSA_OK;
  }
  TENSA_SCOPED tensa_tensor on_host = {0}, on_device = {0};
  TENSA_TRY(tensa_empty(&weak->tensor->shape, dtype, tensa_cpu(), &on_host));
  for (int64_t index = 0, count = count_numbers(weak); index < count; index++)
    TENSA_TRY(adopt(number_at(weak, index), dtype, element_at(&on_host, index)));
  TENSA_TRY(tensa_to_device(&on_host, device, &on_device));
  *out = emit_load(expression, &on_device);
  return TENSA_OK;
}

tensa_status emit_operand(tensa_expression *expression, const tensa_operand *operand,
                          tensa_dtype dtype, tensa_device *device, step_id *out) {
  tensa_dtype working = working_dtype(dtype);
  if (is_weak(operand))
    return emit_weak(expression, operand, tensa_scalar_store, working, device, out);
  step_id value = operand->source == TENSA_OPERAND_TRACED ? (step_id)operand->traced->step
                                                          : emit_load(expression, operand->tensor);
  *out = emit_cast(expression, emit_cast(expression, value, dtype), working);
  return TENSA_OK;
}
