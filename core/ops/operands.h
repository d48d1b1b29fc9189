// The operands of elementwise operations. Tensors and tracers are strong. Lua numbers and tables
// are weak: they take the others' dtype and device.
#ifndef TENSA_OPS_OPERANDS_H
#define TENSA_OPS_OPERANDS_H

#include "plan/lowering.h"

static inline bool is_weak(const tensa_operand *operand) {
  return operand->source == TENSA_OPERAND_SCALAR || operand->source == TENSA_OPERAND_LITERAL;
}

// That of a weak operand is the default of its kind.
static inline tensa_dtype dtype_of_operand(const tensa_operand *operand) {
  switch (operand->source) {
    case TENSA_OPERAND_TENSOR: return operand->tensor->dtype;
    case TENSA_OPERAND_TRACED: return operand->traced->dtype;
    case TENSA_OPERAND_SCALAR: return tensa_default_dtype(operand->scalar.kind);
    default:
      // An empty table holds nothing of a higher kind.
      if (tensa_element_count(&operand->tensor->shape) == 0) return TENSA_BOOL;
      return tensa_default_dtype(tensa_dtypes[operand->tensor->dtype].kind);
  }
}

static inline tensa_kind kind_of_operand(const tensa_operand *operand) {
  return tensa_dtypes[dtype_of_operand(operand)].kind;
}

// The numbers of a weak operand, in row-major order.
int64_t count_numbers(const tensa_operand *weak);
tensa_scalar number_at(const tensa_operand *weak, int64_t index);

// Stores what a number of a weak operand stands for as an element of `dtype`, or rejects it.
typedef tensa_status number_adopter(tensa_scalar number, tensa_dtype dtype, void *element);

tensa_status emit_weak(tensa_expression *expression, const tensa_operand *weak,
                       number_adopter *adopt, tensa_dtype dtype, tensa_device *device,
                       step_id *out);

// Tensors pass through `dtype` on their way to its working dtype. Lua values go straight there,
// and unlike a cast, that rejects those that do not fit.
tensa_status emit_operand(tensa_expression *expression, const tensa_operand *operand,
                          tensa_dtype dtype, tensa_device *device, step_id *out);

#endif
