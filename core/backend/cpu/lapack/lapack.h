// The LAPACK in OpenBLAS, for a batch of matrices.
#ifndef TENSA_BACKEND_CPU_LAPACK_LAPACK_H
#define TENSA_BACKEND_CPU_LAPACK_LAPACK_H

#include "tensa/linalg.h"

// Works in place on `count` matrices that are not empty, one to a thread. `results` are as
// tensa_factor gives them, and start with copies of the matrices and of any right-hand side.
//
// A complex one must have room for a column past its end: when OpenBLAS 0.3.21 multiplies by a
// complex row, it reads one element too many.
tensa_status lapack_run(const tensa_factoring *factoring, int64_t count,
                        tensa_tensor *const results[TENSA_MOST_FACTORS]);

#endif
