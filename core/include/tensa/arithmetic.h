// Elementwise operations and reductions, run at once or traced and then run in one pass.
// An eager call is a trace of one operation, so the two cannot disagree.
#ifndef TENSA_ARITHMETIC_H
#define TENSA_ARITHMETIC_H

#include "tensa/op_table.h"
#include "tensa/view.h"

#pragma GCC visibility push(default)

// A record of operations. It holds a reference to each tensor that they read.
typedef struct tensa_expression tensa_expression;

// A result inside an expression: everything that a tensor has, except elements.
typedef struct {
  int step;
  tensa_dtype dtype;
  tensa_device *device;
  tensa_shape shape;
} tensa_traced;

typedef struct {
  enum {
    TENSA_OPERAND_TENSOR,
    TENSA_OPERAND_TRACED,
    // The next two adopt the other operands' dtype and device.
    TENSA_OPERAND_SCALAR,
    TENSA_OPERAND_LITERAL, // a CPU tensor of bool, int64, float64 or complex128
  } source;
  union {
    const tensa_tensor *tensor;
    const tensa_traced *traced;
    tensa_scalar scalar;
  };
} tensa_operand;

static inline tensa_operand tensa_tensor_operand(const tensa_tensor *tensor) {
  return (tensa_operand){.source = TENSA_OPERAND_TENSOR, .tensor = tensor};
}

typedef enum {
  TENSA_SUM,
  TENSA_PROD,
  TENSA_MEAN,
  TENSA_VAR,
  TENSA_STD,
  TENSA_MIN,
  TENSA_MAX,
  TENSA_NANMIN,
  TENSA_NANMAX,
  TENSA_ANY,
  TENSA_ALL,
  TENSA_ARGMIN, // these two give row-major positions among the reduced elements
  TENSA_ARGMAX,
} tensa_reducer;

typedef struct {
  tensa_reducer reducer;
  const tensa_axes *axes; // NULL: all
  tensa_origin origin;    // of the positions in the result
  bool keepdims;
  // The one result is to be read as a number. A statistic of integers is then a float64 on the CPU.
  bool is_number;
  int64_t ddof;
} tensa_reduction;

// `operands` has as many entries as the operation's arity.
tensa_status tensa_apply(tensa_op op, const tensa_operand *operands, tensa_tensor *out);
tensa_status tensa_reduce(const tensa_tensor *tensor, const tensa_reduction *reduction,
                          tensa_tensor *out);

// True if the shapes are the same and the elements compare equal.
tensa_status tensa_equal(const tensa_operand operands[2], bool *out);

// True if |a - b| <= atol + rtol * |b| everywhere, after broadcasting.
tensa_status tensa_allclose(const tensa_operand operands[2], double rtol, double atol, bool *out);

tensa_status tensa_expression_create(tensa_expression **out);
void tensa_expression_destroy(tensa_expression *expression);

tensa_status tensa_trace_input(tensa_expression *expression, const tensa_tensor *tensor,
                               tensa_traced *out);
tensa_status tensa_trace_apply(tensa_expression *expression, tensa_op op,
                               const tensa_operand *operands, tensa_traced *out);
tensa_status tensa_trace_cast(tensa_expression *expression, const tensa_traced *value,
                              tensa_dtype dtype, bool saturate, tensa_traced *out);

tensa_status tensa_evaluate(const tensa_expression *expression, const tensa_traced *value,
                            tensa_tensor *out);
tensa_status tensa_evaluate_reduction(tensa_expression *expression, const tensa_traced *value,
                                      const tensa_reduction *reduction, tensa_tensor *out);

#pragma GCC visibility pop
#endif
