// A straight-line program that computes one element. Step N defines value N from earlier ones.
#ifndef TENSA_PLAN_PROGRAM_H
#define TENSA_PLAN_PROGRAM_H

#include "tensa/op_table.h"

enum { MAX_STEPS = 1024, MAX_INPUTS = 31, MAX_CONSTANTS = 128 };

// Makes case labels of a group of the op table.
#define OP_CASE(id, ...) case TENSA_OP_##id:

typedef uint16_t step_id;

typedef enum {
  STEP_LOAD,     // the element of input `slot`
  STEP_POSITION, // the int64 offset of input `slot`, which has strides but no storage
  STEP_CONSTANT, // constant `slot`
  STEP_CONVERT,  // between integers, float32 and float64, or between float32 and a narrow float
  STEP_BITCAST,
  STEP_APPLY, // operation `slot`
} step_kind;

// Unused fields are zero, so that a program's bytes can be its key in a cache.
typedef struct {
  uint8_t kind;
  uint8_t dtype; // of the result
  uint8_t slot;
  uint8_t arity;
  step_id arguments[3];
} program_step;

typedef struct {
  int count;
  program_step steps[MAX_STEPS];
} program;

// Room for one element of any dtype.
typedef struct {
  uint64_t words[2];
} element_bytes;

static inline tensa_dtype step_dtype(const program *code, int step) {
  return (tensa_dtype)code->steps[step].dtype;
}

static inline int step_size(const program *code, int step) {
  return tensa_dtypes[code->steps[step].dtype].size;
}

// The dtype whose formula or conversion a step uses. Bool borrows uint8's.
static inline tensa_dtype operand_dtype(const program *code, const program_step *step) {
  tensa_dtype dtype = step_dtype(code, step->arguments[step->arity - 1]);
  return dtype == TENSA_BOOL ? TENSA_UINT8 : dtype;
}

// One dtype for each element size, for kernels that only move bits.
static inline tensa_dtype bits_dtype(tensa_dtype dtype) {
  static const tensa_dtype of_size[] = {[1] = TENSA_UINT8,
                                        [2] = TENSA_UINT16,
                                        [4] = TENSA_UINT32,
                                        [8] = TENSA_UINT64,
                                        [16] = TENSA_COMPLEX128};
  return of_size[tensa_dtypes[dtype].size];
}

static inline bool is_narrow_float(tensa_dtype dtype) {
  return tensa_dtypes[dtype].kind == TENSA_KIND_FLOAT && tensa_dtypes[dtype].computed != dtype;
}

#endif
