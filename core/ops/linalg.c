// The shapes of LAPACK's arguments and results.
#include "tensa/linalg.h"

#include <inttypes.h>

#include "backend/cpu/lapack/lapack.h"
#include "base/integers.h"
#include "ops/promotion.h"
#include "tensa/arithmetic.h"
#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensor/layout.h"

// LAPACK counts its work space, a few times a matrix's size, in an int.
enum { MOST_ELEMENTS = 1 << 28 };

typedef struct {
  tensa_dtype dtype; // bool where there is no result
  int64_t rows, columns;
} matrix_form;

static int64_t side_of(const tensa_tensor *matrices, int from_end) {
  return matrices->shape.size[matrices->shape.ndim - from_end];
}

static tensa_status check_matrices(const tensa_tensor *matrices, const char *what,
                                   tensa_shape *batch, tensa_dtype *dtype) {
  if (tensa_device_of(matrices) != tensa_cpu())
    return TENSA_REJECT("runs only on the CPU, but %s is on %s; move it with to \"cpu\"", what,
                        tensa_device_id(tensa_device_of(matrices)));
  TENSA_TRY(check_arithmetic(matrices->dtype));
  if (matrices->shape.ndim < 2) return TENSA_REJECT("%s must have 2 or more axes", what);
  if (tensa_dtypes[matrices->dtype].kind == TENSA_KIND_COMPLEX) *dtype = TENSA_COMPLEX128;
  tensa_shape leading = matrices->shape;
  leading.ndim -= 2;
  return tensa_broadcast_shapes(batch, &leading);
}

// LAPACK may print, or never finish, when it meets such a value.
static tensa_status check_finite(const tensa_tensor *matrices, const char *what) {
  TENSA_SCOPED tensa_tensor flags = {0}, all = {0};
  tensa_scalar is_finite;
  TENSA_TRY(
      tensa_apply(TENSA_OP_ISFINITE, (tensa_operand[]){tensa_tensor_operand(matrices)}, &flags));
  TENSA_TRY(tensa_reduce(&flags, &(tensa_reduction){.reducer = TENSA_ALL}, &all));
  TENSA_TRY(tensa_get(&all, all.offset, &is_finite));
  return is_finite.integer ? TENSA_OK
                           : TENSA_REJECT("%s is not finite: it has a NaN or an infinity", what);
}

// Fills in the results after the first, which is the matrix's own form.
static void describe_results(const tensa_factoring *factoring, matrix_form *forms) {
  tensa_dtype dtype = forms[0].dtype;
  int64_t rows = forms[0].rows, columns = forms[0].columns, least = smaller(rows, columns);
  int64_t sides = factoring->right_side ? side_of(factoring->right_side, 1) : 0;
  bool is_full = factoring->vectors == TENSA_FULL_VECTORS;
  int64_t vectors = factoring->vectors == TENSA_NO_VECTORS ? 0 : least;
  const matrix_form exchanges = {TENSA_INT32, rows, 1}, spectrum = {TENSA_FLOAT64, least, 1};
  switch (factoring->routine) {
    case TENSA_LU: forms[1] = exchanges; break;
    case TENSA_SOLVE:
      forms[1] = (matrix_form){dtype, rows, sides};
      forms[2] = exchanges;
      break;
    case TENSA_CHOLESKY: break;
    case TENSA_EIGH: forms[1] = spectrum; break;
    case TENSA_QR:
      forms[1] = (matrix_form){dtype, rows, is_full ? rows : vectors};
      forms[2] = (matrix_form){dtype, least, 1};
      break;
    case TENSA_SVD:
      forms[1] = (matrix_form){dtype, rows, is_full ? rows : vectors};
      forms[2] = spectrum;
      forms[3] = (matrix_form){dtype, is_full ? columns : vectors, columns};
      break;
    case TENSA_LSTSQ:
      forms[1] = (matrix_form){dtype, larger(rows, columns), sides};
      forms[2] = spectrum;
      forms[3] = (matrix_form){TENSA_INT32, 1, 1};
  }
}

static tensa_status make_result(const tensa_shape *batch, matrix_form form, bool is_zeroed,
                                tensa_tensor *out) {
  if (larger(form.rows, 1) > MOST_ELEMENTS / larger(form.columns, 1))
    return TENSA_REJECT("a matrix of %" PRId64 " by %" PRId64 " is past the limit of %d elements",
                        form.rows, form.columns, MOST_ELEMENTS);
  tensa_shape shape = *batch;
  shape.size[shape.ndim++] = form.columns;
  shape.size[shape.ndim++] = form.rows;
  TENSA_TRY(tensa_check_shape(&shape));
  // With the column to spare that lapack_run asks for, unless the size is past any memory anyway.
  int64_t count = tensa_element_count(&shape);
  int64_t spare = form.dtype == TENSA_COMPLEX128 && count > 0 ? form.rows : 0;
  tensa_shape flat = {1, {count + smaller(spare, INT64_MAX - count)}};
  TENSA_TRY(is_zeroed ? tensa_full(&flat, tensa_integer(0), form.dtype, tensa_cpu(), out)
                      : tensa_empty(&flat, form.dtype, tensa_cpu(), out));
  layout_row_major(out, &shape);
  return tensa_transpose(out, -2, -1, TENSA_FROM_ZERO);
}

// For a matrix with no elements, any basis will do.
static tensa_status make_identity(const tensa_tensor *matrices) {
  tensa_tensor diagonal = *matrices;
  TENSA_TRY(tensa_diagonal(&diagonal, &(tensa_axes){TENSA_FROM_ZERO, 2, {-2, -1}}));
  return tensa_fill(&diagonal, tensa_integer(1));
}

tensa_status tensa_factor(const tensa_tensor *matrices, const tensa_factoring *factoring,
                          tensa_tensor *const out[TENSA_MOST_FACTORS]) {
  const tensa_tensor *right = factoring->right_side;
  tensa_routine routine = factoring->routine;
  tensa_shape batch = {0};
  tensa_dtype dtype = TENSA_FLOAT64;
  TENSA_TRY(check_matrices(matrices, "the matrix", &batch, &dtype));
  if (right) TENSA_TRY(check_matrices(right, "the right-hand side", &batch, &dtype));
  int64_t rows = side_of(matrices, 2), columns = side_of(matrices, 1);
  if (routine <= TENSA_EIGH && rows != columns)
    return TENSA_REJECT("the matrix must be square, got shape %s",
                        tensa_shape_text(&matrices->shape).text);
  if (right && side_of(right, 2) != rows)
    return TENSA_REJECT("the matrix has %" PRId64 " rows, but the right-hand side has %" PRId64,
                        rows, side_of(right, 2));
  matrix_form forms[TENSA_MOST_FACTORS] = {{dtype, rows, columns}};
  describe_results(factoring, forms);
  bool is_empty = rows == 0 || columns == 0 || tensa_element_count(&batch) == 0 ||
                  (routine == TENSA_SOLVE && forms[1].columns == 0);
  for (int i = 0; i < TENSA_MOST_FACTORS && forms[i].dtype != TENSA_BOOL; i++)
    TENSA_TRY(make_result(&batch, forms[i], is_empty || (routine == TENSA_LSTSQ && i > 0), out[i]));
  TENSA_TRY(check_finite(matrices, "the matrix"));
  TENSA_TRY(tensa_assign(out[0], matrices));
  if (right) {
    tensa_tensor top = *out[1];
    tensa_narrow(&top, batch.ndim, 0, rows);
    TENSA_TRY(check_finite(right, "the right-hand side"));
    TENSA_TRY(tensa_assign(&top, right));
  }
  if (!is_empty) return lapack_run(factoring, tensa_element_count(&batch), out);
  if (routine == TENSA_QR || routine == TENSA_SVD) TENSA_TRY(make_identity(out[1]));
  return routine == TENSA_SVD ? make_identity(out[3]) : TENSA_OK;
}
