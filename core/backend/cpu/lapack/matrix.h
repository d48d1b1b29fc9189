// Parts of a matrix that is stored by column, and sharing its strips among threads.
//
// OpenBLAS's own threads would cut a matrix differently for each thread count, and so round it
// differently. These strips have a fixed width, so threads only decide who runs which.
#ifndef TENSA_BACKEND_CPU_LAPACK_MATRIX_H
#define TENSA_BACKEND_CPU_LAPACK_MATRIX_H

#include <stdint.h>

#include "backend/cpu/lapack/routines.h"
#include "base/integers.h"

enum { STRIP = 64 };

static inline int count_strips(int length) { return (int)divide_up(length, STRIP); }

// The sizes, and the positions that functions take, are those of the adjoint if `is_adjoint`.
typedef struct {
  const lapack_routines *call;
  double *data;
  int rows, columns, leading;
  bool is_adjoint;
} matrix;

static inline matrix adjoint(matrix a) {
  return (matrix){a.call, a.data, a.columns, a.rows, a.leading, !a.is_adjoint};
}

// The matrix as it lies in memory.
static inline matrix stored(matrix a) { return a.is_adjoint ? adjoint(a) : a; }

static inline double *element(matrix a, int64_t row, int64_t column) {
  int64_t position = a.is_adjoint ? row * a.leading + column : column * a.leading + row;
  return a.data + position * (1 + a.call->is_complex);
}

static inline matrix part(matrix a, int row, int column, int rows, int columns) {
  return (matrix){a.call, element(a, row, column), rows, columns, a.leading, a.is_adjoint};
}

// Some columns, from a row down.
static inline matrix below(matrix a, int row, int column, int columns) {
  return part(a, row, column, a.rows - row, columns);
}

void set_to_zero(matrix a);
void set_to_identity(matrix a);

// c += factor * a * b, where c is not an adjoint.
void add_product(matrix c, double factor, matrix a, matrix b);

// Shares tasks among the pool's threads, the first ones first. Like their caller, they are between
// openblas_enter and openblas_leave.
void side_by_side(int count, void (*task)(void *context, int index), void *context);

// The same, for each strip of the positions from `first` to `end`.
typedef void strip_task(void *context, int start, int width);
void in_strips(int first, int end, strip_task *task, void *context);

// Hands out parts of one allocation. Without `data` it only adds up their sizes.
typedef struct {
  const lapack_routines *call;
  double *data;
  int64_t used; // doubles
} arena;

matrix take_matrix(arena *room, int rows, int columns);

#endif
