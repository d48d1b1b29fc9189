// Matrix products through OpenBLAS, which is loaded on first use because it is slow to start.
// Its own threads would split a product differently for each thread count, and so round it
// differently. It therefore runs single-threaded, on tiles of a fixed size, on tensa's pool.
#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/tiling.h"
#include "base/integers.h"

// Each tile repacks its operands, which smaller tiles would not repay.
enum { TILE_SIDE = 512 };

static struct {
  __typeof__(cblas_sgemm) *sgemm;
  __typeof__(cblas_dgemm) *dgemm;
  __typeof__(cblas_cgemm) *cgemm;
  __typeof__(cblas_zgemm) *zgemm;
} blas;

static void load_blas(void) {
  void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (!library) return;
  __typeof__(openblas_set_num_threads) *set_threads = dlsym(library, "openblas_set_num_threads");
  if (set_threads) set_threads(1);
  blas.sgemm = dlsym(library, "cblas_sgemm");
  blas.dgemm = dlsym(library, "cblas_dgemm");
  blas.cgemm = dlsym(library, "cblas_cgemm");
  blas.zgemm = dlsym(library, "cblas_zgemm");
}

typedef struct {
  const matrix_product *product;
  tiling batches;
  int64_t tile_rows, tile_columns, row_tiles, column_tiles;
} product_job;

static void multiply_tile(const matrix_product *product, const int64_t *offset, int rows,
                          int columns) {
  const loop_operand *operands = product->batches.operands;
  void *c = operand_address(&operands[0], offset[0]);
  const void *a = operand_address(&operands[1], offset[1]),
             *b = operand_address(&operands[2], offset[2]);
  CBLAS_TRANSPOSE a_form = product->left.transposed ? CblasTrans : CblasNoTrans;
  CBLAS_TRANSPOSE b_form = product->right.transposed ? CblasTrans : CblasNoTrans;
  int depth = (int)product->depth, lda = (int)product->left.leading,
      ldb = (int)product->right.leading;
  int ldc = (int)product->columns;
  switch (operands[0].dtype) {
    case TENSA_FLOAT32:
      blas.sgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, 1, a, lda, b, ldb, 0, c, ldc);
      break;
    case TENSA_FLOAT64:
      blas.dgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, 1, a, lda, b, ldb, 0, c, ldc);
      break;
    case TENSA_COMPLEX64:
      blas.cgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, (float[]){1, 0}, a, lda, b,
                 ldb, (float[]){0, 0}, c, ldc);
      break;
    default:
      blas.zgemm(CblasRowMajor, a_form, b_form, rows, columns, depth, (double[]){1, 0}, a, lda, b,
                 ldb, (double[]){0, 0}, c, ldc);
  }
}

static void multiply_tiles(void *context, int64_t first, int64_t end) {
  const product_job *job = context;
  const matrix_product *product = job->product;
  for (int64_t tile = first; tile < end; tile++) {
    int64_t column = tile % job->column_tiles * job->tile_columns;
    int64_t row = tile / job->column_tiles % job->row_tiles * job->tile_rows;
    block_cursor at;
    cursor_seek(&at, &job->batches, tile / job->column_tiles / job->row_tiles);
    at.offset[0] += row * product->columns + column;
    at.offset[1] += row * (product->left.transposed ? 1 : product->left.leading);
    at.offset[2] += column * (product->right.transposed ? product->right.leading : 1);
    multiply_tile(product, at.offset, (int)smaller(job->tile_rows, product->rows - row),
                  (int)smaller(job->tile_columns, product->columns - column));
  }
}

// Cuts a side into nearly equal tiles, in an even number if it is long enough to share.
static int64_t tile_length(int64_t side) {
  if (side < TILE_SIDE / 4) return side;
  return round_up_to(divide_up(side, round_up_to(divide_up(side, TILE_SIDE), 2)), 8);
}

tensa_status cpu_multiply_matrices(tensa_device *device, const matrix_product *product,
                                   bool *done) {
  (void)device;
  static pthread_once_t loaded = PTHREAD_ONCE_INIT;
  pthread_once(&loaded, load_blas);
  if (!blas.sgemm || !blas.dgemm || !blas.cgemm || !blas.zgemm)
    return TENSA_FAIL(TENSA_DEVICE_ERROR,
                      "cannot load OpenBLAS (libopenblas.so.0); install the package libopenblas0");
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
  parallel_ranges(job.batches.block_count * job.row_tiles * job.column_tiles, tile_cost,
                  multiply_tiles, &job);
  *done = true;
  return TENSA_OK;
}
