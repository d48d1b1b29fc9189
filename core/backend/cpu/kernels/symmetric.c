// The product of a symmetric matrix and a vector, for part of the matrix.
#include "backend/cpu/kernels/kernels.h"
#include "formulas/suffix.h"

static void multiply_both_ways(double *restrict y, const double *restrict x, const double *a,
                               int64_t leading, int64_t column, int64_t first_row,
                               int64_t end_row) {
  const double *a0 = a + column * leading, *a1 = a0 + leading, *a2 = a1 + leading,
               *a3 = a2 + leading;
  double x0 = x[column], x1 = x[column + 1], x2 = x[column + 2], x3 = x[column + 3];
  double y0 = 0, y1 = 0, y2 = 0, y3 = 0;
#pragma omp simd reduction(+ : y0, y1, y2, y3)
  for (int64_t row = first_row; row < end_row; row++) {
    y[row] += (a0[row] * x0 + a1[row] * x1) + (a2[row] * x2 + a3[row] * x3);
    y0 += a0[row] * x[row];
    y1 += a1[row] * x[row];
    y2 += a2[row] * x[row];
    y3 += a3[row] * x[row];
  }
  y[column] += y0;
  y[column + 1] += y1;
  y[column + 2] += y2;
  y[column + 3] += y3;
}

void SUFFIXED(install_symmetric, INSTRUCTION_SET)(kernel_table *table) {
  table->multiply_both_ways = multiply_both_ways;
}
