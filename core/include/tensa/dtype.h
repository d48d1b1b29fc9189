// Element types, and single values on their way in and out of them.
#ifndef TENSA_DTYPE_H
#define TENSA_DTYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tensa/status.h"

#pragma GCC visibility push(default)

// Floats that are stored as bits and computed on as float32. Each has a widen_ and a narrow_
// formula. Columns: id, name, storage, significant bits, largest finite value.
#define TENSA_NARROW_FLOATS(X)                                                                     \
  X(FLOAT16, float16, uint16_t, 11, 65504.0)                                                       \
  X(BFLOAT16, bfloat16, uint16_t, 8, 0x1.fep127)                                                   \
  X(FLOAT8_E5M2, float8_e5m2, uint8_t, 3, 57344.0)                                                 \
  X(FLOAT8_E4M3FN, float8_e4m3fn, uint8_t, 4, 448.0)                                               \
  X(FLOAT8_E5M2FNUZ, float8_e5m2fnuz, uint8_t, 3, 57344.0)                                         \
  X(FLOAT8_E4M3FNUZ, float8_e4m3fnuz, uint8_t, 4, 240.0)                                           \
  X(FLOAT8_E8M0FNU, float8_e8m0fnu, uint8_t, 1, 0x1p127)

#define TENSA_ENUMERATOR(id, ...) TENSA_##id,

typedef enum {
  TENSA_BOOL, // one byte, always 0 or 1
  TENSA_UINT8,
  TENSA_INT8,
  TENSA_UINT16,
  TENSA_INT16,
  TENSA_UINT32,
  TENSA_INT32,
  TENSA_UINT64,
  TENSA_INT64,
  TENSA_FLOAT32,
  TENSA_FLOAT64,
  TENSA_COMPLEX64,
  TENSA_COMPLEX128,
  TENSA_NARROW_FLOATS(TENSA_ENUMERATOR) TENSA_STRING, // after every dtype of numbers
  TENSA_DTYPE_COUNT
} tensa_dtype;

// In order of promotion.
typedef enum {
  TENSA_KIND_BOOL,
  TENSA_KIND_INTEGER,
  TENSA_KIND_FLOAT,
  TENSA_KIND_COMPLEX,
  TENSA_KIND_STRING, // meets no other kind
} tensa_kind;

typedef struct {
  const char *name;
  tensa_kind kind;
  int size;             // bytes per element
  tensa_dtype computed; // the dtype whose kernels do its arithmetic
  tensa_dtype part;     // of a complex dtype, its real part; otherwise the dtype itself
  int precision;        // significant bits
  int64_t lowest;       // bool and integers
  uint64_t highest;     // bool and integers
  double largest;       // floats: the largest finite value
} tensa_dtype_traits;

extern const tensa_dtype_traits tensa_dtypes[TENSA_DTYPE_COUNT];

// On failure, the message lists the valid names.
tensa_status tensa_dtype_named(const char *name, tensa_dtype *out);

// bool, int64, float32, complex64 or string.
tensa_dtype tensa_default_dtype(tensa_kind kind);

// The dtype in which tensors of dtypes `a` and `b` meet.
tensa_status tensa_promote(tensa_dtype a, tensa_dtype b, tensa_dtype *out);

typedef struct {
  tensa_kind kind;
  int64_t integer; // bool and integer kinds; a uint64 keeps its bits
  union {
    struct {
      double real, imag;
    };
    struct {
      const char *bytes; // borrowed
      size_t length;
    };
  };
} tensa_scalar;

static inline tensa_scalar tensa_integer(int64_t value) {
  return (tensa_scalar){.kind = TENSA_KIND_INTEGER, .integer = value};
}

static inline tensa_scalar tensa_real(double value) {
  return (tensa_scalar){.kind = TENSA_KIND_FLOAT, .real = value};
}

static inline tensa_scalar tensa_string_scalar(const char *bytes, size_t length) {
  return (tensa_scalar){.kind = TENSA_KIND_STRING, .bytes = bytes, .length = length};
}

// 0, or "".
static inline tensa_scalar tensa_zero(tensa_dtype dtype) {
  return dtype == TENSA_STRING ? tensa_string_scalar("", 0) : tensa_integer(0);
}

// The failure of whatever needs numbers.
static inline tensa_status reject_strings(void) {
  return TENSA_REJECT("not defined for strings; cast them to numbers first");
}

tensa_status tensa_scalar_fits(tensa_scalar value, tensa_dtype dtype);

// For numbers: floats are rounded once, and a bool or integer dtype rejects what it cannot hold
// exactly. Strings have tensa_string_store.
tensa_status tensa_scalar_store(tensa_scalar value, tensa_dtype dtype, void *element);

// For a dtype that nobody asked for: rejects an integer that storing in it would round.
tensa_status tensa_check_unrounded(tensa_scalar value, tensa_dtype dtype);

tensa_scalar tensa_scalar_load(tensa_dtype dtype, const void *element);

#pragma GCC visibility pop
#endif
