// The routines of LAPACK and BLAS that tensa calls, for which OpenBLAS has no header.
#ifndef TENSA_BACKEND_CPU_LAPACK_ROUTINES_H
#define TENSA_BACKEND_CPU_LAPACK_ROUTINES_H

#include <stdbool.h>
#include <stddef.h>

#include "tensa/status.h"

// Fortran takes every argument by address, and after them the length of each text.
typedef const int *size;
typedef const char *text;
typedef const double *scalar; // two, for a complex routine

// Those of float64 or those of complex128.
typedef struct {
  bool is_complex;

  void (*gemm)(text form_a, text form_b, size m, size n, size k, scalar factor, void *a, size lda,
               void *b, size ldb, scalar keep, void *c, size ldc, size_t, size_t);
  void (*trsm)(text side, text half, text form, text diagonal, size m, size n, scalar factor,
               void *a, size lda, void *b, size ldb, size_t, size_t, size_t, size_t);
  void (*laswp)(size n, void *a, size lda, size first, size last, int *pivots, size step);
  void (*larft)(text order, text storage, size n, size k, void *v, size ldv, void *tau, void *t,
                size ldt, size_t, size_t);
  void (*larfb)(text side, text form, text order, text storage, size m, size n, size k, void *v,
                size ldv, void *t, size ldt, void *c, size ldc, void *work, size ldwork, size_t,
                size_t, size_t, size_t);
  void (*getrf)(size m, size n, void *a, size lda, int *pivots, int *info);
  void (*getrs)(text form, size n, size sides, void *a, size lda, int *pivots, void *b, size ldb,
                int *info, size_t);
  void (*gesv)(size n, size sides, void *a, size lda, int *pivots, void *b, size ldb, int *info);
  void (*potrf)(text half, size n, void *a, size lda, int *info, size_t);
  void (*geqrf)(size m, size n, void *a, size lda, void *tau, void *work, size lwork, int *info);
  void (*orgqr)(size m, size n, size k, void *a, size lda, void *tau, void *work, size lwork,
                int *info);

  // The rest are the same in both tables.
  void (*dgemv)(text form, size m, size n, scalar factor, void *a, size lda, void *x, size incx,
                scalar keep, void *y, size incy, size_t);
  void (*dsymv)(text half, size n, scalar factor, void *a, size lda, void *x, size incx,
                scalar keep, void *y, size incy, size_t);
  void (*dlarfg)(size n, double *first, double *rest, size step, double *tau);
  void (*dstedc)(text job, size n, double *d, double *e, void *z, size ldz, void *work, size lwork,
                 void *iwork, size liwork, int *info, size_t);
  void (*dlaed1)(size n, double *d, void *z, size ldz, int *order, double *rho, size cut,
                 void *work, int *iwork, int *info);
  void (*dlapmt)(const int *is_forwards, size m, size n, void *a, size lda, int *order);
  void (*dbdsdc)(text half, text job, size n, double *d, double *e, void *u, size ldu, void *vt,
                 size ldvt, void *q, void *iq, void *work, void *iwork, int *info, size_t, size_t);
  void (*dsyevd)(text job, text half, size n, void *a, size lda, double *w, void *work, size lwork,
                 int *iwork, size liwork, int *info, size_t, size_t);
  void (*zheevd)(text job, text half, size n, void *a, size lda, double *w, void *work, size lwork,
                 double *rwork, size lrwork, int *iwork, size liwork, int *info, size_t, size_t);
  void (*dgesdd)(text job, size m, size n, void *a, size lda, double *s, void *u, size ldu,
                 void *vt, size ldvt, void *work, size lwork, int *iwork, int *info, size_t);
  void (*zgesdd)(text job, size m, size n, void *a, size lda, double *s, void *u, size ldu,
                 void *vt, size ldvt, void *work, size lwork, double *rwork, int *iwork, int *info,
                 size_t);
  void (*dgelsd)(size m, size n, size sides, void *a, size lda, void *b, size ldb, double *s,
                 const double *rcond, int *rank, void *work, size lwork, int *iwork, int *info);
  void (*zgelsd)(size m, size n, size sides, void *a, size lda, void *b, size ldb, double *s,
                 const double *rcond, int *rank, void *work, size lwork, double *rwork, int *iwork,
                 int *info);
} lapack_routines;

// Starts OpenBLAS. They are called between openblas_enter and openblas_leave.
tensa_status find_routines(bool is_complex, const lapack_routines **out);

#endif
