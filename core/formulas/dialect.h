// The formulas in this folder are compiled twice: as C for the CPU, and as OpenCL C at run time.
// One text for both is what keeps their bits the same. This header gives C what OpenCL C has built
// in; core/backend/opencl/kernels/dialect.cl does the reverse.
#ifndef TENSA_FORMULAS_DIALECT_H
#define TENSA_FORMULAS_DIALECT_H

#include <stdint.h>
#include <string.h>
#include <tgmath.h>

#include "formulas/suffix.h"

#define HAS_FLOAT64

// Marks an operand whose quotient or root must be correctly rounded, as C's always are.
#define EXACT(value) (value)

typedef struct {
  float x, y;
} float2;

typedef struct {
  double x, y;
} double2;

static inline uint32_t as_uint(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float as_float(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t as_ulong(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double as_double(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t mul_hi(uint64_t a, uint64_t b) {
  return (uint64_t)((unsigned __int128)a * b >> 64);
}

// For a non-zero argument.
static inline int clz(uint64_t a) { return __builtin_clzll(a); }

// Any formula may call the primitives of either float type.
#define T float
#define DTYPE float32
#include "formulas/division.inc"
#include "formulas/primitives.inc"
#undef T
#undef DTYPE

#define T double
#define DTYPE float64
#include "formulas/division.inc"
#include "formulas/primitives.inc"
#undef T
#undef DTYPE

#include "formulas/float64.inc"

#endif
