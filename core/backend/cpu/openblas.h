// OpenBLAS, which is loaded on first use because it is slow to start, and its work buffers.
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

// Starts a job for up to `threads` threads. If this succeeds, openblas_end_job must follow.
tensa_status openblas_start_job(int threads);
void openblas_end_job(int threads);

// Any other function of the library, once that has started.
tensa_status openblas_find(const char *name, void **out);

// Each thread of a job makes its calls between these two, which may wait for a free buffer.
const openblas_functions *openblas_enter(void);
void openblas_leave(void);

#endif
