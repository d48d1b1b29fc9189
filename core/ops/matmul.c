#include "tensa/matmul.h"

#include "backend/backend.h"
#include "backend/run.h"
#include "base/integers.h"
#include "ops/promotion.h"
#include "tensa/copy.h"
#include "tensa/create.h"
#include "tensor/layout.h"

static tensa_tensor batch_axes_of(const tensa_tensor *matrices) {
  tensa_tensor batches = *matrices;
  batches.shape.ndim -= 2;
  return batches;
}

static int64_t rows_of(const tensa_tensor *matrices) {
  return matrices->shape.size[matrices->shape.ndim - 2];
}
static int64_t columns_of(const tensa_tensor *matrices) {
  return matrices->shape.size[matrices->shape.ndim - 1];
}

// BLAS reads matrices that are contiguous along either axis.
static bool describe_layout(const tensa_tensor *matrices, matrix_layout *out) {
  const int64_t *size = &matrices->shape.size[matrices->shape.ndim - 2];
  const int64_t *stride = &matrices->strides[matrices->shape.ndim - 2];
  for (int inner = 1; inner >= 0; inner--) {
    int outer = 1 - inner;
    *out = (matrix_layout){inner == 0, size[outer] == 1 ? size[inner] : stride[outer]};
    if ((size[inner] == 1 || stride[inner] == 1) && out->leading >= size[inner] &&
        out->leading <= INT32_MAX)
      return true;
  }
  return false;
}

static tensa_status arrange_for_blas(const tensa_tensor *matrices, tensa_tensor *out,
                                     matrix_layout *layout) {
  tensa_share(matrices, out);
  if (describe_layout(out, layout)) return TENSA_OK;
  TENSA_TRY(tensa_clone(matrices, out));
  describe_layout(out, layout);
  return TENSA_OK;
}

// A batch of matrices times a single one is one taller product.
static void merge_batches_into_rows(matrix_product *product) {
  strided_loop *batches = &product->batches;
  int last = batches->shape.ndim - 1;
  int64_t rows = product->rows * batches->shape.size[last];
  bool follows_on = !product->left.transposed &&
                    batches->operands[1].strides[last] == product->rows * product->left.leading;
  if (!follows_on || batches->operands[2].strides[last] != 0 || rows > INT32_MAX) return;
  product->rows = rows;
  batches->shape.size[last] = 1;
}

static tensa_status multiply_with_library(const tensa_tensor *left, const tensa_tensor *right,
                                          const tensa_shape *shape, tensa_tensor *out, bool *done) {
  matrix_product product = {
      .rows = rows_of(left), .columns = columns_of(right), .depth = columns_of(left)};
  if (larger(larger(product.rows, product.columns), product.depth) > INT32_MAX) return TENSA_OK;
  TENSA_SCOPED tensa_tensor a = {0}, b = {0};
  tensa_device *device = tensa_device_of(left);
  TENSA_TRY(arrange_for_blas(left, &a, &product.left));
  TENSA_TRY(arrange_for_blas(right, &b, &product.right));
  TENSA_TRY(tensa_empty(shape, left->dtype, device, out));
  tensa_tensor batches[] = {batch_axes_of(out), batch_axes_of(&a), batch_axes_of(&b)};
  loop_start(&product.batches, &batches[0].shape);
  for (int i = 0; i < 3; i++) loop_add(&product.batches, &batches[i]);
  loop_simplify(&product.batches, 0);
  merge_batches_into_rows(&product);
  return device->backend->multiply_matrices(device, &product, done);
}

// {..., rows, columns} as {batch, rows, columns}, to make room for another axis.
static tensa_status flatten_batches(const tensa_tensor *matrices, tensa_shape shape,
                                    tensa_tensor *out) {
  tensa_tensor full = *matrices;
  shape.size[shape.ndim - 2] = rows_of(matrices);
  shape.size[shape.ndim - 1] = columns_of(matrices);
  TENSA_TRY(tensa_broadcast_to(&full, &shape));
  return tensa_flatten(&full, 0, -3, TENSA_FROM_ZERO, out);
}

// The sum over the middle axis of {..., rows, depth, 1} * {..., 1, depth, columns}, in one pass.
static tensa_status multiply_as_reduction(const tensa_tensor *left, const tensa_tensor *right,
                                          const tensa_shape *shape, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor a = {0}, b = {0};
  tensa_share(left, &a);
  tensa_share(right, &b);
  if (shape->ndim == TENSA_MAX_RANK) {
    TENSA_TRY(flatten_batches(left, *shape, &a));
    TENSA_TRY(flatten_batches(right, *shape, &b));
  }
  TENSA_TRY(tensa_expand_dims(&a, -1, TENSA_FROM_ZERO));
  TENSA_TRY(tensa_expand_dims(&b, -3, TENSA_FROM_ZERO));
  tensa_shape terms = a.shape;
  TENSA_TRY(tensa_broadcast_shapes(&terms, &b.shape));
  SCOPED_EXPRESSION tensa_expression expression;
  expression_start(&expression);
  step_id factor = emit_load(&expression, &a);
  step_id term = emit_binary(&expression, TENSA_OP_MULTIPLY, factor, emit_load(&expression, &b));
  tensa_op combine = a.dtype == TENSA_BOOL ? TENSA_OP_MAXIMUM : TENSA_OP_ADD;
  TENSA_TRY(plan_reduce(&expression, term, &terms, 1U << (terms.ndim - 2), combine,
                        tensa_device_of(&a), out));
  layout_row_major(out, shape);
  return TENSA_OK;
}

static tensa_status multiply(const tensa_tensor *left, const tensa_tensor *right,
                             const tensa_shape *shape, tensa_tensor *out) {
  if (tensa_element_count(shape) == 0 || columns_of(left) == 0)
    return tensa_full(shape, tensa_integer(0), left->dtype, tensa_device_of(left), out);
  bool done = false;
  bool is_dot_product = rows_of(left) == 1 && columns_of(right) == 1; // which only reads memory
  if (tensa_dtypes[left->dtype].kind >= TENSA_KIND_FLOAT && !is_dot_product)
    TENSA_TRY(multiply_with_library(left, right, shape, out, &done));
  return done ? TENSA_OK : multiply_as_reduction(left, right, shape, out);
}

// Makes both operands matrices, as NumPy does, and finds the shape of their product.
static tensa_status match_shapes(tensa_tensor *left, tensa_tensor *right, tensa_shape *out) {
  if (left->shape.ndim == 0 || right->shape.ndim == 0)
    return TENSA_REJECT("each needs at least one axis");
  if (left->shape.ndim == 1) TENSA_TRY(tensa_expand_dims(left, 0, TENSA_FROM_ZERO));
  if (right->shape.ndim == 1) TENSA_TRY(tensa_expand_dims(right, -1, TENSA_FROM_ZERO));
  if (columns_of(left) != rows_of(right)) return TENSA_REJECT("their inner sizes differ");
  tensa_tensor right_batches = batch_axes_of(right);
  *out = batch_axes_of(left).shape;
  if (tensa_broadcast_shapes(out, &right_batches.shape) != TENSA_OK)
    return TENSA_REJECT("their batch axes do not broadcast");
  out->size[out->ndim++] = rows_of(left);
  out->size[out->ndim++] = columns_of(right);
  return tensa_check_shape(out);
}

tensa_status tensa_matmul(const tensa_tensor *left, const tensa_tensor *right, tensa_tensor *out) {
  tensa_tensor left_matrices = *left, right_matrices = *right;
  tensa_shape shape;
  tensa_dtype dtype = TENSA_BOOL;
  if (match_shapes(&left_matrices, &right_matrices, &shape) != TENSA_OK)
    return TENSA_REJECT("cannot multiply %s by %s: %s", tensa_shape_text(&left->shape).text,
                        tensa_shape_text(&right->shape).text, tensa_last_error());
  TENSA_TRY(check_same_device(tensa_device_of(left), tensa_device_of(right)));
  TENSA_TRY(check_arithmetic(left->dtype));
  TENSA_TRY(check_arithmetic(right->dtype));
  TENSA_TRY(tensa_promote(left->dtype, right->dtype, &dtype));

  TENSA_SCOPED tensa_tensor a = {0}, b = {0}, product = {0};
  TENSA_TRY(tensa_to_dtype(&left_matrices, working_dtype(dtype), &a));
  TENSA_TRY(tensa_to_dtype(&right_matrices, working_dtype(dtype), &b));
  TENSA_TRY(multiply(&a, &b, &shape, &product));
  tensa_axes added = {.origin = TENSA_FROM_ZERO};
  if (left->shape.ndim == 1) added.at[added.count++] = -2;
  if (right->shape.ndim == 1) added.at[added.count++] = -1;
  TENSA_TRY(tensa_squeeze(&product, &added));
  return tensa_to_dtype(&product, dtype, out);
}
