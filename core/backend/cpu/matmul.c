// Matrix products through OpenBLAS.
// Its own threads would split a product differently for each thread count, and so round it
// differently. It therefore runs single-threaded, on tiles of a fixed size, on tensa's pool.
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/openblas.h"
#include "backend/cpu/tiling.h"
#include "base/integers.h"

// Each tile repacks its operands, which smaller tiles would not repay.
enum { TILE_SIDE = 512 };

typedef struct {
  const matrix_product *product;
  tiling batches;
  int64_t tile_rows, tile_columns, row_tiles, column_tiles;
} product_job;

static void multiply_tile(const openblas_functions *blas, const matrix_product *product,
                          const int64_t *offset, int rows, int columns) {
  const loop_operand *operands = product->batches.operands;
  void *c = operand_address(&operands[0], offset[0]);
  const void *a = operand_address(&operands[1], offset[1]),
             *b = operand_address(&operands[2], offset[2]);
  CBLAS_TRANSPOSE a_form = product->left.transposed ? CblasTrans : CblasNoTrans;
  CBLAS_TRANSPOSE b_form = product->right.transposed ? CblasTrans : CblasNoTrans;
  int depth = (int)product->depth, lda = (int)product->left.leading,
      ldb = (int)product->right.leading;
  int ldc = (int)product->columns;
  // OpenBLAS clears a complex result one number at a time, so it gets zeros to add to.
  const tensa_dtype_traits *traits = &tensa_dtypes[operands[0].dtype];
  for (int64_t row = 0; traits->kind == TENSA_KIND_COMPLEX && row < rows; row++)
    memset((char *)c + row * ldc * traits->size, 0, (size_t)columns * (size_t)traits->size);
  switch (operands[0].dtype) {
    case TENSA_FLOAT32:
      blas->sgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, 1, a, lda, b, ldb, 0, c,
                  ldc);
      break;
    case TENSA_FLOAT64:
      blas->dgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, 1, a, lda, b, ldb, 0, c,
                  ldc);
      break;
    case TENSA_COMPLEX64:
      blas->cgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, (float[]){1, 0}, a, lda, b,
                  ldb, (float[]){1, 0}, c, ldc);
      break;
    default:
      blas->zgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, (double[]){1, 0}, a, lda, b,
                  ldb, (double[]){1, 0}, c, ldc);
  }
}

// A general product would repack the matrix only to read it once. Returns false unless one side
// is a real vector.
static bool multiply_by_vector(const openblas_functions *blas, const matrix_product *product,
                               const int64_t *offset, int rows, int columns) {
  const loop_operand *operands = product->batches.operands;
  const tensa_dtype_traits *traits = &tensa_dtypes[operands[0].dtype];
  bool is_left = product->rows == 1;
  if ((!is_left && product->columns > 1) || traits->kind != TENSA_KIND_FLOAT) return false;
  const matrix_layout *vector = is_left ? &product->left : &product->right;
  const matrix_layout *matrix = is_left ? &product->right : &product->left;
  const void *x = operand_address(&operands[2 - is_left], offset[2 - is_left]);
  const void *a = operand_address(&operands[1 + is_left], offset[1 + is_left]);
  void *y = operand_address(&operands[0], offset[0]);
  int length = is_left ? columns : rows, depth = (int)product->depth, lda = (int)matrix->leading;
  int step = vector->transposed == is_left ? (int)vector->leading : 1;
  CBLAS_ORDER order = matrix->transposed == is_left ? CblasRowMajor : CblasColMajor;
  // Some versions scale what is there by 0, which leaves a NaN as it is.
  memset(y, 0, (size_t)length * (size_t)traits->size);
  if (operands[0].dtype == TENSA_FLOAT32)
    blas->sgemv(order, CblasNoTrans, length, depth, 1, a, lda, x, step, 1, y, 1);
  else
    blas->dgemv(order, CblasNoTrans, length, depth, 1, a, lda, x, step, 1, y, 1);
  return true;
}

static void multiply_tiles(void *context, int64_t first, int64_t end) {
  const product_job *job = context;
  const matrix_product *product = job->product;
  const openblas_functions *blas = openblas_enter();
  for (int64_t tile = first; tile < end; tile++) {
    int64_t column = tile % job->column_tiles * job->tile_columns;
    int64_t row = tile / job->column_tiles % job->row_tiles * job->tile_rows;
    block_cursor at;
    cursor_seek(&at, &job->batches, tile / job->column_tiles / job->row_tiles);
    at.offset[0] += row * product->columns + column;
    at.offset[1] += row * (product->left.transposed ? 1 : product->left.leading);
    at.offset[2] += column * (product->right.transposed ? product->right.leading : 1);
    int rows = (int)smaller(job->tile_rows, product->rows - row);
    int columns = (int)smaller(job->tile_columns, product->columns - column);
    if (!multiply_by_vector(blas, product, at.offset, rows, columns))
      multiply_tile(blas, product, at.offset, rows, columns);
  }
  openblas_leave();
}

// Cuts a side into nearly equal tiles, in an even number if it is long enough to share.
static int64_t tile_length(int64_t side) {
  if (side < TILE_SIDE / 4) return side;
  return round_up_to(divide_up(side, round_up_to(divide_up(side, TILE_SIDE), 2)), 8);
}

tensa_status cpu_multiply_matrices(tensa_device *device, const matrix_product *product,
                                   bool *done) {
  (void)device;
  product_job job = {.product = product,
                     .tile_rows = tile_length(product->rows),
                     .tile_columns = tile_length(product->columns)};
  job.row_tiles = divide_up(product->rows, job.tile_rows);
  job.column_tiles = divide_up(product->columns, job.tile_columns);
  tiling_start(&job.batches, &product->batches, NO_AXIS, 1, 0, 1);
  int64_t tile_cost =
      (job.tile_rows * job.tile_columns / 2 + 4 * (job.tile_rows + job.tile_columns)) *
          product->depth +
      1024;
  int64_t tiles = job.batches.block_count * job.row_tiles * job.column_tiles;
  TENSA_TRY(openblas_start());
  parallel_ranges(tiles, tile_cost, multiply_tiles, &job);
  *done = true;
  return TENSA_OK;
}
