// Matrix products of small integers, which are exact in any order.
#include "tensa/matmul.h"

#include <complex.h>
#include <math.h>

#include "families.h"

static tensa_shape matrices(int64_t batch, int64_t rows, int64_t columns) {
  return batch > 0 ? (tensa_shape){3, {batch, rows, columns}} : (tensa_shape){2, {rows, columns}};
}

// A row-major complex128 copy, with the matrix repeated if it has no batch of its own.
static tensa_tensor spelled_out(const tensa_tensor *view, tensa_shape shape) {
  tensa_tensor wide = broadcast(view, &shape);
  return naive_cast(&wide, TENSA_COMPLEX128, false);
}

static int64_t any_side(int64_t budget) {
  int64_t longest = (int64_t)pow((double)budget, 0.42) + 1;
  return one_in(5) ? between(1, 4) : between(longest / 4 + 1, longest);
}

void check_matmul(int64_t budget) {
  static const tensa_dtype dtypes[] = {TENSA_FLOAT32,   TENSA_FLOAT32,    TENSA_FLOAT32,
                                       TENSA_FLOAT64,   TENSA_FLOAT16,    TENSA_BFLOAT16,
                                       TENSA_COMPLEX64, TENSA_COMPLEX128, TENSA_UINT8,
                                       TENSA_INT32,     TENSA_INT64};
  tensa_dtype dtype = ONE_OF(dtypes);
  int64_t rows = any_side(budget), depth = any_side(budget), columns = any_side(budget);
  int64_t batch = one_in(3) ? between(1, 5) : 0, unbatched = between(0, 3);
  tensa_shape left_shape = matrices(unbatched == 0 ? 0 : batch, rows, depth);
  tensa_shape right_shape = matrices(unbatched == 1 ? 0 : batch, depth, columns);
  TENSA_SCOPED tensa_tensor left = any_view(&left_shape, dtype, SMALL_INTEGERS, NULL);
  TENSA_SCOPED tensa_tensor right = any_view(&right_shape, dtype, SMALL_INTEGERS, NULL);
  note_view("left", &left);
  note_view("right", &right);
  TENSA_SCOPED tensa_tensor result = {0};
  require(tensa_matmul(&left, &right, &result));
  tensa_shape shape = matrices(batch, rows, columns);
  expect_form(&result, &shape, dtype);

  TENSA_SCOPED tensa_tensor left_copy = spelled_out(&left, matrices(batch, rows, depth));
  TENSA_SCOPED tensa_tensor right_copy = spelled_out(&right, matrices(batch, depth, columns));
  const double complex *a = tensa_host_data(&left_copy), *b = tensa_host_data(&right_copy);
  for (int64_t i = 0, count = count_of(&result); i < count; i++) {
    int64_t row = i / columns, column = row / rows * depth * columns + i % columns;
    double complex total = 0;
    for (int64_t k = 0; k < depth; k++) total += a[row * depth + k] * b[column + k * columns];
    number wanted = {creal(total), cimag(total), kind_of(dtype) == TENSA_KIND_INTEGER};
    // The sign of a zero depends on the order of the sum.
    number got = number_at(&result, i);
    if (got.real != wanted.real || got.imag != wanted.imag) expect_exactly(&result, i, wanted);
  }
}
