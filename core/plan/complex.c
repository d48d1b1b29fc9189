// Complex operations in terms of real ones, so that every backend rounds them alike.
#include <math.h>

#include "plan/lowering.h"

typedef struct {
  step_id re, im;
} parts;

// These keep the formulas readable. `e` is the expression being built.
#define APPLY1(op, a) emit_unary(e, TENSA_OP_##op, a)
#define APPLY2(op, a, b) emit_binary(e, TENSA_OP_##op, a, b)
#define WITH(op, a, constant) emit_with(e, TENSA_OP_##op, a, constant)

static parts split(tensa_expression *e, step_id z) {
  step_id re = APPLY1(REAL, z);
  return (parts){re, APPLY1(IMAG, z)};
}

static step_id join(tensa_expression *e, parts z) { return APPLY2(COMPLEX, z.re, z.im); }

// An even power of two that brings the squares of z's parts into range. Scaling by it is exact.
static step_id scale_for(tensa_expression *e, parts z) {
  double far = dtype_of(e, z.re) == TENSA_FLOAT32 ? 0x1p50 : 0x1p400, shift = far * far / 0x1p10;
  step_id largest = APPLY2(MAXIMUM, APPLY1(ABS, z.re), APPLY1(ABS, z.im));
  step_id scale = emit_where(e, WITH(GT, largest, far), emit_real(e, largest, 1 / shift),
                             emit_real(e, largest, 1));
  return emit_where(e, WITH(LT, largest, 1 / far), emit_real(e, largest, shift), scale);
}

static parts times(tensa_expression *e, parts z, step_id factor) {
  return (parts){APPLY2(MULTIPLY, z.re, factor), APPLY2(MULTIPLY, z.im, factor)};
}

// |z| times `scale`.
static step_id scaled_modulus(tensa_expression *e, parts z, step_id scale) {
  parts w = times(e, z, scale);
  step_id sum = APPLY2(ADD, APPLY2(MULTIPLY, w.re, w.re), APPLY2(MULTIPLY, w.im, w.im));
  step_id infinite = APPLY2(OR, APPLY1(ISINF, z.re), APPLY1(ISINF, z.im));
  return emit_where(e, infinite, emit_real(e, sum, INFINITY), APPLY1(SQRT, sum));
}

static step_id modulus(tensa_expression *e, parts z) {
  step_id scale = scale_for(e, z);
  return APPLY2(DIVIDE, scaled_modulus(e, z, scale), scale);
}

step_id emit_hypot(tensa_expression *e, step_id a, step_id b) { return modulus(e, (parts){a, b}); }

// Smith's method: dividing through by the larger part of the divisor avoids squaring it. Operands
// at either end of the range are first scaled alike, so that the sums keep their digits too.
static parts quotient(tensa_expression *e, parts a, parts b) {
  double far = dtype_of(e, a.re) == TENSA_FLOAT32 ? 0x1p127 : 0x1p1023, shift = 0x1p60;
  step_id largest = APPLY2(MAXIMUM, APPLY2(MAXIMUM, APPLY1(ABS, a.re), APPLY1(ABS, a.im)),
                           APPLY2(MAXIMUM, APPLY1(ABS, b.re), APPLY1(ABS, b.im)));
  step_id scale =
      emit_where(e, WITH(GE, largest, far), emit_real(e, largest, 0.5), emit_real(e, largest, 1));
  scale = emit_where(e, WITH(LT, largest, shift / far), emit_real(e, largest, shift), scale);
  a = times(e, a, scale);
  b = times(e, b, scale);
  step_id wide = APPLY2(GE, APPLY1(ABS, b.re), APPLY1(ABS, b.im));
  step_id major = emit_where(e, wide, b.re, b.im), minor = emit_where(e, wide, b.im, b.re);
  step_id ratio =
      emit_where(e, WITH(EQ, minor, 0), emit_real(e, minor, 0), APPLY2(DIVIDE, minor, major));
  step_id divisor = APPLY2(ADD, major, APPLY2(MULTIPLY, minor, ratio));
  step_id scaled_re = APPLY2(MULTIPLY, a.re, ratio), scaled_im = APPLY2(MULTIPLY, a.im, ratio);
  step_id re = emit_where(e, wide, APPLY2(ADD, a.re, scaled_im), APPLY2(ADD, scaled_re, a.im));
  step_id im =
      emit_where(e, wide, APPLY2(SUBTRACT, a.im, scaled_re), APPLY2(SUBTRACT, scaled_im, a.re));
  return (parts){APPLY2(DIVIDE, re, divisor), APPLY2(DIVIDE, im, divisor)};
}

// growth * factor. Where growth has overflowed, the product may not have, and is taken as
// share * factor * root^2. A zero factor stays zero.
static step_id grow(tensa_expression *e, step_id growth, step_id factor, step_id root,
                    double share) {
  step_id slowly = APPLY2(MULTIPLY, APPLY2(MULTIPLY, factor, WITH(MULTIPLY, root, share)), root);
  slowly = emit_where(e, WITH(EQ, factor, 0), factor, slowly);
  return emit_where(e, APPLY1(ISINF, growth), slowly, APPLY2(MULTIPLY, growth, factor));
}

static parts exponential(tensa_expression *e, parts z) {
  step_id growth = APPLY1(EXP, z.re), root = APPLY1(EXP, WITH(MULTIPLY, z.re, 0.5));
  return (parts){grow(e, growth, APPLY1(COS, z.im), root, 1),
                 grow(e, growth, APPLY1(SIN, z.im), root, 1)};
}

// (even * cosh y, odd * sinh y), which is the form of both the sine and the cosine.
static parts hyperbolic_pair(tensa_expression *e, step_id even, step_id odd, step_id y) {
  step_id size = APPLY1(ABS, y), root = APPLY1(EXP, WITH(MULTIPLY, size, 0.5));
  odd = APPLY2(MULTIPLY, odd, APPLY2(COPYSIGN, emit_real(e, y, 1), y));
  return (parts){grow(e, APPLY1(COSH, size), even, root, 0.5),
                 grow(e, APPLY1(SINH, size), odd, root, 0.5)};
}

// A result and what its rounding lost.
typedef struct {
  step_id value, error;
} unrounded;

// Knuth's two-sum.
static unrounded exact_sum(tensa_expression *e, step_id a, step_id b) {
  step_id sum = APPLY2(ADD, a, b), b_part = APPLY2(SUBTRACT, sum, a);
  step_id a_error = APPLY2(SUBTRACT, a, APPLY2(SUBTRACT, sum, b_part));
  return (unrounded){sum, APPLY2(ADD, a_error, APPLY2(SUBTRACT, b, b_part))};
}

// Dekker's product: the products of halves of the digits are exact.
static unrounded exact_square(tensa_expression *e, step_id a) {
  step_id spread = WITH(MULTIPLY, a, dtype_of(e, a) == TENSA_FLOAT32 ? 0x1p12 + 1 : 0x1p27 + 1);
  step_id high = APPLY2(SUBTRACT, spread, APPLY2(SUBTRACT, spread, a));
  step_id low = APPLY2(SUBTRACT, a, high), square = APPLY2(MULTIPLY, a, a);
  step_id error = APPLY2(SUBTRACT, APPLY2(MULTIPLY, high, high), square);
  error = APPLY2(ADD, error, APPLY2(MULTIPLY, APPLY2(ADD, high, high), low));
  return (unrounded){square, APPLY2(ADD, error, APPLY2(MULTIPLY, low, low))};
}

// Near the unit circle, log |z| is as small as the rounding of |z|. There it is taken from
// |z|^2 - 1, with every rounding error carried along.
static step_id log_modulus(tensa_expression *e, parts z) {
  unrounded x = exact_square(e, z.re), y = exact_square(e, z.im);
  unrounded sum = exact_sum(e, x.value, y.value), errors = exact_sum(e, x.error, y.error);
  unrounded middle = exact_sum(e, sum.error, errors.value);
  step_id excess = APPLY2(ADD, WITH(SUBTRACT, sum.value, 1), middle.value);
  excess = APPLY2(ADD, excess, APPLY2(ADD, middle.error, errors.error));
  step_id near = WITH(MULTIPLY, APPLY1(LOG1P, excess), 0.5), scale = scale_for(e, z);
  step_id far = APPLY2(SUBTRACT, APPLY1(LOG, scaled_modulus(e, z, scale)), APPLY1(LOG, scale));
  return emit_where(e, APPLY2(AND, WITH(GE, sum.value, 0.5), WITH(LE, sum.value, 2)), near, far);
}

static parts logarithm(tensa_expression *e, parts z) {
  return (parts){log_modulus(e, z), APPLY2(ATAN2, z.im, z.re)};
}

// The larger part comes from a sum and the smaller from a quotient, so nothing cancels.
static parts square_root(tensa_expression *e, parts z) {
  step_id scale = scale_for(e, z), size = APPLY2(MULTIPLY, APPLY1(ABS, z.re), scale);
  step_id major = APPLY1(SQRT, WITH(MULTIPLY, APPLY2(ADD, size, scaled_modulus(e, z, scale)), 0.5));
  major = APPLY2(DIVIDE, major, APPLY1(SQRT, scale));
  step_id minor = APPLY2(DIVIDE, APPLY1(ABS, z.im), APPLY2(ADD, major, major));
  minor = emit_where(e, APPLY2(OR, WITH(EQ, major, 0), APPLY1(ISINF, z.im)), major, minor);
  step_id right = WITH(GE, z.re, 0);
  return (parts){emit_where(e, right, major, minor),
                 APPLY2(COPYSIGN, emit_where(e, right, minor, major), z.im)};
}

static step_id power(tensa_expression *e, step_id base, step_id exponent) {
  parts z = split(e, base), w = split(e, exponent);
  step_id result =
      join(e, exponential(e, split(e, APPLY2(MULTIPLY, exponent, join(e, logarithm(e, z))))));
  step_id zero_base = APPLY2(AND, WITH(EQ, z.re, 0), WITH(EQ, z.im, 0));
  step_id is_real = WITH(EQ, w.im, 0);
  result = emit_where(e, APPLY2(AND, zero_base, WITH(GT, w.re, 0)), emit_real(e, base, 0), result);
  result =
      emit_where(e, APPLY2(AND, is_real, WITH(EQ, w.re, 2)), APPLY2(MULTIPLY, base, base), result);
  return emit_where(e, APPLY2(AND, is_real, WITH(EQ, w.re, 0)), emit_real(e, base, 1), result);
}

// Kahan's form. Far from the imaginary axis the result is 1 or -1, and sinh would overflow.
static parts hyperbolic_tangent(tensa_expression *e, parts z) {
  step_id tangent = APPLY1(TAN, z.im), secant2 = WITH(ADD, APPLY2(MULTIPLY, tangent, tangent), 1);
  step_id x = WITH(MAXIMUM, WITH(MINIMUM, z.re, 22), -22), sinh_x = APPLY1(SINH, x);
  step_id weighted = APPLY2(MULTIPLY, secant2, sinh_x);
  step_id divisor = WITH(ADD, APPLY2(MULTIPLY, weighted, sinh_x), 1);
  step_id far = APPLY2(NE, x, z.re);
  step_id re = APPLY2(DIVIDE, APPLY2(MULTIPLY, weighted, APPLY1(COSH, x)), divisor);
  return (parts){emit_where(e, far, APPLY1(SIGN, x), re),
                 emit_where(e, far, WITH(MULTIPLY, tangent, 0), APPLY2(DIVIDE, tangent, divisor))};
}

static parts scaled(tensa_expression *e, parts z, double factor) {
  return (parts){WITH(MULTIPLY, z.re, factor), WITH(MULTIPLY, z.im, factor)};
}

// An odd function turns into its hyperbolic twin, and back, by swapping parts before and after.
static parts swapped(parts z) { return (parts){z.im, z.re}; }

static parts sine(tensa_expression *e, parts z) {
  return hyperbolic_pair(e, APPLY1(SIN, z.re), APPLY1(COS, z.re), z.im);
}

static parts cosine(tensa_expression *e, parts z) {
  return hyperbolic_pair(e, APPLY1(COS, z.re), APPLY1(NEGATE, APPLY1(SIN, z.re)), z.im);
}

// asin or acos in Kahan's form, from the roots of 1 - z and 1 + z. Zeros keep their signs, which
// choose the side of a branch cut.
static parts inverse_sine(tensa_expression *e, parts z, bool is_cosine) {
  parts a = square_root(e, (parts){WITH(ADD, APPLY1(NEGATE, z.re), 1), APPLY1(NEGATE, z.im)});
  parts b = square_root(e, (parts){WITH(ADD, z.re, 1), z.im});
  step_id im =
      APPLY1(ASINH, APPLY2(SUBTRACT, APPLY2(MULTIPLY, a.re, b.im), APPLY2(MULTIPLY, a.im, b.re)));
  if (is_cosine) return (parts){WITH(MULTIPLY, APPLY2(ATAN2, a.re, b.re), 2), APPLY1(NEGATE, im)};
  step_id run = APPLY2(SUBTRACT, APPLY2(MULTIPLY, a.re, b.re), APPLY2(MULTIPLY, a.im, b.im));
  return (parts){APPLY2(ATAN2, z.re, run), im};
}

// Half of log(1 + z) - log(1 - z), worked out to the right of the imaginary axis and mirrored.
static parts inverse_hyperbolic_tangent(tensa_expression *e, parts z) {
  step_id x = APPLY1(ABS, z.re), gap = WITH(ADD, APPLY1(NEGATE, x), 1);
  step_id size = modulus(e, (parts){gap, z.im});
  step_id re = APPLY1(LOG1P, APPLY2(DIVIDE, WITH(MULTIPLY, APPLY2(DIVIDE, x, size), 4), size));
  step_id im = APPLY2(ADD, APPLY2(ATAN2, z.im, WITH(ADD, x, 1)), APPLY2(ATAN2, z.im, gap));
  return (parts){APPLY2(COPYSIGN, WITH(MULTIPLY, re, 0.25), z.re), WITH(MULTIPLY, im, 0.5)};
}

static bool lower_function(tensa_expression *e, tensa_op op, parts z, parts *out) {
  switch (op) {
    case TENSA_OP_NEGATE: *out = (parts){APPLY1(NEGATE, z.re), APPLY1(NEGATE, z.im)}; break;
    case TENSA_OP_CONJ: *out = (parts){z.re, APPLY1(NEGATE, z.im)}; break;
    case TENSA_OP_ROUND: *out = (parts){APPLY1(ROUND, z.re), APPLY1(ROUND, z.im)}; break;
    case TENSA_OP_SQRT: *out = square_root(e, z); break;
    case TENSA_OP_EXP: *out = exponential(e, z); break;
    case TENSA_OP_LOG: *out = logarithm(e, z); break;
    case TENSA_OP_LOG2: *out = scaled(e, logarithm(e, z), M_LOG2E); break;
    case TENSA_OP_LOG10: *out = scaled(e, logarithm(e, z), M_LOG10E); break;
    case TENSA_OP_TANH: *out = hyperbolic_tangent(e, z); break;
    case TENSA_OP_TAN: *out = swapped(hyperbolic_tangent(e, swapped(z))); break;
    case TENSA_OP_SIN: *out = sine(e, z); break;
    case TENSA_OP_SINH: *out = swapped(sine(e, swapped(z))); break;
    case TENSA_OP_COS: *out = cosine(e, z); break;
    case TENSA_OP_COSH: *out = cosine(e, (parts){APPLY1(NEGATE, z.im), z.re}); break;
    case TENSA_OP_ASIN: *out = inverse_sine(e, z, false); break;
    case TENSA_OP_ASINH: *out = swapped(inverse_sine(e, swapped(z), false)); break;
    case TENSA_OP_ACOS: *out = inverse_sine(e, z, true); break;
    case TENSA_OP_ACOSH:
      *out = inverse_sine(e, z, true);
      *out = (parts){APPLY1(ABS, out->im), APPLY2(COPYSIGN, out->re, z.im)};
      break;
    case TENSA_OP_ATANH: *out = inverse_hyperbolic_tangent(e, z); break;
    case TENSA_OP_ATAN: *out = swapped(inverse_hyperbolic_tangent(e, swapped(z))); break;
    case TENSA_OP_RECIPROCAL:
      *out = quotient(e, (parts){emit_real(e, z.re, 1), emit_real(e, z.re, 0)}, z);
      break;
    default: return false;
  }
  return true;
}

bool lower_complex_op(tensa_expression *e, tensa_op op, const step_id *arguments, step_id *out) {
  parts z = split(e, arguments[0]);
  parts w = tensa_ops[op].arity == 2 ? split(e, arguments[1]) : z;
  switch (op) {
    case TENSA_OP_REAL: *out = z.re; break;
    case TENSA_OP_IMAG: *out = z.im; break;
    case TENSA_OP_ABS: *out = modulus(e, z); break;
    case TENSA_OP_ANGLE: *out = APPLY2(ATAN2, z.im, z.re); break;
    case TENSA_OP_EQ: *out = APPLY2(AND, APPLY2(EQ, z.re, w.re), APPLY2(EQ, z.im, w.im)); break;
    case TENSA_OP_NE: *out = APPLY2(OR, APPLY2(NE, z.re, w.re), APPLY2(NE, z.im, w.im)); break;
    case TENSA_OP_ISNAN:
    case TENSA_OP_ISINF: *out = APPLY2(OR, emit_unary(e, op, z.re), emit_unary(e, op, z.im)); break;
    case TENSA_OP_ISFINITE:
      *out = APPLY2(AND, emit_unary(e, op, z.re), emit_unary(e, op, z.im));
      break;
    case TENSA_OP_DIVIDE: *out = join(e, quotient(e, z, w)); break;
    case TENSA_OP_POWER: *out = power(e, arguments[0], arguments[1]); break;
    default:
      if (!lower_function(e, op, z, &w)) return false;
      *out = join(e, w);
  }
  return true;
}
