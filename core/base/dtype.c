#include "tensa/dtype.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#define INTEGER_ROW(id, name, type, bits, low, high)                                               \
  [TENSA_##                                                                                        \
      id] = {#name, TENSA_KIND_INTEGER, sizeof(type), TENSA_##id, TENSA_##id, bits, low, high, 0}
#define FLOAT_ROW(id, name, kind, size, part, bits, largest)                                       \
  [TENSA_##id] = {#name, TENSA_KIND_##kind, size, TENSA_##id, TENSA_##part, bits, 0, 0, largest}
#define NARROW_ROW(id, name, storage, bits, largest)                                               \
  [TENSA_##id] = {#name, TENSA_KIND_FLOAT, sizeof(storage), TENSA_FLOAT32, TENSA_##id, bits, 0,    \
                  0,     largest},

const tensa_dtype_traits tensa_dtypes[TENSA_DTYPE_COUNT] = {
    [TENSA_BOOL] = {"bool", TENSA_KIND_BOOL, 1, TENSA_UINT8, TENSA_BOOL, 1, 0, 1, 0},
    INTEGER_ROW(UINT8, uint8, uint8_t, 8, 0, UINT8_MAX),
    INTEGER_ROW(INT8, int8, int8_t, 7, INT8_MIN, INT8_MAX),
    INTEGER_ROW(UINT16, uint16, uint16_t, 16, 0, UINT16_MAX),
    INTEGER_ROW(INT16, int16, int16_t, 15, INT16_MIN, INT16_MAX),
    INTEGER_ROW(UINT32, uint32, uint32_t, 32, 0, UINT32_MAX),
    INTEGER_ROW(INT32, int32, int32_t, 31, INT32_MIN, INT32_MAX),
    INTEGER_ROW(UINT64, uint64, uint64_t, 64, 0, UINT64_MAX),
    INTEGER_ROW(INT64, int64, int64_t, 63, INT64_MIN, INT64_MAX),
    FLOAT_ROW(FLOAT32, float32, FLOAT, 4, FLOAT32, 24, FLT_MAX),
    FLOAT_ROW(FLOAT64, float64, FLOAT, 8, FLOAT64, 53, DBL_MAX),
    FLOAT_ROW(COMPLEX64, complex64, COMPLEX, 8, FLOAT32, 24, FLT_MAX),
    FLOAT_ROW(COMPLEX128, complex128, COMPLEX, 16, FLOAT64, 53, DBL_MAX),
    [TENSA_STRING] = {"string", TENSA_KIND_STRING, 16, TENSA_STRING, TENSA_STRING, 0, 0, 0, 0},
    TENSA_NARROW_FLOATS(NARROW_ROW)};

static tensa_status reject_name(const char *name) {
  char names[TENSA_DTYPE_COUNT * 24];
  size_t length = 0;
  for (int dtype = 0; dtype < TENSA_DTYPE_COUNT; dtype++)
    length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", dtype ? ", " : "",
                               tensa_dtypes[dtype].name);
  return TENSA_REJECT("unknown dtype \"%.64s\"; the dtypes are %s", name, names);
}

tensa_status tensa_dtype_named(const char *name, tensa_dtype *out) {
  for (int dtype = 0; dtype < TENSA_DTYPE_COUNT; dtype++) {
    const char *candidate = tensa_dtypes[dtype].name;
    if (candidate[0] == name[0] && strcmp(candidate, name) == 0) {
      *out = (tensa_dtype)dtype;
      return TENSA_OK;
    }
  }
  return reject_name(name);
}

tensa_dtype tensa_default_dtype(tensa_kind kind) {
  static const tensa_dtype defaults[] = {TENSA_BOOL, TENSA_INT64, TENSA_FLOAT32, TENSA_COMPLEX64,
                                         TENSA_STRING};
  return defaults[kind];
}

static bool holds(const tensa_dtype_traits *wide, const tensa_dtype_traits *narrow) {
  // Each 8-bit float has small values, a zero or an infinity that any other lacks.
  if (wide->kind == TENSA_KIND_FLOAT && wide->size == 1) return wide == narrow;
  return wide->precision >= narrow->precision && wide->lowest <= narrow->lowest &&
         wide->largest >= narrow->largest;
}

static tensa_status reject_pair(const tensa_dtype_traits *a, const tensa_dtype_traits *b) {
  return TENSA_REJECT("no dtype holds both %s and %s; cast one of them", a->name, b->name);
}

tensa_status tensa_promote(tensa_dtype a, tensa_dtype b, tensa_dtype *out) {
  const tensa_dtype_traits *first = &tensa_dtypes[a], *second = &tensa_dtypes[b];
  if (a != b && (a == TENSA_STRING || b == TENSA_STRING)) return reject_pair(first, second);
  tensa_kind kind = first->kind > second->kind ? first->kind : second->kind;
  bool both_inexact = first->kind >= TENSA_KIND_FLOAT && second->kind >= TENSA_KIND_FLOAT;
  if (a == b || (first->kind != second->kind && !both_inexact)) {
    *out = first->kind == kind ? a : b;
    return TENSA_OK;
  }
  const tensa_dtype_traits *best = NULL;
  for (int dtype = 0; dtype < TENSA_DTYPE_COUNT; dtype++) {
    const tensa_dtype_traits *candidate = &tensa_dtypes[dtype];
    bool fits = candidate->kind == kind && holds(candidate, first) && holds(candidate, second);
    if (fits && (!best || candidate->size < best->size)) best = candidate;
  }
  if (!best) return reject_pair(first, second);
  *out = (tensa_dtype)(best - tensa_dtypes);
  return TENSA_OK;
}
