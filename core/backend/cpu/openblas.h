// OpenBLAS, which is loaded on first use because it is slow to start.
#ifndef TENSA_BACKEND_CPU_OPENBLAS_H
#define TENSA_BACKEND_CPU_OPENBLAS_H

#include <cblas.h>
#include <stdint.h>

#include "tensa/status.h"

typedef struct {
  __typeof__(cblas_sgemm) *sgemm;
  __typeof__(cblas_dgemm) *dgemm;
  __typeof__(cblas_cgemm) *cgemm;
  __typeof__(cblas_zgemm) *zgemm;
  __typeof__(cblas_sgemv) *sgemv;
  __typeof__(cblas_dgemv) *dgemv;
} openblas_functions;

// Must have succeeded before anything else here is called.
tensa_status openblas_start(void);

// Any other function of the library, or NULL.
void *openblas_find(const char *name);

// A thread makes its calls between these two. They run on that thread alone, and entering may wait
// for another thread to leave.
const openblas_functions *openblas_enter(void);
void openblas_leave(void);

#endif
