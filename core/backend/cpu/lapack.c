#include "backend/cpu/lapack.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/openblas.h"
#include "base/integers.h"

// OpenBLAS has no header for most of LAPACK. Fortran takes every argument by address, and after
// them the length of each text. A real routine and its complex twin share a type where they can.
typedef const int *size;
typedef void getrf(size m, size n, void *a, size lda, int *pivots, int *info);
typedef void gesv(size n, size sides, void *a, size lda, int *pivots, void *b, size ldb, int *info);
typedef void getrs(const char *form, size n, size sides, void *a, size lda, int *pivots, void *b,
                   size ldb, int *info, size_t);
typedef void potrf(const char *half, size n, void *a, size lda, int *info, size_t);
typedef void geqrf(size m, size n, void *a, size lda, void *tau, void *work, size lwork, int *info);
typedef void orgqr(size m, size n, size k, void *a, size lda, void *tau, void *work, size lwork,
                   int *info);
typedef void dsyevd(const char *job, const char *half, size n, void *a, size lda, double *w,
                    void *work, size lwork, int *iwork, size liwork, int *info, size_t, size_t);
typedef void zheevd(const char *job, const char *half, size n, void *a, size lda, double *w,
                    void *work, size lwork, double *rwork, size lrwork, int *iwork, size liwork,
                    int *info, size_t, size_t);
typedef void dgesdd(const char *job, size m, size n, void *a, size lda, double *s, void *u,
                    size ldu, void *vt, size ldvt, void *work, size lwork, int *iwork, int *info,
                    size_t);
typedef void zgesdd(const char *job, size m, size n, void *a, size lda, double *s, void *u,
                    size ldu, void *vt, size ldvt, void *work, size lwork, double *rwork,
                    int *iwork, int *info, size_t);
typedef void dgelsd(size m, size n, size sides, void *a, size lda, void *b, size ldb, double *s,
                    const double *rcond, int *rank, void *work, size lwork, int *iwork, int *info);
typedef void zgelsd(size m, size n, size sides, void *a, size lda, void *b, size ldb, double *s,
                    const double *rcond, int *rank, void *work, size lwork, double *rwork,
                    int *iwork, int *info);

// One matrix of a batch, with its results.
typedef struct {
  const tensa_factoring *factoring;
  void *function, *second_function;
  bool is_complex;
  void *data[TENSA_MOST_FACTORS];
  int rows[TENSA_MOST_FACTORS], columns[TENSA_MOST_FACTORS];
  // With lengths of -1, a routine only writes the length that it needs into each of these.
  double *work, *rwork;
  int *iwork, lwork, lrwork, liwork;
} lapack_call;

static int run_lu(const lapack_call *c) {
  int info = 0;
  ((getrf *)c->function)(c->rows, c->columns, c->data[0], c->rows, c->data[1], &info);
  return 0; // a singular matrix has its factors too
}

static double size_at(const lapack_call *c, int64_t row, int64_t column) {
  const double *element = (double *)c->data[0] + (column * c->rows[0] + row) * (1 + c->is_complex);
  return fabs(element[0]) + (c->is_complex ? fabs(element[1]) : 0);
}

// LAPACK notices only a pivot of exactly 0. That of {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}} may be 1e-16
// instead: no more than the rounding error of the terms that were subtracted to give it.
static bool has_pivot_of_noise(const lapack_call *c) {
  for (int pivot = 1; pivot < c->rows[0]; pivot++) {
    double terms = 0;
    for (int at = 0; at < pivot; at++) terms += size_at(c, pivot, at) * size_at(c, at, pivot);
    if (size_at(c, pivot, pivot) <= terms * pivot * DBL_EPSILON) return true;
  }
  return false;
}

// Fixed, so that the threads do not change the rounding.
enum { SIDES_PER_GROUP = 128 };

// The groups of right-hand sides after the first, which was solved as the matrix was factored.
static void solve_groups(void *context, int64_t first, int64_t end) {
  const lapack_call *c = context;
  openblas_enter();
  for (int64_t group = first; group < end; group++) {
    int64_t side = (group + 1) * SIDES_PER_GROUP;
    int info = 0, sides = (int)smaller(SIDES_PER_GROUP, c->columns[1] - side);
    double *b = (double *)c->data[1] + side * c->rows[0] * (1 + c->is_complex);
    ((getrs *)c->second_function)("N", c->rows, &sides, c->data[0], c->rows, c->data[2], b, c->rows,
                                  &info, 1);
  }
  openblas_leave();
}

static int run_solve(const lapack_call *c) {
  int info = 0, sides = (int)smaller(SIDES_PER_GROUP, c->columns[1]);
  ((gesv *)c->function)(c->rows, &sides, c->data[0], c->rows, c->data[2], c->data[1], c->rows,
                        &info);
  if (info || has_pivot_of_noise(c)) return 1;
  if (sides == c->columns[1]) return 0;
  lapack_call shared = *c;
  openblas_leave(); // or the groups could wait for this call to end
  parallel_ranges(divide_up(c->columns[1] - sides, SIDES_PER_GROUP),
                  (int64_t)c->rows[0] * c->rows[0] * SIDES_PER_GROUP, solve_groups, &shared);
  openblas_enter();
  return 0;
}

static int run_cholesky(const lapack_call *c) {
  int info = 0;
  ((potrf *)c->function)("L", c->rows, c->data[0], c->rows, &info, 1);
  return info;
}

static int run_eigh(const lapack_call *c) {
  int info = 0;
  if (c->is_complex)
    ((zheevd *)c->function)("V", "L", c->rows, c->data[0], c->rows, c->data[1], c->work, &c->lwork,
                            c->rwork, &c->lrwork, c->iwork, &c->liwork, &info, 1, 1);
  else
    ((dsyevd *)c->function)("V", "L", c->rows, c->data[0], c->rows, c->data[1], c->work, &c->lwork,
                            c->iwork, &c->liwork, &info, 1, 1);
  return info;
}

static int run_qr(const lapack_call *c) {
  int info = 0, reflectors = c->rows[2];
  ((geqrf *)c->function)(c->rows, c->columns, c->data[0], c->rows, c->data[2], c->work, &c->lwork,
                         &info);
  double first_need = c->work[0];
  if (c->lwork > 0)
    memcpy(c->data[1], c->data[0],
           (size_t)c->rows[0] * (size_t)reflectors * sizeof(double) * (1U + c->is_complex));
  ((orgqr *)c->second_function)(c->rows, &c->columns[1], &reflectors, c->data[1], c->rows,
                                c->data[2], c->work, &c->lwork, &info);
  c->work[0] = fmax(first_need, c->work[0]);
  return info;
}

static int run_svd(const lapack_call *c) {
  const char *job = (const char *[]){"S", "A", "N"}[c->factoring->vectors];
  int info = 0, least = c->rows[2], ldvt = (int)larger(c->rows[3], 1);
  if (c->is_complex)
    ((zgesdd *)c->function)(job, c->rows, c->columns, c->data[0], c->rows, c->data[2], c->data[1],
                            c->rows, c->data[3], &ldvt, c->work, &c->lwork, c->rwork, c->iwork,
                            &info, 1);
  else
    ((dgesdd *)c->function)(job, c->rows, c->columns, c->data[0], c->rows, c->data[2], c->data[1],
                            c->rows, c->data[3], &ldvt, c->work, &c->lwork, c->iwork, &info, 1);
  if (c->lwork > 0) return info;
  // It does not tell these two, which its manual gives.
  double most = (double)larger(c->rows[0], c->columns[0]);
  c->iwork[0] = 8 * least;
  if (c->is_complex)
    c->rwork[0] = least * (*job == 'N' ? 7 : fmax(5.0 * least + 7, 2 * (most + least) + 1));
  return info;
}

static int run_lstsq(const lapack_call *c) {
  int info = 0;
  // LAPACK takes a tolerance of 0, or of 1 or more, for its own default.
  double rtol = fmin(fmax(c->factoring->rtol, DBL_MIN), 1 - DBL_EPSILON);
  if (c->is_complex)
    ((zgelsd *)c->function)(c->rows, c->columns, &c->columns[1], c->data[0], c->rows, c->data[1],
                            &c->rows[1], c->data[2], &rtol, c->data[3], c->work, &c->lwork,
                            c->rwork, c->iwork, &info);
  else
    ((dgelsd *)c->function)(c->rows, c->columns, &c->columns[1], c->data[0], c->rows, c->data[1],
                            &c->rows[1], c->data[2], &rtol, c->data[3], c->work, &c->lwork,
                            c->iwork, &info);
  return info;
}

static const struct {
  int (*run)(const lapack_call *call); // gives 0 on success
  const char *failure;
  const char *symbols[2], *second_symbols[2]; // real, complex
} routines[] = {
    [TENSA_LU] = {run_lu, NULL, {"dgetrf_", "zgetrf_"}, {0}},
    [TENSA_SOLVE] = {run_solve,
                     "is singular; lstsq and pinv accept that",
                     {"dgesv_", "zgesv_"},
                     {"dgetrs_", "zgetrs_"}},
    [TENSA_CHOLESKY] = {run_cholesky, "is not positive definite", {"dpotrf_", "zpotrf_"}, {0}},
    [TENSA_EIGH] = {run_eigh, "did not converge", {"dsyevd_", "zheevd_"}, {0}},
    [TENSA_QR] = {run_qr, "could not be factored", {"dgeqrf_", "zgeqrf_"}, {"dorgqr_", "zungqr_"}},
    [TENSA_SVD] = {run_svd, "did not converge", {"dgesdd_", "zgesdd_"}, {0}},
    [TENSA_LSTSQ] = {run_lstsq, "did not converge", {"dgelsd_", "zgelsd_"}, {0}},
};

typedef struct {
  lapack_call first;
  int64_t bytes[TENSA_MOST_FACTORS]; // from one matrix to the next
  _Atomic int64_t first_failure;
  atomic_bool out_of_memory;
} lapack_job;

static void run_some(void *context, int64_t first, int64_t end) {
  lapack_job *job = context;
  lapack_call call = job->first;
  TENSA_SCOPED tensa_tensor room = {0};
  int64_t work_doubles = (int64_t)call.lwork * (1 + call.is_complex);
  tensa_shape shape = {1, {work_doubles + call.lrwork + call.liwork}};
  if (tensa_empty(&shape, TENSA_FLOAT64, tensa_cpu(), &room) != TENSA_OK) {
    job->out_of_memory = true;
    return;
  }
  call.work = tensa_host_data(&room);
  call.rwork = call.work + work_doubles;
  call.iwork = (int *)(call.rwork + call.lrwork);
  openblas_enter();
  for (int64_t at = first; at < smaller(end, job->first_failure); at++) {
    for (int i = 0; i < TENSA_MOST_FACTORS; i++)
      if (job->bytes[i] > 0) call.data[i] = (char *)job->first.data[i] + at * job->bytes[i];
    if (routines[call.factoring->routine].run(&call) == 0) continue;
    int64_t known = job->first_failure;
    while (at < known && !atomic_compare_exchange_weak(&job->first_failure, &known, at)) continue;
  }
  openblas_leave();
}

static tensa_status prepare(lapack_call *call) {
  tensa_routine routine = call->factoring->routine;
  const char *second = routines[routine].second_symbols[call->is_complex];
  TENSA_TRY(openblas_find(routines[routine].symbols[call->is_complex], &call->function));
  if (second) TENSA_TRY(openblas_find(second, &call->second_function));
  double work[2] = {1}, rwork = 1;
  int iwork = 1;
  lapack_call query = *call;
  query.work = work;
  query.rwork = &rwork;
  query.iwork = &iwork;
  query.lwork = query.lrwork = query.liwork = -1;
  if (routine >= TENSA_EIGH) routines[routine].run(&query);
  call->lwork = (int)fmin(work[0], INT32_MAX);
  call->lrwork = (int)fmin(rwork, INT32_MAX);
  call->liwork = iwork;
  return TENSA_OK;
}

tensa_status lapack_run(const tensa_factoring *factoring, int64_t count,
                        tensa_tensor *const results[TENSA_MOST_FACTORS]) {
  lapack_job job = {
      .first = {.factoring = factoring, .is_complex = results[0]->dtype == TENSA_COMPLEX128},
      .first_failure = count};
  lapack_call *call = &job.first;
  for (int i = 0; i < TENSA_MOST_FACTORS && results[i]->storage; i++) {
    const tensa_shape *shape = &results[i]->shape;
    call->data[i] = tensa_host_data(results[i]);
    call->rows[i] = (int)shape->size[shape->ndim - 2];
    call->columns[i] = (int)shape->size[shape->ndim - 1];
    job.bytes[i] = (int64_t)call->rows[i] * call->columns[i] * tensa_dtypes[results[i]->dtype].size;
  }
  if (factoring->right_side && call->columns[1] == 0)
    return TENSA_REJECT("the right-hand side has no columns");
  TENSA_TRY(openblas_start());
  tensa_status status = prepare(call);
  int64_t cost = job.bytes[0] * smaller(call->rows[0], call->columns[0]) + 4096;
  if (status == TENSA_OK) parallel_ranges(count, cost, run_some, &job);
  if (job.out_of_memory) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for LAPACK");
  if (job.first_failure == count) return status;
  const char *failure = routines[factoring->routine].failure;
  if (count == 1) return TENSA_REJECT("the matrix %s", failure);
  return TENSA_REJECT("matrix %" PRId64 " of %" PRId64 " %s", job.first_failure + 1, count,
                      failure);
}
