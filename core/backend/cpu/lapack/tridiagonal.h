// The eigenvalues and eigenvectors of a large symmetric tridiagonal matrix.
#ifndef TENSA_BACKEND_CPU_LAPACK_TRIDIAGONAL_H
#define TENSA_BACKEND_CPU_LAPACK_TRIDIAGONAL_H

#include "backend/cpu/lapack/matrix.h"

typedef struct {
  double *diagonal, *beside; // the first becomes the eigenvalues
  matrix vectors;
  double *work;
  int *indices;
} tridiagonal;

tridiagonal take_tridiagonal(arena *room, double *diagonal, matrix vectors);

// Returns LAPACK's `info`.
int decompose_tridiagonal(const tridiagonal *t);

#endif
