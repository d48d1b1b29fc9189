// A real matrix whose updates are put off, so that many of them take one matrix product.
#ifndef TENSA_BACKEND_CPU_LAPACK_DEFERRED_H
#define TENSA_BACKEND_CPU_LAPACK_DEFERRED_H

#include "backend/cpu/lapack/matrix.h"

// Stands for a - left * right^T. An update is a column of each, and they have room for STRIP.
typedef struct {
  matrix a, left, right;
  int count;         // of updates
  bool is_symmetric; // only the lower triangle of `a` is then kept
  matrix partials;   // of a product with a vector: one for each task, to be added in one order
} deferred;

deferred take_deferred(arena *room, matrix a, bool is_symmetric);

void transpose_deferred(deferred *m);

// The part from a row and a column on.
deferred deferred_from(const deferred *m, int row, int column);

// Writes as much of the first column as fits.
void read_first_column(const deferred *m, matrix out);

// out = factor * m * v
void multiply_by_vector(const deferred *m, matrix v, double factor, matrix out);

// If no more updates fit, applies them to the rows and columns from `first` on.
void catch_up(deferred *m, int first);

#endif
