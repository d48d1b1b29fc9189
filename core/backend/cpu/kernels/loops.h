// Wraps a formula in a loop, for each form of operation. T and F are as in core/formulas.
#ifndef TENSA_BACKEND_CPU_KERNELS_LOOPS_H
#define TENSA_BACKEND_CPU_KERNELS_LOOPS_H

#include "backend/cpu/kernels/kernels.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// clang-format off

#define LOOP1(name, Out, A, formula) \
  static void name(void *out, const void *const *in, int64_t count) { \
    const A *a = in[0]; \
    EACH_ELEMENT ((Out *)out)[i] = formula(a[i]); \
  }

#define LOOP2(name, Out, A, formula) \
  static void name(void *out, const void *const *in, int64_t count) { \
    const A *a = in[0], *b = in[1]; \
    EACH_ELEMENT ((Out *)out)[i] = formula(a[i], b[i]); \
  }

#define LOOP3(name, First, formula) \
  static void name(void *out, const void *const *in, int64_t count) { \
    const First *a = in[0]; \
    const T *b = in[1], *c = in[2]; \
    EACH_ELEMENT ((T *)out)[i] = formula(a[i], b[i], c[i]); \
  }

#define LOOP8(name, Out, f) LOOP8_OF(name, Out, f, )

// Folds g of each operand.
#define LOOP8_OF(name, Out, f, g) \
  static void name(void *out, const void *const *in, int64_t count) { \
    const T *a = in[0], *b = in[1], *c = in[2], *d = in[3], \
            *w = in[4], *x = in[5], *y = in[6], *z = in[7]; \
    EACH_ELEMENT ((Out *)out)[i] = \
        f(f(f(g(a[i]), g(b[i])), f(g(c[i]), g(d[i]))), \
          f(f(g(w[i]), g(x[i])), f(g(y[i]), g(z[i])))); \
  }

// The second operand is a single element.
#define LOOP_WITH_ONE(name, formula) \
  static void name(void *out, const void *const *in, int64_t count) { \
    const T *a = in[0], b = *(const T *)in[1]; \
    EACH_ELEMENT ((T *)out)[i] = formula(a[i], b); \
  }

#define LOOP_LINE(name, formula) \
  static void name(void *out, const void *const *in, int64_t count) { \
    *(T *)out = F(fold_line)(in[0], count, formula); \
  }

#define UNARY_LOOP(name, formula)      LOOP1(name, T, T, formula)
#define TEST_LOOP(name, formula)       LOOP1(name, uint8_t, T, formula)
#define SHORTENING_LOOP(name, formula) LOOP1(name, float, T, formula)
#define PART_LOOP(name, formula)       LOOP1(name, PART, T, formula)
#define BINARY_LOOP(name, formula)     LOOP2(name, T, T, formula)
#define COMPARISON_LOOP(name, formula) LOOP2(name, uint8_t, T, formula)
#define PAIR_LOOP(name, formula)       LOOP2(name, T, PART, formula)
#define TERNARY_LOOP(name, formula)    LOOP3(name, T, formula)
#define SELECTION_LOOP(name, formula)  LOOP3(name, uint8_t, formula)

// For the rows of the op table.
#define DEFINE_KERNEL(id, formula, form, ...) form##_LOOP(F(formula##_kernel), F(formula))
#define INSTALL_KERNEL(id, formula, ...) table->apply[TENSA_OP_##id][ID] = F(formula##_kernel);

#define DEFINE_WITH_ONE(id, formula) LOOP_WITH_ONE(F(formula##_one), F(formula))
#define INSTALL_WITH_ONE(id, formula) table->apply_one[TENSA_OP_##id][ID] = F(formula##_one);

#define NUMBER_FOLDS(X) X(ADD, add) X(MULTIPLY, multiply)
#define REAL_FOLDS(X) NUMBER_FOLDS(X) X(MINIMUM, minimum) X(MAXIMUM, maximum)
#define DEFINE_FOLD(id, formula) LOOP8(F(formula##_eight), T, F(formula))
#define INSTALL_FOLD(id, formula) table->fold_eight[TENSA_OP_##id][ID] = F(formula##_eight);

#define FLOAT_LINE_FOLDS(X) \
  X(ADD, add) X(MINIMUM, least) X(MAXIMUM, greatest) X(FMIN, least_number) X(FMAX, greatest_number)
#define FLOAT_FOLDS(X) FLOAT_LINE_FOLDS(X) X(MULTIPLY, multiply)
#define DEFINE_LINE_FOLD(id, formula) LOOP_LINE(F(formula##_line), F(formula))
#define INSTALL_LINE_FOLD(id, formula) table->fold_line[TENSA_OP_##id][ID] = F(formula##_line);

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#endif
