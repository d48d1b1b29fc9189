// Every elementwise operation. The group says where its formula is, in core/formulas.
// Columns: id, formula, form, promotion, and the public spelling (NULL for internal steps).
#ifndef TENSA_OP_TABLE_H
#define TENSA_OP_TABLE_H

#include "tensa/dtype.h"

#pragma GCC visibility push(default)

// clang-format off

// In integer.inc, float.inc and complex.inc.
#define TENSA_NUMBER_OPS(X) \
  X(ADD,          add,          BINARY,     COMMON,   "+") \
  X(SUBTRACT,     subtract,     BINARY,     COMMON,   "-") \
  X(MULTIPLY,     multiply,     BINARY,     COMMON,   "*") \
  X(WHERE,        where,        SELECTION,  COMMON,   "where")

// In integer.inc and float.inc.
#define TENSA_REAL_OPS(X) \
  X(NEGATE,       negate,       UNARY,      COMMON,   "-") \
  X(FLOOR_DIVIDE, floor_divide, BINARY,     NUMERIC,  "//") \
  X(MODULO,       modulo,       BINARY,     NUMERIC,  "%") \
  X(MINIMUM,      minimum,      BINARY,     COMMON,   "minimum") \
  X(MAXIMUM,      maximum,      BINARY,     COMMON,   "maximum") \
  X(FMIN,         min_number,   BINARY,     COMMON,   "fmin") \
  X(FMAX,         max_number,   BINARY,     COMMON,   "fmax") \
  X(ABS,          absolute,     UNARY,      COMMON,   "abs") \
  X(SIGN,         signum,       UNARY,      COMMON,   "sign") \
  X(FLOOR,        round_down,   UNARY,      COMMON,   "floor") \
  X(CEIL,         round_up,     UNARY,      COMMON,   "ceil") \
  X(TRUNC,        round_inward, UNARY,      COMMON,   "trunc") \
  X(ROUND,        round_even,   UNARY,      COMMON,   "round") \
  X(EQ,           eq,           COMPARISON, COMMON,   "eq") \
  X(NE,           ne,           COMPARISON, COMMON,   "ne") \
  X(LT,           lt,           COMPARISON, COMMON,   "lt") \
  X(LE,           le,           COMPARISON, COMMON,   "le") \
  X(GT,           gt,           COMPARISON, COMMON,   "gt") \
  X(GE,           ge,           COMPARISON, COMMON,   "ge") \
  X(ISNAN,        is_nan,       TEST,       COMMON,   "isnan") \
  X(ISINF,        is_infinite,  TEST,       COMMON,   "isinf") \
  X(ISFINITE,     is_finite,    TEST,       COMMON,   "isfinite") \
  X(NONZERO,      is_nonzero,   TEST,       COMMON,   NULL) \
  X(ROUND_ODD,    round_odd,    SHORTENING, COMMON,   NULL)

// In integer.inc.
#define TENSA_INTEGER_OPS(X) \
  X(AND,          bit_and,      BINARY,     COMMON,   "&") \
  X(OR,           bit_or,       BINARY,     COMMON,   "|") \
  X(XOR,          bit_xor,      BINARY,     COMMON,   "~") \
  X(NOT,          bit_not,      UNARY,      COMMON,   "~") \
  X(SHIFT_LEFT,   shift_left,   BINARY,     NUMERIC,  "<<") \
  X(SHIFT_RIGHT,  shift_right,  BINARY,     NUMERIC,  ">>")

// In float.inc.
#define TENSA_FLOAT_OPS(X) \
  X(DIVIDE,       divide,       BINARY,     FLOATING, "/") \
  X(SQRT,         square_root,  UNARY,      FLOATING, "sqrt") \
  X(COPYSIGN,     copy_sign,    BINARY,     FLOATING, "copysign")

// Functions that SLEEF and OpenCL C both have under this name.
#define TENSA_LIBRARY_OPS(X) \
  X(POWER,        pow,          BINARY,     FLOATING, "^") \
  X(EXP,          exp,          UNARY,      FLOATING, "exp") \
  X(EXPM1,        expm1,        UNARY,      FLOATING, "expm1") \
  X(LOG,          log,          UNARY,      FLOATING, "log") \
  X(LOG1P,        log1p,        UNARY,      FLOATING, "log1p") \
  X(LOG2,         log2,         UNARY,      FLOATING, "log2") \
  X(LOG10,        log10,        UNARY,      FLOATING, "log10") \
  X(SIN,          sin,          UNARY,      FLOATING, "sin") \
  X(COS,          cos,          UNARY,      FLOATING, "cos") \
  X(TAN,          tan,          UNARY,      FLOATING, "tan") \
  X(TANH,         tanh,         UNARY,      FLOATING, "tanh") \
  X(ERF,          erf,          UNARY,      FLOATING, "erf") \
  X(SINH,         sinh,         UNARY,      FLOATING, "sinh") \
  X(COSH,         cosh,         UNARY,      FLOATING, "cosh") \
  X(ASIN,         asin,         UNARY,      FLOATING, "asin") \
  X(ACOS,         acos,         UNARY,      FLOATING, "acos") \
  X(ATAN,         atan,         UNARY,      FLOATING, "atan") \
  X(ASINH,        asinh,        UNARY,      FLOATING, "asinh") \
  X(ACOSH,        acosh,        UNARY,      FLOATING, "acosh") \
  X(ATANH,        atanh,        UNARY,      FLOATING, "atanh") \
  X(ATAN2,        atan2,        BINARY,     FLOATING, "atan2")

// In complex.inc.
#define TENSA_COMPLEX_OPS(X) \
  X(REAL,         real_part,    PART,       COMMON,   "real") \
  X(IMAG,         imag_part,    PART,       COMMON,   "imag") \
  X(COMPLEX,      from_parts,   PAIR,       FLOATING, "complex")

// In random.inc, on uint64.
#define TENSA_RANDOM_OPS(X) \
  X(RANDOM,       random_below, TERNARY,    COMMON,   NULL)

// In wide.inc, on uint64.
#define TENSA_WIDE_OPS(X) \
  X(WIDE_ADD,          wide_add,          TERNARY, COMMON, NULL) \
  X(WIDE_SUBTRACT,     wide_subtract,     TERNARY, COMMON, NULL) \
  X(WIDE_MULTIPLY,     wide_multiply,     TERNARY, COMMON, NULL) \
  X(WIDE_DIVIDE,       wide_divide,       TERNARY, COMMON, NULL) \
  X(WIDE_FLOOR_DIVIDE, wide_floor_divide, TERNARY, COMMON, NULL) \
  X(WIDE_MODULO,       wide_modulo,       TERNARY, COMMON, NULL)

// Written in terms of the others, in core/plan/lowering.c.
#define TENSA_COMPOSED_OPS(X) \
  X(SIGMOID,      sigmoid,      UNARY,      FLOATING, "sigmoid") \
  X(SQUARE,       square,       UNARY,      COMMON,   "square") \
  X(RECIPROCAL,   reciprocal,   UNARY,      FLOATING, "reciprocal") \
  X(HYPOT,        hypot,        BINARY,     FLOATING, "hypot") \
  X(LOGADDEXP,    logaddexp,    BINARY,     FLOATING, "logaddexp") \
  X(NEXTAFTER,    nextafter,    BINARY,     FLOATING, "nextafter") \
  X(SIGNBIT,      signbit,      TEST,       FLOATING, "signbit") \
  X(ANGLE,        angle,        PART,       FLOATING, "angle") \
  X(CLAMP,        clamp,        TERNARY,    COMMON,   "clamp") \
  X(CONJ,         conj,         UNARY,      COMMON,   "conj")

#define TENSA_OPS(X) \
  TENSA_NUMBER_OPS(X) TENSA_REAL_OPS(X) TENSA_INTEGER_OPS(X) TENSA_FLOAT_OPS(X) \
  TENSA_LIBRARY_OPS(X) TENSA_COMPLEX_OPS(X) TENSA_RANDOM_OPS(X) TENSA_WIDE_OPS(X) \
  TENSA_COMPOSED_OPS(X)

// clang-format on

#define TENSA_OP_ENUMERATOR(id, ...) TENSA_OP_##id,
typedef enum { TENSA_OPS(TENSA_OP_ENUMERATOR) TENSA_OP_COUNT } tensa_op;

typedef enum {
  TENSA_FORM_UNARY,      // T -> T
  TENSA_FORM_BINARY,     // T, T -> T
  TENSA_FORM_TERNARY,    // T, T, T -> T
  TENSA_FORM_TEST,       // T -> bool
  TENSA_FORM_COMPARISON, // T, T -> bool
  TENSA_FORM_SELECTION,  // bool, T, T -> T
  TENSA_FORM_SHORTENING, // T -> float32
  TENSA_FORM_PART,       // complex -> real
  TENSA_FORM_PAIR,       // real, real -> complex
} tensa_form;

// What happens to the operands' common dtype.
typedef enum {
  TENSA_PROMOTE_COMMON,   // nothing
  TENSA_PROMOTE_NUMERIC,  // bool becomes int8, as in NumPy
  TENSA_PROMOTE_FLOATING, // bool and integers become float32
} tensa_promotion;

typedef struct {
  const char *formula;
  const char *spelling;
  tensa_form form;
  tensa_promotion promotion;
  int arity;
} tensa_op_traits;

extern const tensa_op_traits tensa_ops[TENSA_OP_COUNT];

#pragma GCC visibility pop
#endif
