// A kernel for every real formula and conversion, left to the compiler to vectorise.
#include "backend/cpu/kernels/loops.h"
#include "backend/cpu/kernels/masks.h"
#include "base/integers.h"
#include "formulas/dialect.h"

#include "formulas/narrow.inc"
#include "formulas/random.inc"

// clang-format off
#define INTEGER_OPS(X) TENSA_NUMBER_OPS(X) TENSA_REAL_OPS(X) TENSA_INTEGER_OPS(X)
#define FLOAT_OPS(X)   TENSA_NUMBER_OPS(X) TENSA_REAL_OPS(X) TENSA_FLOAT_OPS(X)

#define NUMBER_OPS_WITH_ONE(X)  REAL_FOLDS(X) X(SUBTRACT, subtract)
#define INTEGER_OPS_WITH_ONE(X) NUMBER_OPS_WITH_ONE(X) X(SHIFT_LEFT, shift_left)
#define FLOAT_OPS_WITH_ONE(X)   NUMBER_OPS_WITH_ONE(X) X(DIVIDE, divide) \
  X(FMIN, min_number) X(FMAX, max_number)

#define INTEGER_TYPES(X) \
  X(UINT8, uint8, uint8_t)    X(INT8, int8, int8_t) \
  X(UINT16, uint16, uint16_t) X(INT16, int16, int16_t) \
  X(UINT32, uint32, uint32_t) X(INT32, int32, int32_t) \
  X(UINT64, uint64, uint64_t) X(INT64, int64, int64_t)
#define FLOAT_TYPES(X) X(FLOAT32, float32, float) X(FLOAT64, float64, double)
// clang-format on

#define WIDENED_SUM(a, b) (int32_t)((a) + (b))
#define TIMES_RECIPROCAL(a, b) ((a) * (1 / (b)))
#define DEFINE_CONVERSION(id, name, type) LOOP1(F(name##_to), T, type, (T))
#define INSTALL_CONVERSION(id, name, type) table->convert[ID][TENSA_##id] = F(name##_to);

#define T uint8_t
#define DTYPE uint8
#define ID TENSA_UINT8
#include "backend/cpu/kernels/integer_kernels.inc"

#define T int8_t
#define DTYPE int8
#define ID TENSA_INT8
#include "backend/cpu/kernels/integer_kernels.inc"

#define T uint16_t
#define DTYPE uint16
#define ID TENSA_UINT16
#include "backend/cpu/kernels/integer_kernels.inc"

#define T int16_t
#define DTYPE int16
#define ID TENSA_INT16
#include "backend/cpu/kernels/integer_kernels.inc"

#define T uint32_t
#define DTYPE uint32
#define ID TENSA_UINT32
#include "backend/cpu/kernels/integer_kernels.inc"

#define T int32_t
#define DTYPE int32
#define ID TENSA_INT32
#include "backend/cpu/kernels/integer_kernels.inc"

#define T uint64_t
#define DTYPE uint64
#define ID TENSA_UINT64
#include "backend/cpu/kernels/integer_kernels.inc"

#define T int64_t
#define DTYPE int64
#define ID TENSA_INT64
#include "backend/cpu/kernels/integer_kernels.inc"

#define T float
#define DTYPE float32
#define ID TENSA_FLOAT32
#include "backend/cpu/kernels/float_kernels.inc"

#define T double
#define DTYPE float64
#define ID TENSA_FLOAT64
#include "backend/cpu/kernels/float_kernels.inc"

// For a byte, 16 bits of the divisor's reciprocal are exact, and vectors hold twice as many.
static void byte_quotients_one(void *out, const void *const *in, int64_t count) {
  const uint8_t *a = in[0], divisor = *(const uint8_t *)in[1];
  if (divisor < 2) {
    quotients_one_uint8(out, in, count);
    return;
  }
  const uint16_t reciprocal = (uint16_t)(UINT16_MAX / divisor + 1);
  EACH_ELEMENT((uint8_t *)out)[i] = (uint8_t)((uint32_t)(uint16_t)a[i] * reciprocal >> 16);
}

#define T uint64_t
LOOP3(random_kernel, T, random_below_uint64)
#undef T

#define DEFINE_NARROW(id, name, storage, ...)                                                      \
  LOOP1(name##_from_float32, storage, float, narrow_##name)                                        \
  LOOP1(name##_to_float32, float, storage, widen_##name)
TENSA_NARROW_FLOATS(DEFINE_NARROW)

#define INSTALL_TYPE(id, name, type) install_##name(table);
#define INSTALL_NARROW(id, name, ...)                                                              \
  table->convert[TENSA_##id][TENSA_FLOAT32] = name##_from_float32;                                 \
  table->convert[TENSA_FLOAT32][TENSA_##id] = name##_to_float32;

void SUFFIXED(install_elementwise, INSTRUCTION_SET)(kernel_table *table) {
  INTEGER_TYPES(INSTALL_TYPE)
  FLOAT_TYPES(INSTALL_TYPE)
  TENSA_NARROW_FLOATS(INSTALL_NARROW)
  table->apply_one[TENSA_OP_FLOOR_DIVIDE][TENSA_UINT8] = byte_quotients_one;
  table->apply[TENSA_OP_RANDOM][TENSA_UINT64] = random_kernel;
}
