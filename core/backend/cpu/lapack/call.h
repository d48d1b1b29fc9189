// Factoring one matrix: which routine does it, and the work space that this needs.
#ifndef TENSA_BACKEND_CPU_LAPACK_CALL_H
#define TENSA_BACKEND_CPU_LAPACK_CALL_H

#include "backend/cpu/lapack/matrix.h"
#include "tensa/linalg.h"

typedef struct {
  const tensa_factoring *factoring;
  const lapack_routines *call;
  matrix result[TENSA_MOST_FACTORS];
  double *work, *rwork;
  int *iwork, lwork, lrwork, liwork;
} lapack_call;

// Sets the three lengths, which depend only on the shapes.
void measure_work(lapack_call *call);

// Returns false if the matrix has the fault that `describe_fault` then names. The caller is between
// openblas_enter and openblas_leave.
bool run_call(const lapack_call *call);
const char *describe_fault(tensa_routine routine);

#endif
