// What the operations do with strings, which no plan can hold: a copy of one has to be counted.
#ifndef TENSA_OPS_STRINGS_H
#define TENSA_OPS_STRINGS_H

#include "backend/backend.h"

// As store_cast, tensa_fill and copy_indexed, for a string tensor.
tensa_status strings_assign(const tensa_tensor *target, const tensa_tensor *value);
tensa_status strings_fill(const tensa_tensor *target, tensa_scalar value);
tensa_status strings_copy_indexed(const strided_loop *loop, copy_direction direction);

// To strings, from strings, or both.
tensa_status strings_cast(const tensa_tensor *tensor, tensa_dtype dtype, tensa_tensor *out);

// A comparison or `where`, of operands that include a string tensor.
tensa_status strings_apply(tensa_op op, const tensa_operand *operands, tensa_tensor *out);

// Fills the row-major `positions` with the stable order of each line along the last axis, from 0.
tensa_status strings_argsort(const tensa_tensor *lines, bool descending,
                             const tensa_tensor *positions);

static inline bool has_string_operand(const tensa_operand *operands, int count) {
  for (int i = 0; i < count; i++) {
    bool is_tensor =
        operands[i].source == TENSA_OPERAND_TENSOR || operands[i].source == TENSA_OPERAND_LITERAL;
    if (is_tensor && operands[i].tensor->dtype == TENSA_STRING) return true;
  }
  return false;
}

#endif
