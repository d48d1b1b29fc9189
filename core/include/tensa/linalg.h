// Factoring batches of matrices with LAPACK, on the CPU.
#ifndef TENSA_LINALG_H
#define TENSA_LINALG_H

#include "tensa/tensor.h"

#pragma GCC visibility push(default)

// With their results, of which the first is what LAPACK leaves of the matrix. Vectors are columns.
typedef enum {
  TENSA_LU,       // L and U; the row, from 1, that each was exchanged with
  TENSA_SOLVE,    // L and U; the solution; the rows
  TENSA_CHOLESKY, // L, in the lower triangle
  TENSA_EIGH,     // the eigenvectors; the eigenvalues
  TENSA_QR,       // R, in the upper triangle; Q; the reflectors' factors
  TENSA_SVD,      // scratch; U; the singular values; V's adjoint
  TENSA_LSTSQ,    // scratch; the solution above its misfit; the singular values; the rank
} tensa_routine;

enum { TENSA_MOST_FACTORS = 4 };

typedef struct {
  tensa_routine routine;
  enum { TENSA_THIN_VECTORS, TENSA_FULL_VECTORS, TENSA_NO_VECTORS } vectors; // of QR and SVD
  const tensa_tensor *right_side;                                            // of SOLVE and LSTSQ
  double rtol;                                                               // of LSTSQ
} tensa_factoring;

// The results have the batch's axes and two more. They are float64, complex128 or int32, and are
// stored by column. Those that the routine lacks are left as they are.
tensa_status tensa_factor(const tensa_tensor *matrices, const tensa_factoring *factoring,
                          tensa_tensor *const out[TENSA_MOST_FACTORS]);

#pragma GCC visibility pop
#endif
