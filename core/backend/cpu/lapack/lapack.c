#include "backend/cpu/lapack/lapack.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/lapack/large.h"
#include "backend/cpu/openblas.h"
#include "base/integers.h"

// One matrix of a batch, with its results.
typedef struct {
  const tensa_factoring *factoring;
  const lapack_routines *call;
  matrix result[TENSA_MOST_FACTORS];
  // With lengths of -1, a routine only writes the length that it needs into each of these.
  double *work, *rwork;
  int *iwork, lwork, lrwork, liwork;
} lapack_call;

// A smaller matrix is quicker in one piece.
static bool is_large(matrix a) { return smaller(a.rows, a.columns) >= 192; }

static arena arena_of(const lapack_call *c) {
  return (arena){c->call, c->lwork < 0 ? NULL : c->work, 0};
}

// Answers a query with the larger of two needs, since only the elements decide which routine runs.
static void ask_for(const lapack_call *c, const arena *room) {
  if (c->lwork < 0) c->work[0] = fmax(c->work[0], (double)room->used / (1 + c->call->is_complex));
}

static int factor_lu(matrix a, int *pivots) {
  if (is_large(a)) return large_getrf(a, pivots);
  int info = 0;
  a.call->getrf(&a.rows, &a.columns, a.data, &a.leading, pivots, &info);
  return info;
}

static int run_lu(const lapack_call *c) {
  factor_lu(c->result[0], (int *)c->result[1].data);
  return 0; // a singular matrix has its factors too
}

static double size_at(matrix a, int row, int column) {
  const double *at = element(a, row, column);
  return fabs(at[0]) + (a.call->is_complex ? fabs(at[1]) : 0);
}

// LAPACK notices only a pivot of exactly 0. That of {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}} may be 1e-16
// instead: no more than the rounding error of the terms that were subtracted to give it.
static bool is_noise(matrix lu, int pivot) {
  double bound = 0, terms = 0, size = size_at(lu, pivot, pivot);
  // No element of L is larger than 2, so its row, which is slow to read, is seldom needed.
  for (int at = 0; at < pivot; at++) bound += 2 * size_at(lu, at, pivot);
  if (size > bound * pivot * DBL_EPSILON) return false;
  for (int at = 0; at < pivot; at++) terms += size_at(lu, pivot, at) * size_at(lu, at, pivot);
  return size <= terms * pivot * DBL_EPSILON;
}

// Fixed, so that the threads do not change the rounding.
enum { SIDES_PER_GROUP = 128 };

typedef struct {
  matrix lu, sides;
  int *pivots;
} linear_system;

static void solve_groups(void *context, int64_t first, int64_t end) {
  const linear_system *system = context;
  matrix lu = system->lu, b = system->sides;
  openblas_enter();
  for (int64_t side = first * SIDES_PER_GROUP; side < end * SIDES_PER_GROUP;
       side += SIDES_PER_GROUP)
    lu.call->getrs("N", &lu.rows, &(int){(int)smaller(SIDES_PER_GROUP, b.columns - side)}, lu.data,
                   &lu.leading, system->pivots, element(b, 0, side), &b.leading, &(int){0}, 1);
  openblas_leave();
}

static int run_solve(const lapack_call *c) {
  matrix a = c->result[0], b = c->result[1];
  int info = 0, *pivots = (int *)c->result[2].data;
  // For a batch of small systems, one call is quicker than two.
  bool is_one_call = !is_large(a) && b.columns <= SIDES_PER_GROUP;
  if (is_one_call)
    c->call->gesv(&a.rows, &b.columns, a.data, &a.leading, pivots, b.data, &b.leading, &info);
  else
    info = factor_lu(a, pivots);
  for (int pivot = 1; pivot < a.rows && !info; pivot++) info = is_noise(a, pivot);
  if (info || is_one_call) return info;
  openblas_leave(); // or the groups could wait for this call to end
  parallel_ranges(divide_up(b.columns, SIDES_PER_GROUP), (int64_t)a.rows * a.rows * SIDES_PER_GROUP,
                  solve_groups, &(linear_system){a, b, pivots});
  openblas_enter();
  return 0;
}

static int run_cholesky(const lapack_call *c) {
  matrix a = c->result[0];
  if (is_large(a)) return large_potrf(a);
  int info = 0;
  c->call->potrf("L", &a.rows, a.data, &a.leading, &info, 1);
  return info;
}

static int run_qr(const lapack_call *c) {
  matrix a = c->result[0], q = c->result[1], factors = adjoint(c->result[2]);
  int info = 0, count = factors.columns;
  if (is_large(a)) {
    arena room = arena_of(c);
    large_geqrf(&room, a, factors, q);
    ask_for(c, &room);
    return 0;
  }
  c->call->geqrf(&a.rows, &a.columns, a.data, &a.leading, factors.data, c->work, &c->lwork, &info);
  if (q.columns == 0) return info;
  double first_need = c->work[0];
  if (c->lwork > 0)
    memcpy(q.data, a.data, (size_t)(element(a, 0, count) - a.data) * sizeof(double));
  c->call->orgqr(&q.rows, &q.columns, &count, q.data, &q.leading, factors.data, c->work, &c->lwork,
                 &info);
  c->work[0] = fmax(first_need, c->work[0]);
  return info;
}

// LAPACK's own routines first scale a matrix that might overflow or underflow.
static bool needs_scaling(matrix a, bool is_lower) {
  double largest = 0;
  for (int column = 0; column < a.columns; column++) {
    const double *elements = element(a, 0, column);
    for (int row = is_lower ? column : 0; row < a.rows; row++)
      if (fabs(elements[row]) > largest) largest = fabs(elements[row]);
  }
  return largest < 0x1p-400 || largest > 0x1p400;
}

static int run_eigh(const lapack_call *c) {
  matrix a = c->result[0];
  double *values = c->result[1].data;
  arena room = arena_of(c);
  int info = 0;
  if (c->call->is_complex) {
    c->call->zheevd("V", "L", &a.rows, a.data, &a.leading, values, c->work, &c->lwork, c->rwork,
                    &c->lrwork, c->iwork, &c->liwork, &info, 1, 1);
    return info;
  }
  if (is_large(a) && (c->lwork < 0 || !needs_scaling(a, true))) {
    info = large_syevd(&room, a, values);
    if (c->lwork > 0) return info;
  }
  c->call->dsyevd("V", "L", &a.rows, a.data, &a.leading, values, c->work, &c->lwork, c->iwork,
                  &c->liwork, &info, 1, 1);
  ask_for(c, &room);
  return info;
}

// From this ratio of the sides on, LAPACK starts with QR, and that changes the vectors' signs.
static bool is_oblong(matrix a) {
  return larger(a.rows, a.columns) >= smaller(a.rows, a.columns) * 11 / 6;
}

static int run_svd(const lapack_call *c) {
  matrix a = c->result[0], u = c->result[1], vt = c->result[3];
  double *values = c->result[2].data;
  text job = (text[]){"S", "A", "N"}[c->factoring->vectors];
  arena room = arena_of(c);
  int info = 0, least = c->result[2].rows;
  if (!c->call->is_complex && is_large(a) && !is_oblong(a) &&
      (c->lwork < 0 || !needs_scaling(a, false))) {
    info = large_gesdd(&room, a, values, u, vt);
    if (c->lwork > 0) return info;
  }
  if (c->call->is_complex)
    c->call->zgesdd(job, &a.rows, &a.columns, a.data, &a.leading, values, u.data, &u.leading,
                    vt.data, &vt.leading, c->work, &c->lwork, c->rwork, c->iwork, &info, 1);
  else
    c->call->dgesdd(job, &a.rows, &a.columns, a.data, &a.leading, values, u.data, &u.leading,
                    vt.data, &vt.leading, c->work, &c->lwork, c->iwork, &info, 1);
  if (c->lwork > 0) return info;
  ask_for(c, &room);
  // It does not tell these two, which its manual gives.
  double most = (double)larger(a.rows, a.columns);
  c->iwork[0] = 8 * least;
  if (c->call->is_complex)
    c->rwork[0] = least * (*job == 'N' ? 7 : fmax(5.0 * least + 7, 2 * (most + least) + 1));
  return info;
}

static int run_lstsq(const lapack_call *c) {
  matrix a = c->result[0], b = c->result[1];
  double *values = c->result[2].data;
  int info = 0, *rank = (int *)c->result[3].data;
  // LAPACK takes a tolerance of 0, or of 1 or more, for its own default.
  double rtol = fmin(fmax(c->factoring->rtol, DBL_MIN), 1 - DBL_EPSILON);
  if (c->call->is_complex)
    c->call->zgelsd(&a.rows, &a.columns, &b.columns, a.data, &a.leading, b.data, &b.leading, values,
                    &rtol, rank, c->work, &c->lwork, c->rwork, c->iwork, &info);
  else
    c->call->dgelsd(&a.rows, &a.columns, &b.columns, a.data, &a.leading, b.data, &b.leading, values,
                    &rtol, rank, c->work, &c->lwork, c->iwork, &info);
  return info;
}

static const struct {
  int (*run)(const lapack_call *call); // gives 0 on success
  const char *failure;
} routines[] = {
    [TENSA_LU] = {run_lu, NULL},
    [TENSA_SOLVE] = {run_solve, "is singular; lstsq and pinv accept that"},
    [TENSA_CHOLESKY] = {run_cholesky, "is not positive definite"},
    [TENSA_EIGH] = {run_eigh, "did not converge"},
    [TENSA_QR] = {run_qr, "could not be factored"},
    [TENSA_SVD] = {run_svd, "did not converge"},
    [TENSA_LSTSQ] = {run_lstsq, "did not converge"},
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
  int64_t work_doubles = (int64_t)call.lwork * (1 + call.call->is_complex);
  // Room for a column past the end; see lapack.h.
  int64_t slack = 2 * larger(call.result[0].rows, call.result[0].columns);
  tensa_shape shape = {1, {work_doubles + call.lrwork + call.liwork + slack}};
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
      if (job->bytes[i] > 0)
        call.result[i].data = (double *)((char *)job->first.result[i].data + at * job->bytes[i]);
    if (routines[call.factoring->routine].run(&call) == 0) continue;
    int64_t known = job->first_failure;
    while (at < known && !atomic_compare_exchange_weak(&job->first_failure, &known, at)) continue;
  }
  openblas_leave();
}

static void measure_work(lapack_call *call) {
  tensa_routine routine = call->factoring->routine;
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
}

tensa_status lapack_run(const tensa_factoring *factoring, int64_t count,
                        tensa_tensor *const results[TENSA_MOST_FACTORS]) {
  lapack_job job = {.first = {factoring}, .first_failure = count};
  lapack_call *call = &job.first;
  TENSA_TRY(find_routines(results[0]->dtype == TENSA_COMPLEX128, &call->call));
  for (int i = 0; i < TENSA_MOST_FACTORS && results[i]->storage; i++) {
    const tensa_shape *shape = &results[i]->shape;
    int rows = (int)shape->size[shape->ndim - 2], columns = (int)shape->size[shape->ndim - 1];
    call->result[i] = (matrix){call->call, tensa_host_data(results[i]), rows,
                               columns,    (int)larger(rows, 1),        false};
    job.bytes[i] = (int64_t)rows * columns * tensa_dtypes[results[i]->dtype].size;
  }
  if (factoring->right_side && call->result[1].columns == 0)
    return TENSA_REJECT("the right-hand side has no columns");
  measure_work(call);
  int64_t cost = job.bytes[0] * smaller(call->result[0].rows, call->result[0].columns) + 4096;
  parallel_ranges(count, cost, run_some, &job);
  if (job.out_of_memory) return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for LAPACK");
  if (job.first_failure == count) return TENSA_OK;
  const char *failure = routines[factoring->routine].failure;
  if (count == 1) return TENSA_REJECT("the matrix %s", failure);
  return TENSA_REJECT("matrix %" PRId64 " of %" PRId64 " %s", job.first_failure + 1, count,
                      failure);
}
