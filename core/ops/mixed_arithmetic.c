// Arithmetic and bounds between integers and Lua numbers.
#include <inttypes.h>
#include <math.h>

#include "ops/mixed.h"
#include "ops/promotion.h"
#include "plan/integers.h"
#include "tensor/storage.h"

bool is_wide_arithmetic(tensa_op op, const tensa_operand *operands) {
  if (tensa_ops[op].arity != 2 || is_weak(&operands[0]) == is_weak(&operands[1])) return false;
  int weak = is_weak(&operands[1]);
  if (!is_wide_integer(dtype_of_operand(&operands[1 - weak]))) return false;
  tensa_kind kind = kind_of_operand(&operands[weak]);
  return kind == TENSA_KIND_FLOAT ? wide_step_for(op) != op
                                  : kind == TENSA_KIND_INTEGER && op == TENSA_OP_DIVIDE;
}

static tensa_status store_bits(tensa_scalar number, tensa_dtype dtype, void *element) {
  (void)dtype;
  return tensa_scalar_store(number, number.kind == TENSA_KIND_FLOAT ? TENSA_FLOAT64 : TENSA_INT64,
                            element);
}

// On the CPU, float64 gives the same bits sooner if it holds both sides. Its floors of very large
// quotients are not exact.
static bool suits_float64(tensa_op op, const tensa_operand *operands, const tensa_device *device) {
  int side = is_weak(&operands[1]);
  const tensa_operand *weak = &operands[side];
  return device->is_host && op != TENSA_OP_FLOOR_DIVIDE &&
         tensa_dtypes[dtype_of_operand(&operands[1 - side])].size == 4 &&
         (kind_of_operand(weak) == TENSA_KIND_FLOAT ||
          (weak->source == TENSA_OPERAND_SCALAR && weak->scalar.integer >> 53 == 0));
}

tensa_status emit_wide_arithmetic(tensa_expression *expression, tensa_op op,
                                  const tensa_operand *operands, tensa_device *device,
                                  step_id *out) {
  if (suits_float64(op, operands, device)) {
    step_id reals[3] = {0};
    for (int i = 0; i < 2; i++)
      TENSA_TRY(emit_operand(expression, &operands[i], TENSA_FLOAT64, device, &reals[i]));
    *out = emit_cast(expression, emit_op(expression, op, reals), TENSA_FLOAT32);
    return TENSA_OK;
  }
  wide_operand sides[2];
  for (int i = 0; i < 2; i++) {
    tensa_dtype dtype = dtype_of_operand(&operands[i]);
    sides[i].dtype = dtype == TENSA_FLOAT32 ? TENSA_FLOAT64 : dtype;
    if (is_weak(&operands[i]))
      TENSA_TRY(
          emit_weak(expression, &operands[i], store_bits, TENSA_UINT64, device, &sides[i].bits));
    else
      TENSA_TRY(emit_operand(expression, &operands[i], dtype, device, &sides[i].bits));
  }
  *out = emit_wide(expression, op, sides[0], sides[1]);
  return TENSA_OK;
}

// Whole powers and square roots stay within a few bits in float32, as do the powers of a whole
// number.
static bool is_tame_power(const tensa_operand *base, const tensa_operand *exponent) {
  if (exponent->source == TENSA_OPERAND_SCALAR)
    return exponent->scalar.kind != TENSA_KIND_FLOAT || exponent->scalar.real == 0.5;
  return base->source == TENSA_OPERAND_SCALAR && base->scalar.kind == TENSA_KIND_INTEGER &&
         base->scalar.integer >= 0;
}

bool needs_float64(tensa_op op, const tensa_operand *operands) {
  if (op == TENSA_OP_SIN || op == TENSA_OP_COS || op == TENSA_OP_TAN)
    return is_wide_integer(dtype_of_operand(operands));
  if (op != TENSA_OP_POWER || is_weak(&operands[0]) == is_weak(&operands[1])) return false;
  return is_wide_integer(dtype_of_operand(&operands[is_weak(&operands[0])])) &&
         !is_tame_power(&operands[0], &operands[1]);
}

// -1 for a lower bound, 1 for an upper one, and 0 for any other operand.
static int bound_side(tensa_op op, int index) {
  if (op == TENSA_OP_CLAMP && index > 0) return index == 1 ? -1 : 1;
  if (op == TENSA_OP_MAXIMUM || op == TENSA_OP_FMAX) return -1;
  return op == TENSA_OP_MINIMUM || op == TENSA_OP_FMIN;
}

bool is_open_bound(tensa_op op, const tensa_operand *operands, int index) {
  const tensa_operand *bound = &operands[index];
  int side = bound_side(op, index);
  if (side == 0 || !is_weak(bound) || kind_of_operand(bound) != TENSA_KIND_FLOAT) return false;
  bool has_infinity = false;
  for (int64_t at = 0, count = count_numbers(bound); at < count; at++) {
    double outward = side * number_at(bound, at).real;
    if (outward != floor(outward) || outward == -INFINITY) return false;
    has_infinity |= outward == INFINITY;
  }
  return has_infinity;
}

// Where only its bits matter, a negative Lua integer stands for a uint64 from 2^63. Here its size
// matters, and either reading could be meant.
static tensa_status store_by_size(tensa_scalar number, tensa_dtype dtype, void *element) {
  if (dtype == TENSA_UINT64 && number.kind == TENSA_KIND_INTEGER && number.integer < 0)
    return TENSA_REJECT("%" PRId64 " does not fit uint64; pass 2^63 or more as a uint64 tensor",
                        number.integer);
  return tensa_scalar_store(number, dtype, element);
}

// A bound beyond the open end of an integer dtype is as good as that end.
static tensa_status store_bound(tensa_scalar number, tensa_dtype dtype, int side, void *element) {
  const tensa_dtype_traits *traits = &tensa_dtypes[dtype];
  __int128 end = side < 0 ? (__int128)traits->lowest : (__int128)traits->highest;
  bool is_beyond = number.kind == TENSA_KIND_FLOAT ? side * (number.real - (double)end) >= 0
                                                   : side * (number.integer - end) >= 0;
  if (traits->kind != TENSA_KIND_INTEGER || !is_beyond)
    return store_by_size(number, dtype, element);
  return tensa_scalar_store(tensa_integer((int64_t)end), dtype, element);
}

static tensa_status store_lower_bound(tensa_scalar number, tensa_dtype dtype, void *element) {
  return store_bound(number, dtype, -1, element);
}

static tensa_status store_upper_bound(tensa_scalar number, tensa_dtype dtype, void *element) {
  return store_bound(number, dtype, 1, element);
}

number_adopter *adopter_for(tensa_op op, int index) {
  int side = bound_side(op, index);
  if (side != 0) return side < 0 ? store_lower_bound : store_upper_bound;
  bool size_matters = op == TENSA_OP_FLOOR_DIVIDE || op == TENSA_OP_MODULO || op == TENSA_OP_CLAMP;
  return size_matters ? store_by_size : tensa_scalar_store;
}
